package checkpoint

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestATurnThatChangesWhatIsIgnoredCostsNoData(t *testing.T) {
	for name, rules := range map[string][2]string{"adds the rule": {"", "data/\n"}, "removes the rule": {"data/\n", ""}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, files{".gitignore": rules[0], "data/a": "precious"})
			turn := f.turn(files{".gitignore": rules[1], "data/b": "new"})
			plan := f.plan(turn)
			f.planIs(plan, "modify .gitignore turn")
			f.skips(plan, "data", "ignored")
			restore := f.rewind(turn)
			f.holds(files{".gitignore": rules[0], "data/a": "precious", "data/b": "new"})
			f.rewind(restore)
			f.holds(files{".gitignore": rules[1], "data/a": "precious", "data/b": "new"})
		})
	}
}

func TestUndoReachesFilesThatTheRestoreHid(t *testing.T) {
	f := newFixture(t, files{".gitignore": "data/\n", "data/a": "0", "data/untouched": "x"})
	first := f.turn(files{".gitignore": ""})
	second := f.turn(files{"data/a": "1", "data/b": "new"})
	restore := f.rewind(first, second)
	f.holds(files{".gitignore": "data/\n", "data/a": "0", "data/untouched": "x"})
	f.rewind(restore)
	f.holds(files{".gitignore": "", "data/a": "1", "data/b": "new", "data/untouched": "x"})
}

func TestAChangeWhileIgnoredNeedsConfirmation(t *testing.T) {
	f := newFixture(t, files{"a": "0"})
	turn := f.turn(files{"a": "1"})
	f.write(files{".gitignore": "a\n"})
	hidden := f.turn(files{"a": "2"})
	f.planIs(f.plan(turn, hidden), "delete .gitignore outside")
	f.write(files{".gitignore": gone})
	f.planIs(f.plan(turn, hidden), "modify a both")
}

func TestFilesThatCrossTheSizeLimitAreLeftAlone(t *testing.T) {
	large := strings.Repeat("x", 101)
	f := newFixture(t, files{"grows": "small", "shrinks": large})
	f.options.MaxFileSize = 100
	f.reopen()
	turn := f.turn(files{"grows": large, "shrinks": "small", "born large": large, "grows later": "small"})
	f.write(files{"grows later": large})
	plan := f.plan(turn)
	f.planIs(plan)
	for _, path := range []string{"grows", "shrinks", "born large", "grows later"} {
		f.skips(plan, path, "too-large")
	}
}

func TestAHugeFileIsNamedAndNeverDeleted(t *testing.T) {
	f := newFixture(t, nil)
	turn := f.during(func() {
		f.write(files{"out/huge": "", "out/small": "x"})
		f.ok(os.Truncate(f.path("out/huge"), 5<<30))
	})
	f.skips(f.plan(turn), "out/huge", "too-large")
	f.rewind(turn)
	if info, err := os.Stat(f.path("out/huge")); err != nil || info.Size() != 5<<30 || f.storeSize() > 1<<20 {
		t.Fatalf("the file is %v, %v; the store has %d bytes", info, err, f.storeSize())
	}
}

func TestTheHeaviestFolderGivesWayToTheLimits(t *testing.T) {
	for name, options := range map[string]Options{"paths": {MaxPaths: 40}, "bytes": {MaxSnapshotSize: 300}} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, files{"a.go": "0", "src/z.go": "0"})
			f.options = options
			f.reopen()
			changes := files{"a.go": "1", "src/z.go": "1"}
			for i := range 60 {
				changes[fmt.Sprintf("samples/%d/%d", i/20, i)] = "0123456789"
			}
			turn := f.turn(changes)
			plan := f.plan(turn)
			f.skips(plan, "samples/0", "too-many")
			f.rewind(turn)
			left := f.copy()
			if left["a.go"].content != "0" || left["src/z.go"].content != "0" || left["samples/0/0"].content == "" {
				t.Fatalf("the workspace holds %v", left)
			}
		})
	}
}

func TestGeneratedFoldersAreLeftOutUnlessTracked(t *testing.T) {
	f := newFixture(t, files{
		".gitignore": "*.log\n", "build/release.sh": "0", "forced.log": "0", "other.log": "0",
		"web/node_modules/x/i.js": "0", "dist/a": "0", "tools/build": "a file", ".dsh-rollback/config.json": "{}",
	})
	f.captures(".gitignore", "tools/build")
	f.git("init", "-q")
	f.git("add", "-f", "build/release.sh", "forced.log")
	f.write(files{"build/out.o": "0"})
	f.captures(".gitignore", "build/release.sh", "forced.log", "tools/build")
	before := f.copy()
	f.rewind(f.turn(files{"build/release.sh": "1", "forced.log": gone}))
	f.is(before)
}

