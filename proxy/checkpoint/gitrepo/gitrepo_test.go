package gitrepo

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func isolate(t testing.TB) (home string) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home, ".gitconfig"))
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	return home
}

func git(t testing.TB, dir, args string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), "git", strings.Fields("-c user.name=t -c user.email=t@example.com "+args)...)
	command.Dir = dir
	out, err := command.Output()
	if err != nil {
		t.Fatalf("git %s: %v", args, err)
	}
	return strings.TrimSpace(string(out))
}

func write(t testing.TB, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func newRepository(t testing.TB, options string, files int) Repository {
	t.Helper()
	dir := filepath.Join(isolate(t), "projects", "repo")
	for i := range files {
		write(t, filepath.Join(dir, fmt.Sprint("d", i%3), fmt.Sprint(strings.Repeat("说", i%60), i)), "x")
	}
	git(t, dir, "init -q "+options)
	git(t, dir, "add -A")
	git(t, dir, "commit -qm commit")
	repository, ok := Find(filepath.Join(dir, "d0"))
	if !ok || repository.WorkTree != dir {
		t.Fatalf("found %+v", repository)
	}
	write(t, filepath.Join(dir, "new"), "x")
	return repository
}

func TestIndexAgreesWithGit(t *testing.T) {
	for name, commands := range map[string][]string{
		"version 2": {"update-index --assume-unchanged d0/0"},
		"version 3": {"add -N new", "update-index --skip-worktree d0/0"},
		"version 4": {"update-index --index-version 4", "add -N new"},
		"split":     {"config splitIndex.maxPercentChange 100", "update-index --split-index", "rm -qr --cached d1 d2/*7", "add new", "update-index --chmod=+x d0/0", "update-index --skip-worktree d0/300"},
		"sparse":    {"sparse-checkout set --sparse-index d1"},
	} {
		for _, format := range []string{"sha1", "sha256"} {
			t.Run(name+" "+format, func(t *testing.T) {
				repository := newRepository(t, "--object-format="+format, 420)
				for _, command := range commands {
					git(t, repository.WorkTree, command)
				}
				var want []IndexEntry
				for _, line := range strings.FieldsFunc(git(t, repository.WorkTree, "ls-files -vz --sparse"), func(r rune) bool { return r == 0 }) {
					want = append(want, IndexEntry{line[2:], line[0] != 'H'})
				}
				if got, err := repository.Index(repository.Config()); err != nil || !slices.Equal(got, want) {
					t.Fatalf("got %d paths, %v; want %d", len(got), err, len(want))
				}
			})
		}
	}
}

func TestHeadAgreesWithGit(t *testing.T) {
	main := newRepository(t, "-b trunk", 1)
	commit := git(t, main.WorkTree, "rev-parse HEAD")
	git(t, main.WorkTree, "worktree add -q -b side ../linked")
	linked, _ := At(filepath.Join(main.WorkTree, "..", "linked"))
	for _, step := range []struct {
		in      Repository
		command string
		want    Head
	}{
		{main, "status", Head{"refs/heads/trunk", commit}},
		{linked, "pack-refs --all", Head{"refs/heads/side", commit}},
		{main, "checkout -q --detach", Head{"", commit}},
		{main, "checkout -q --orphan unborn", Head{"refs/heads/unborn", ""}},
	} {
		if git(t, step.in.WorkTree, step.command); step.in.Head() != step.want {
			t.Errorf("after %s: got %+v, want %+v", step.command, step.in.Head(), step.want)
		}
	}
}

func TestConfigAgreesWithGit(t *testing.T) {
	repository := newRepository(t, "", 1)
	home := os.Getenv("HOME")
	write(t, filepath.Join(home, "more"), "[core]\nexcludesFile = ~/included\n")
	write(t, filepath.Join(repository.GitDir, "config.worktree"), "[core]\nignoreCase\n") // not switched on
	git(t, repository.WorkTree, "checkout -qb work/topic")
	git(t, repository.WorkTree, "remote add origin git@example.com:team/repo.git")
	me, err := user.Current()
	if err != nil {
		t.Fatal(err)
	}
	globals := []string{
		"[core]\nexcludesfile = ~" + me.Username + "/ignore\n",
		"[core]\nexcludesfile = %(prefix)/share/ignore\n",
		"[core]\nexcludesfile = ~/first\nignoreCase =\n",
		"[core]\nexcludesfile = ~/first\nignoreCase = 2\n",
		"\ufeff[Core]\r\n\texcludesfile = \"~/with space\" ; comment\r\n\tignoreCase\r\n",
		"[alias]\nl = log --format=\\\"%h\\\" \\\n -3\n[core]\nexcludesfile = ~/first\n[include]\npath = more\n",
	}
	for _, condition := range []string{
		"gitdir:~/projects/", "gitdir:~/projects", "gitdir:./pro[!a-c]ects/*/.git", "gitdir:~/*/.git", "gitdir/i:REPO/", "gitdir:REPO/", "gitdir:~/elsewhere/",
		"gitdir:~", "gitdir:.",
		"onbranch:work/", "onbranch:work", "onbranch:**/top?c",
		"hasconfig:remote.*.url:git@example.com:team/**", "hasconfig:remote.*.url:git@example.com:*",
	} {
		globals = append(globals, fmt.Sprintf("[core]\nexcludesfile = ~/first\n[includeIf %q]\npath = ~/more\n", condition))
	}
	for _, global := range globals {
		write(t, filepath.Join(home, ".gitconfig"), global)
		want := Config{
			ExcludesFile: filepath.Clean(git(t, repository.WorkTree, "config --path core.excludesFile")),
			IgnoreCase:   git(t, repository.WorkTree, "config --bool --default false core.ignoreCase") == "true",
		}
		if got := repository.Config(); got != want {
			t.Errorf("%q: got %+v, want %+v", global, got, want)
		}
	}
}

func TestTheEnvironmentOverridesFiles(t *testing.T) {
	repository := newRepository(t, "", 1)
	git(t, repository.WorkTree, "config core.excludesFile ~/first")
	more := filepath.Join(os.Getenv("HOME"), "more")
	write(t, more, "[core]\nexcludesFile = ~/included\n")
	t.Setenv("GIT_CONFIG_COUNT", "1")
	for _, key := range []string{"Core.excludesFile", "Include.Path", "includeIf.gitdir:repo/.Path", "includeIf.gitdir:REPO/.path", "core.other.excludesFile"} {
		t.Setenv("GIT_CONFIG_KEY_0", key)
		t.Setenv("GIT_CONFIG_VALUE_0", more)
		if got, want := repository.Config().ExcludesFile, git(t, repository.WorkTree, "config --path core.excludesFile"); got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
}

func TestTheSystemFileIsGitsOwn(t *testing.T) {
	t.Setenv("GIT_EDITOR", "echo")
	if got, want := systemFile(), git(t, t.TempDir(), "config --system --edit"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// Older versions of git lack the prefix, so git is not asked.
func TestAnOptionalFileCountsOnlyIfItExists(t *testing.T) {
	home := isolate(t)
	write(t, filepath.Join(home, "there"), "")
	write(t, filepath.Join(home, ".gitconfig"), "[core]\nexcludesFile = :(optional)~/there\nexcludesFile = :(optional)~/missing\n")
	if got := UserConfig().ExcludesFile; got != filepath.Join(home, "there") {
		t.Errorf("got %s", got)
	}
}

func FuzzIndex(f *testing.F) {
	repository := newRepository(f, "", 3)
	for _, command := range []string{"add -N new", "update-index --index-version 4", "update-index --split-index"} {
		git(f, repository.WorkTree, command)
		f.Add(ReadFile(repository.IndexPath()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entries, link, err := parseIndex(data, sha1Size)
		if err != nil {
			return
		}
		link.take(sha1Size)
		for _, entry := range mergeSplit(entries, nil, link) {
			if len(entries) > len(data)/40 || strings.Contains(entry.Path, "\x00") {
				t.Fatalf("%d bytes gave %v", len(data), entries)
			}
		}
	})
}

func TestSettingsAgreeWithGit(t *testing.T) {
	const text = "\ufeff; top\n[A.B] K = \xd5\xc5 x  # c\n[s \"Q\\\"\\w\"]\r\n\tbare\r\n\tq = \" a;b \" c\\\r\n d\\t\\\\ \n\te =\n[s \"\"]k-2=\"\"x"
	command := exec.CommandContext(t.Context(), "git", "config", "--file", "-", "--list", "-z")
	command.Stdin = strings.NewReader(text)
	want, err := command.Output()
	got := ""
	for key, value := range Settings([]byte(text)) {
		got += key + "\n" + value + "\x00"
	}
	if got = strings.Replace(got, "bare\ntrue", "bare", 1); err != nil || got != string(want) {
		t.Fatalf("got %q, git has %q, %v", got, want, err)
	}
}
