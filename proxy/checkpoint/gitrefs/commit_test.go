package gitrefs

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"testing"
	"time"
)

const twoFiles = `git init -q; echo a >a; echo b >b; commit;`

func TestTurnsWorkWithLogDiffAndCherryPick(t *testing.T) {
	for name, setup := range map[string]string{"sha1": twoFiles, "sha256": `git init -q --object-format=sha256;` + twoFiles} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, ".", setup)
			first := s.turn(`echo one >>a; mkdir src; echo new >src/new`)
			second := s.turn(`echo two >>b; chmod +x b; ln -s a link`)
			idle := s.turn(`true`)
			s.expectChanges(first, "M a A src/new")
			s.expectChanges(second, "M b A link")
			s.expectChanges(idle, "")
			s.expectLog(idle, "rollback checkpoint 30, rollback checkpoint 20, rollback checkpoint 10, start,")
			s.Expect(`git fsck --strict 2>/dev/null; git reset -q --hard; git clean -qfd; git cherry-pick `+second+` >/dev/null
				cat a b; readlink link; test -x b; ls`, "a b two a a b link")
		})
	}
}

func TestHandEditsStayOutOfATurnsCommit(t *testing.T) {
	s := newScene(t, ".", twoFiles+`echo c >c; commit; echo dirty >>a; rm c; echo token >secret; echo draft >notes`)
	first := s.turn(`echo one >>a`)
	s.expectChanges(first, "M a")
	s.expectChanges(first+"^", "M a D c")
	s.Expect("git diff -U0 "+first+"^! | tail -n +6", "+one")

	s.Sh(`echo hand >>b; echo more >>secret`)
	second := s.turn(`echo two >>notes`)
	s.Expect("git diff --numstat "+second+"^!", "1 0 notes")
	s.Expect("git show "+second+":b", "b hand")
	s.expectLog(second, "rollback checkpoint 20, changes outside turns, rollback checkpoint 10, changes outside turns, start, start,")
	s.expectFiles(second, "a b notes")
	s.expectNoObject("secret")

	s.Sh(`cp secret "$HOME/copy"`)
	s.expectChanges(s.turn(`rm secret notes`), "D notes")
	s.expectNoObject(`"$HOME/copy"`)
}

func TestContentComesFromTheCheckpoint(t *testing.T) {
	s := newScene(t, ".", twoFiles)
	span := s.record(`echo turn >a`)
	s.Sh(`echo later >a; echo later >b`)
	ref := s.publish(span)
	s.Expect("git show "+ref+":a "+ref+":b", "turn b")
}

func TestAFileThatTheUserStagesEntersTheNextCommit(t *testing.T) {
	s := newScene(t, ".", twoFiles+`echo c >c`)
	past := time.Now().Add(-time.Hour)
	s.Check(os.Chtimes(s.Top+"/.git/index", past, past))
	s.turn(`echo one >>a`)
	s.expectFiles(s.turn(`echo two >>a`), "a b")
	s.Sh(`git add c`)
	s.expectFiles(s.turn(`echo three >>a`), "a b c")
}

func TestARewoundTurnLeavesTheLog(t *testing.T) {
	s := newScene(t, ".", twoFiles)
	s.turn(`echo one >>a`)
	dropped := s.turn(`echo two >c; echo two >>b`)
	s.Sh(`rm c; echo b >b`)
	s.expectLog(s.turn(`echo three >d`), "rollback checkpoint 30, rollback checkpoint 10, start,")
	s.Sh(`rm d; echo a >a`)
	s.expectLog(s.turn(`echo four >e`), "rollback checkpoint 40, start,")
	s.expectChanges(dropped, "M b A c")
}

func TestTurnsFollowHead(t *testing.T) {
	s := newScene(t, ".", twoFiles+`echo key >env; commit`)
	s.turn(`echo one >>a; echo one >>b; echo new >new`)
	s.Sh(`git rm -q --cached env; git add a; git commit -qm mine; echo secret >env`)
	second := s.turn(`echo two >two; git add two; git commit -qm agent`)
	s.expectLog(second, "rollback checkpoint 20, changes outside turns, mine, start, start,")
	s.expectChanges(second+"^", "M b A new")
	s.expectChanges(second, "A two")
	s.expectNoObject("env")
	third := s.turn(`rm new`)
	s.expectChanges(third, "D new")
	s.Expect("git log -1 --format=%s "+third+"~2", "agent")
}

func TestRepositoryWithoutACommit(t *testing.T) {
	s := newScene(t, ".", `git init -q; echo secret >secret`)
	first := s.turn(`echo a >a`)
	s.expectChanges(first, "A a")
	s.expectFiles(s.turn(`echo b >b`), "a b")
	s.Expect(`git branch --list; ls .git/index 2>/dev/null || echo no index`, "no index")
	s.Sh(`git add a; git commit -qm first`)
	s.expectFiles(s.turn(`echo c >c`), "a b c")
}