func TestTheStoreAndExcludedFoldersInsideTheWorkspaceAreUntouched(t *testing.T) {
	f := newFixture(t, files{"a": "0", ".dsh/log": "0"})
	f.state, f.options.Exclude = f.path("state"), []string{f.path(".dsh"), f.path("not there"), ""}
	t.Chdir(f.dir)
	f.reopen()
	turn := f.turn(files{"a": "1", ".dsh/log": "1", ".dsh/new": "1"})
	f.captures("a")
	f.planIs(f.plan(turn), "modify a turn")

	inside, err := f.store.Workspace(f.path(".dsh"))
	f.ok(err)
	if _, err := inside.Capture(t.Context(), nil); err == nil || !strings.Contains(err.Error(), "never captured") {
		t.Fatalf("capturing an excluded folder gave %v", err)
	}
}

func TestNestedRepositoriesAreCoveredAndTheirGitIsUntouched(t *testing.T) {
	f := newFixture(t, files{".gitignore": "*.txt\n", "fe/a.txt": "0", "fe/build/b": "0", "be/a": "0", "unborn/a": "0"})
	f.commitAll("fe")
	f.commitAll("be")
	f.git("init", "-q", "unborn")
	f.git("init", "-q")
	f.git("submodule", "add", "-q", f.path("be"), "module")
	f.git("-C", "fe", "worktree", "add", "-q", f.path("linked"))
	covered := []string{".gitignore", ".gitmodules", "be/a", "fe/a.txt", "fe/build/b", "linked/a.txt", "linked/build/b", "module/a", "unborn/a"}
	f.captures(covered...)
	before, changes := f.copy(), files{}
	for _, path := range covered[1:] {
		changes[path] = "changed"
	}
	f.rewind(f.turn(changes))
	f.is(before)

	f.rewind(f.turn(files{"cloned/a": "0", "cloned/.git/HEAD": "ref: refs/heads/main"}))
	if after := f.copy(); after["cloned/.git/HEAD"].content == "" || after["cloned/a"].content != "" {
		t.Fatal("a rewind should take a new clone's files and leave its .git")
	}
}

func TestAWorkspaceBelowARepository(t *testing.T) {
	f := newFixture(t, files{".gitignore": "*.log\n/scratch\n", "top": "0", "app/a": "0", "app/a.log": "0", "app/build/b": "0", "scratch/a": "0"})
	f.commitAll(".")
	top := f.dir
	f.dir = filepath.Join(top, "app")
	f.reopen()
	f.captures("a", "build/b")
	turn := f.turn(files{"a": "1", "../top": "1"})
	f.planIs(f.plan(turn), "modify a turn")

	f.dir = filepath.Join(top, "scratch")
	f.reopen()
	f.captures("a")
}

func TestIgnoringAgreesWithGit(t *testing.T) {
	names := []string{"a", "b", "Doc", "x.log", "y.txt", "Z.TXT", "#c", "d e", "说明"}
	patterns := []string{
		"a", "/a", "a/", "b/a", "*.log", "*.txt", "*", "*/", "**/b", "a/**", "a/**/y.txt", "doc", "[ab]", "?", "\\#c", "#c",
		"d e", "b ", "说*", "/*", "b/*", "[A-Z]*", "[!a]", "[[:upper:]]*",
	}
	f := newFixture(t, nil)
	f.git("init", "-q")
	global := filepath.Join(t.TempDir(), "ignore")
	f.git("config", "core.excludesFile", global)
	random := rand.New(rand.NewPCG(1, 2))
	all := files{}
	for _, folder := range []string{"", "a/", "b/", "Doc/", "a/a/", "a/b/", "b/a/", "Doc/b/"} {
		for _, name := range names[3:] {
			all[folder+name] = "x"
		}
	}
	f.write(all)
	settle()
	rules := func() (text string) {
		for range random.IntN(4) {
			text += []string{"", "", "!"}[random.IntN(3)] + patterns[random.IntN(len(patterns))] + []string{"\n", "\r\n"}[random.IntN(2)]
		}
		return text
	}
	for round := range 120 {
		if round%30 == 0 {
			f.git("config", "core.ignoreCase", fmt.Sprint(round%60 != 0))
		}
		ignores := files{".gitignore": "\ufeff" + rules(), "a/.gitignore": rules(), "a/b/.gitignore": rules(), ".git/info/exclude": rules()}
		f.write(ignores)
		globalRules := rules()
		f.ok(os.WriteFile(global, []byte(globalRules), 0o644))
		want := strings.FieldsFunc(f.git("ls-files", "-z", "-o", "--exclude-standard"), func(r rune) bool { return r == 0 })
		if got := f.captured(); !slices.Equal(got, want) {
			t.Fatalf("round %d, with %q and %q:\ncaptured %q\ngit has  %q", round, ignores, globalRules, got, want)
		}
	}
}

