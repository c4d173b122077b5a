package settings

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path, content string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, []byte(content), 0o600))
}

func assertContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestRevisionFollowsOurSection(t *testing.T) {
	outline := NewOutline(filepath.Join(t.TempDir(), "new home"))
	expect := func(want OutlineState, wantErr error) func(OutlineState, error) {
		return func(got OutlineState, err error) {
			t.Helper()
			if got != want || !errors.Is(err, wantErr) {
				t.Fatalf("got %+v, %v; want %+v, %v", got, err, want, wantErr)
			}
		}
	}
	expect(OutlineState{true, 0}, nil)(outline.Get())
	expect(OutlineState{false, 1}, nil)(outline.Update(t.Context(), false, new(int64(0))))
	if info, _ := os.Stat(outline.path()); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("a new file has mode %v", info.Mode())
	}
	expect(OutlineState{false, 1}, nil)(outline.Update(t.Context(), false, nil))
	expect(OutlineState{false, 1}, ErrConflict)(outline.Update(t.Context(), true, new(int64(0))))

	write(t, outline.path(), "theme: dark\nconversation-rollback: {outline: false}\n")
	expect(OutlineState{false, 1}, nil)(outline.Get())
	write(t, outline.path(), "conversation-rollback: {outline: true}\n")
	expect(OutlineState{true, 2}, ErrConflict)(outline.Update(t.Context(), false, new(int64(1))))
}

// aliasesOfAliases is a few hundred bytes that stand for a billion values.
func aliasesOfAliases() string {
	lines := []string{"a0: &a0 x"}
	for i := range 9 {
		lines = append(lines, fmt.Sprintf("a%d: &a%[1]d [%s]", i+1, strings.Repeat(fmt.Sprintf("*a%d, ", i), 10)))
	}
	return strings.Join(lines, "\n")
}

func TestUnreadableSettingsAreNeverOverwritten(t *testing.T) {
	for content, cause := range map[string]string{
		"a: 1\nkey: [sk-secret\n":                 "line 2",
		"sk-secret: 1\nsk-secret: 2\n":            "line 2",
		"- a\n":                                   "map of sections",
		"a: 1\n---\nb: 2\n":                       "more than one",
		"conversation-rollback: false\n":          "must be a map",
		"conversation-rollback: {outline: 'no'}":  "true or false",
		"\xff\xfea\x00:\x00":                      "UTF-8",
		"#" + strings.Repeat("x", maxFileSize+10): "larger than",
		"a: " + strings.Repeat("[{b: ", 10_000):   "levels deep",
		"a:\n" + strings.Repeat("- ", 10_000):     "levels deep",
		aliasesOfAliases():                        "aliases included",
	} {
		outline := NewOutline(t.TempDir())
		write(t, outline.path(), content)
		state, err := outline.Get()
		if !state.Outline || !errors.Is(err, ErrUnreadable) || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "sk-secret") {
			t.Errorf("%.40q: got %+v, %v; want %q", content, state, err, cause)
		}
		if _, err := outline.Update(t.Context(), false, nil); !errors.Is(err, ErrUnreadable) {
			t.Errorf("%.40q: update gave %v", content, err)
		}
		assertContent(t, outline.path(), content)
	}
}

func TestALongListOfModelsIsWithinTheLimits(t *testing.T) {
	outline := NewOutline(t.TempDir())
	write(t, outline.path(), "models:\n"+strings.Repeat("  - {id: m, input: [text, image]}\n", 2000))
	_, err := outline.Update(t.Context(), false, nil)
	must(t, err)
}

func TestSharedAnchorIsNotChanged(t *testing.T) {
	const content = "conversation-rollback: &both {outline: true}\nother: *both\n"
	outline := NewOutline(t.TempDir())
	write(t, outline.path(), content)
	if _, err := outline.Update(t.Context(), false, nil); !errors.Is(err, ErrWrite) {
		t.Errorf("got %v", err)
	}
	assertContent(t, outline.path(), content)
}

func TestUpdateWaitsForDSHsLock(t *testing.T) {
	outline := NewOutline(t.TempDir())
	lock := outline.path() + ".lock"
	write(t, lock, "1\n")
	if _, err := outline.Update(t.Context(), false, nil); !errors.Is(err, ErrWrite) || !strings.Contains(err.Error(), lock) {
		t.Fatalf("got %v", err)
	}
	assertContent(t, lock, "1\n")

	time.AfterFunc(50*time.Millisecond, func() {
		_ = os.WriteFile(outline.path(), []byte("written: by DSH\n"), 0o600)
		_ = os.Remove(lock)
	})
	_, err := outline.Update(t.Context(), false, nil)
	must(t, err)
	assertContent(t, outline.path(), "written: by DSH\nconversation-rollback:\n  outline: false\n")
	if entries, _ := os.ReadDir(outline.home); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestOneOfRacingTabsWins(t *testing.T) {
	outline := NewOutline(t.TempDir())
	var tabs sync.WaitGroup
	var wins atomic.Int32
	for range 6 {
		tabs.Go(func() {
			if _, err := outline.Update(t.Context(), false, new(int64(0))); err == nil {
				wins.Add(1)
			} else if !errors.Is(err, ErrConflict) {
				t.Error(err)
			}
		})
	}
	tabs.Wait()
	if wins.Load() != 1 {
		t.Errorf("%d tabs won", wins.Load())
	}
}

func TestLinkedSettingsStayLinked(t *testing.T) {
	outline := NewOutline(t.TempDir())
	dotfile := filepath.Join(t.TempDir(), "dsh.yaml")
	write(t, dotfile, "conversation-rollback: {outline: true}")
	must(t, os.Symlink(dotfile, outline.path()))
	_, err := outline.Update(t.Context(), false, nil)
	must(t, err)
	assertContent(t, dotfile, "conversation-rollback: {outline: false}")
}

func TestSettingSurvivesDSHsImport(t *testing.T) {
	outline := NewOutline(t.TempDir())
	usual, imported := filepath.Join(outline.home, outlineFile), filepath.Join(outline.home, importedFile)
	write(t, usual, "theme: dark\n")
	_, err := outline.Update(t.Context(), false, nil)
	must(t, err)
	must(t, os.Rename(usual, imported))
	if state, err := outline.Get(); err != nil || state != (OutlineState{false, 1}) {
		t.Errorf("got %+v, %v", state, err)
	}
	_, err = outline.Update(t.Context(), true, nil)
	must(t, err)
	assertContent(t, imported, "theme: dark\nconversation-rollback:\n  outline: true\n")
	if _, err := os.Stat(usual); err == nil {
		t.Error("DSH would rename the new settings.yaml over the user's backup")
	}
}