func TestLineEndsAreGitsOwn(t *testing.T) {
	for name, rule := range map[string]string{
		"autocrlf":        `git config core.autocrlf true`,
		"global autocrlf": `git config --global core.autocrlf input`,
		"text=auto":       `echo '* text=auto' >.gitattributes`,
		"info/attributes": `echo '* text=auto' >.git/info/attributes`,
		"user attributes": `mkdir -p ~/.config/git; echo '* text=auto' >~/.config/git/attributes`,
		"none":            `true`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, "sub", `git init -q; mkdir sub; printf 'x\r\n' >sub/committed-crlf; commit; `+rule+`
				printf 'a\r\nb\r\n' >sub/a; cp sub/a sub/untouched; commit`)
			ref := s.turn(`printf 'c\r\n' | tee -a a committed-crlf >new; printf '\0\r\n' >binary`)
			s.Expect("git diff --numstat "+ref+"^!", "1 0 sub/a - - sub/binary 1 0 sub/committed-crlf 1 0 sub/new")
			s.expectLog(ref, "rollback checkpoint 10, start, start,")
			s.Expect("git add -A; git diff --cached --name-only "+ref, "")
		})
	}
}

func TestGitsOwnRewritesApply(t *testing.T) {
	s := newScene(t, ".", twoFiles+`printf 'id ident\nlatin working-tree-encoding=ISO-8859-1\n' >.gitattributes; commit`)
	ref := s.turn(`echo '$Id: 1234 $' >id; printf 'caf\351\n' >latin`)
	s.Expect("git show "+ref+":id "+ref+":latin", "$Id$ café")
}

func TestOddNamesAndKinds(t *testing.T) {
	s := newScene(t, ".", twoFiles+`mkdir d; echo x >d/x; ln -s a link; commit`)
	ref := s.turn(`rm -r a d link; mkdir a empty; echo x >a/x; echo d >d; echo plain >link; mv b B; : >zero
		for name in 说明.md 'two words' -dash '"quoted\' ':(glob)*' "$(printf 'line\nbreak')"; do echo x >"./$name"; done`)
	s.Expect("git add -A; git diff --cached --name-only "+ref+"; git fsck --strict 2>/dev/null", "")
}

func TestManyFilesArriveAsAPack(t *testing.T) {
	s := newScene(t, ".", twoFiles)
	ref := s.turn(`for i in $(seq 250); do echo $i >a-name-long-enough-to-overflow-a-command-line-$i; printf "$i\r\n" >another-such-name-for-a-file-that-git-converts-$i; done`)
	s.Expect("git diff --name-only "+ref+"^! | wc -l; git fsck --strict 2>/dev/null; git count-objects | cut -d' ' -f1", "500 4")
}

func TestLargeAndFilteredFilesStayOut(t *testing.T) {
	s := newScene(t, ".", twoFiles+`git config filter.crypt.clean 'tr a-z n-za-m'; echo '*.key filter=crypt' >.gitattributes
		echo plain >tracked.key; echo small >grows; commit`)
	first := s.turn(`echo more >>tracked.key; echo fresh >new.key; head -c 11000000 /dev/zero | tee grows >big; echo one >>a`)
	s.expectChanges(first, "M a")
	s.Expect("git show "+first+":tracked.key "+first+":grows", "cynva small")
	s.expectChanges(s.turn(`rm .gitattributes; echo again >>tracked.key`), "D .gitattributes")
	for _, path := range []string{"tracked.key", "new.key", "big"} {
		s.expectNoObject(path)
	}
}

func TestSubfolderKeepsTheRestOfTheRepository(t *testing.T) {
	s := newScene(t, "app", twoFiles+`mkdir app; echo x >app/x; commit; echo outside >>a`)
	first := s.turn(`echo one >>x`)
	s.expectChanges(first, "M app/x")
	s.expectLog(first, "rollback checkpoint 10, start, start,")
	s.Sh(`git commit -qm outside ../a`)
	second := s.turn(`echo y >y`)
	s.expectFiles(second, "a app/x app/y b")
	s.Expect("git show "+second+":a "+second+":app/x", "a outside x one")
}

const withSubmodule = `git init -q lib; (cd lib; echo l >l; commit); git init -q main; cd main; echo a >a; git submodule -q add ../lib lib; commit;`

func TestInnerRepositoriesStayOut(t *testing.T) {
	s := newScene(t, "main", withSubmodule+`git init -q nested; echo n >nested/n`)
	ref := s.turn(`echo one | tee -a a lib/l lib/new nested/n; git init -q fresh; echo f >fresh/f`)
	s.expectChanges(ref, "M a")
	s.expectLog(ref, "rollback checkpoint 10, start,")
	s.Expect("git ls-tree "+ref+" lib | cut -c1-6", "160000")
}

func TestWorkspaceIsASubmoduleOrLinkedWorktree(t *testing.T) {
	for _, dir := range []string{"main/lib", "main/sparse", "linked"} {
		t.Run(dir, func(t *testing.T) {
			s := newScene(t, dir, withSubmodule+`git -C ../lib worktree add -q ../linked
				git submodule -q add ../lib sparse; git -C sparse sparse-checkout set none`)
			ref := s.turn(`echo one >>l`)
			s.expectChanges(ref, "M l")
			s.expectLog(ref, "rollback checkpoint 10, start,")
		})
	}
}