func TestATrackedFileInAnIgnoredFolderComesBackAfterGitForgetsIt(t *testing.T) {
	for _, forgottenBy := range []string{"the turn", "the user"} {
		t.Run(forgottenBy, func(t *testing.T) {
			f := newFixture(t, files{"build/bin/release.sh": "0", "a": "0"})
			f.commitAll(".")
			f.write(files{"build/out.o": "not captured"})
			turn := f.during(func() {
				if f.write(files{"build/bin": gone}); forgottenBy == "the turn" {
					f.git("add", "-u")
				}
			})
			f.git("add", "-u")
			before := f.copy()
			restore := f.rewind(turn)
			if after := f.copy(); after["build/bin/release.sh"].content != "0" || after["build/out.o"].content == "" {
				t.Fatal("build should hold both files")
			}
			f.rewind(restore)
			f.is(before)
		})
	}
}

func TestARepositoryThatATurnMadeOrDeletedIsNamed(t *testing.T) {
	f := newFixture(t, files{"fe/.git/HEAD": "0", "fe/a": "0", "be/.git/HEAD": "0"})
	plan := f.plan(f.turn(files{"fe": gone, "new/.git/HEAD": "0", ".dsh-rollback/config.json": "{}"}))
	f.skips(plan, "fe/.git", "ignored")
	if f.skips(plan, "new/.git", "ignored"); len(plan.Skipped) != 2 {
		t.Fatalf("skipped is %v", plan.Skipped)
	}
}

func TestIgnoringMatchesAccentsAsGitDoesOnMacOS(t *testing.T) {
	const composed, decomposed = "\u00e9", "e\u0301"
	f := newFixture(t, files{".gitignore": "cl" + composed + "\n", "cl" + decomposed: "secret", "build/" + composed: "0"})
	f.git("init", "-q")
	f.git("add", "build")
	f.git("config", "core.precomposeUnicode", "true")
	f.move("build/"+composed, "build/"+decomposed)
	f.captures(".gitignore", "build/"+decomposed)
}

func TestGitConfigurationAsPeopleSaveIt(t *testing.T) {
	for name, text := range map[string]string{
		"a name in GBK":        "[user]\n\tname = \xd5\xc5\xc8\xfd\n",
		"a comment in Latin-1": "# caf\xe9\n",
		"a dotted section":     "[branch.main]\n\tremote = origin\n",
		"an empty subsection":  "[credential \"\"]\n\thelper = x\n",
		"a key on its header":  "[user] name = x\n",
		"a long alias":         "[alias]\r\n\tl = \"!f() { \\\r\n git log; }; f\"\r\n",
		"an unquoted escape":   "[alias]\n\tl = log --format=%h\\t%s\\n\n",
		"a Windows path":       "[core]\n\teditor = C:\\\\bin\\\\vim.exe\n[safe]\n\tdirectory = D:\\\\code\n",
		"an escaped header":    "[includeIf \"gitdir:C:\\work/\"]\n\tpath = x\n",
		"an earlier include":   "[core]\n\tautocrlf = false\n[include]\n\tpath = other\n",
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, files{"a": "0", ".env": "secret", "../ignore": ".env\n", "../other": "[core]\nexcludesFile = none\n"})
			f.write(files{"../config": text + "[core]\n\texcludesFile = " + filepath.ToSlash(f.path("../ignore")) + " ; mine\n"})
			t.Setenv("GIT_CONFIG_GLOBAL", f.path("../config"))
			f.git("init", "-q")
			f.git("check-ignore", ".env")
			f.captures("a")
		})
	}
}
