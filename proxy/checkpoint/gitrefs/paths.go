package gitrefs

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/tree"
)

// gitPath spells a snapshot's path as git does: from the top of the work tree
// and, on macOS, with accents composed however the disk has them.
func (b *builder) gitPath(rawPath string) string {
	if b.shop.precompose {
		rawPath = norm.NFC.String(rawPath)
	}
	return b.repo.prefix + rawPath
}

func (b *builder) pathsOf(changes []checkpoint.Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = b.gitPath(change.RawPath)
	}
	return paths
}

// find looks up one of git's paths in a snapshot.
func (b *builder) find(snapshot checkpoint.Snapshot, path string) (checkpoint.Entry, error) {
	found, err := b.content.Find(snapshot, strings.TrimPrefix(path, b.repo.prefix))
	if err != nil || found.Kind != tree.Absent || !b.shop.precompose || norm.NFD.IsNormalString(path) {
		return found, err
	}
	err = b.content.Walk(snapshot, func(rawPath string, entry checkpoint.Entry) (bool, error) {
		spelled := b.gitPath(rawPath)
		isAbove := strings.HasPrefix(path, spelled+"/")
		if spelled == path || isAbove && entry.Kind == tree.Unknown {
			found = entry
		}
		return isAbove, nil
	})
	return found, err
}