func TestSparseCheckoutDeletesNothing(t *testing.T) {
	for _, index := range []string{"--sparse-index", "--no-sparse-index"} {
		t.Run(index, func(t *testing.T) {
			s := newScene(t, ".", twoFiles+`mkdir in out; echo x >in/x; echo y >out/y; commit; git branch old; echo z >out/y; commit
				git sparse-checkout set `+index+` in; rm b`)
			s.expectFiles(s.turn(`echo one >>in/x`), "a in/x out/y")
			s.Sh(`git checkout -qf old`)
			s.expectFiles(s.turn(`git sparse-checkout set out`), "a b in/x out/y")
		})
	}
}

func TestFilesThatGitWasToldNotToLookAtStayAsTheyAre(t *testing.T) {
	s := newScene(t, ".", twoFiles+`git update-index --skip-worktree a; git update-index --assume-unchanged b; echo secret >a`)
	ref := s.turn(`echo password >b; echo c >c`)
	s.expectChanges(ref, "A c")
	s.expectNoObject("a")
	s.expectNoObject("b")
}

func TestAttributesIgnoreCaseIfGitDoes(t *testing.T) {
	s := newScene(t, ".", twoFiles+`git config core.ignoreCase true; echo '*.key filter=crypt' >.gitattributes; commit`)
	s.expectChanges(s.turn(`echo secret >server.KEY`), "")
}

func TestASharedRepositoryStaysWritableByItsGroup(t *testing.T) {
	s := newScene(t, ".", `git init -q --shared=0660;`+twoFiles)
	s.turn(`echo one >>a`)
	s.Expect(`find .git/objects .git/refs -type d ! -perm 2770 -o -type f -perm -004`, "")
}

func TestDiskWithoutModesOrLinks(t *testing.T) {
	s := newScene(t, ".", twoFiles+`chmod +x a; ln -s a link; commit
		git config core.fileMode false; git config core.symlinks false; chmod -x a; rm link; printf a >link`)
	ref := s.turn(`echo one >>a; chmod +x b; printf b >link`)
	s.Expect("git ls-tree "+ref+" | cut -c1-6", "100755 100644 120000")
}

func TestSeparateGitDirMustNameItsWorkTree(t *testing.T) {
	s := newScene(t, "work", `git init -q --separate-git-dir data work`)
	span := s.record(`echo a >a`)
	if err := Commit(t.Context(), s.Workspace, span, 1); !errors.Is(err, errForeign) {
		t.Errorf("got %v", err)
	}
	s.Sh(`git config core.worktree "$PWD"`)
	s.expectChanges(s.publish(span), "A a")
}

func TestShallowClone(t *testing.T) {
	s := newScene(t, "clone", `git init -q origin; (cd origin; `+twoFiles+`echo c >c; commit); git clone -q --depth 1 "file://$TOP/origin" clone`)
	s.expectLog(s.turn(`echo one >>a`), "rollback checkpoint 10, start,")
}

// Whatever the user does in between, each commit must be what `git add` makes of the turn's two ends.
func TestRandomHistoriesAgreeWithGitAdd(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	edit := func() string {
		folder, name := random.IntN(3), random.IntN(2)
		path := fmt.Sprintf("p%d", folder)
		prepare := "rm -rf " + path
		if random.IntN(3) > 0 {
			prepare, path = fmt.Sprintf("test -d %s || rm -f %[1]s; mkdir -p %[1]s", path), fmt.Sprintf("%s/f%d", path, name)
		}
		return prepare + ";" + fmt.Sprintf([]string{"rm -f %s;", "echo $$ >>%s;", "echo $$ >>%s; chmod +x %[1]s;"}[random.IntN(3)], path)
	}
	const treeOnDisk = `export GIT_INDEX_FILE="$HOME/index"; git add -A; git write-tree`
	s := newScene(t, ".", twoFiles)
	for range 30 {
		s.Sh([]string{"", edit() + "git add -A", "git add -A; git commit -qm mine --allow-empty", "git add -A; git stash -q"}[random.IntN(4)])
		before := s.Sh(treeOnDisk)
		ref := s.turn(edit() + edit() + []string{"", "", "git add -A; git commit -qm agent --allow-empty"}[random.IntN(3)])
		s.Expect("git rev-parse "+ref+"^^{tree} "+ref+"^{tree}", before+" "+s.Sh(treeOnDisk))
	}
}

func TestAccentsAreComposedAsGitDoesOnMacOS(t *testing.T) {
	const composed, decomposed = "\u00e9", "e\u0301"
	s := newScene(t, ".", fmt.Sprintf(`git init -q; mkdir %[1]s; echo 0 > %[1]s/a; echo 0 > %[1]s/%[1]s; commit
git config core.precomposeUnicode true; mv %[1]s/%[1]s %[1]s/%[2]s; mv %[1]s %[2]s`, composed, decomposed))
	ref := s.turn("echo 1 > " + decomposed + "/" + decomposed)
	s.expectChanges(ref, "M "+composed+"/"+composed)
	s.expectFiles(ref, composed+"/a "+composed+"/"+composed)
}
