#!/bin/sh
# Records repositories for machines whose git is older than 2.45, and so has no
# reftables. They have several tables of several blocks, deletions and peeled tags.
set -eu
cd "$(dirname "$0")"
here=$PWD
export GIT_TEST_REFTABLE_AUTOCOMPACTION=false GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
git() { command git -c user.name=Test -c user.email=test@example.com -c reftable.blockSize=512 -c core.logAllRefUpdates=false "$@"; }

for format in sha1 sha256; do
  work=$(mktemp -d)
  cd "$work"
  git init -q -b main --ref-format=reftable --object-format=$format
  git commit -qm first --allow-empty
  seq -f 'create refs/heads/branch-%g HEAD' 40 | git update-ref --stdin
  git tag -am tag v1
  git tag v2
  git pack-refs --all
  git branch -qD branch-7
  git checkout -qb 分支
  git commit -qm second --allow-empty
  rm -rf "${here:?}/$format"
  mkdir "$here/$format"
  cp -r .git/reftable "$here/$format"
  git show-ref >"$here/$format/show-ref.txt"
  cd "$here"
  rm -rf "$work"
done
