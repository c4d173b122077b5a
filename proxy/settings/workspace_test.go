package settings

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const freshConfig = "{\n  \"gitAutoCommit\": false\n}\n"

// Each file, and the same file once git mode is switched off.
var configCases = map[string]struct{ before, after string }{
	"empty":          {"", freshConfig},
	"only a comment": {"// later", freshConfig + "// later"},
	"empty object":   {"{}", "{\n  \"gitAutoCommit\": false\n}"},
	"other keys":     {"{\r\n  \"n\": 1.50\r\n}", "{\r\n  \"gitAutoCommit\": false,\r\n  \"n\": 1.50\r\n}"},
	"BOM":            {"\uFEFF {\"gitAutoCommit\":true}", "\uFEFF {\"gitAutoCommit\":false}"},
	"null":           {`{"gitAutoCommit": null}`, `{"gitAutoCommit": false}`},
	"comments":       {"/* { */ { // 注释\n\"gitAutoCommit\": true, }", "/* { */ { // 注释\n\"gitAutoCommit\": false, }"},
	"nested twin":    {`{"a":{"gitAutoCommit":true},"gitAutoCommit":true}`, `{"a":{"gitAutoCommit":true},"gitAutoCommit":false}`},
	"GBK comment":    {"{} // \xc9\xe8", "{\n  \"gitAutoCommit\": false\n} // \xc9\xe8"},
	"UTF-16":         {"\xff\xfe{\x00}\x00", "{\n  \"gitAutoCommit\": false\n}"},
}

func TestWorkspaceConfigAsPeopleSaveIt(t *testing.T) {
	for name, c := range configCases {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			write(t, filepath.Join(dir, WorkspaceFile), c.before)
			if got, err := ReadWorkspace(dir); err != nil || !got.GitAutoCommit {
				t.Fatalf("before: %+v, %v", got, err)
			}
			_, err := UpdateWorkspace(dir, false)
			must(t, err)
			assertContent(t, filepath.Join(dir, WorkspaceFile), c.after)
			if got, err := ReadWorkspace(dir); err != nil || got.GitAutoCommit {
				t.Fatalf("after: %+v, %v", got, err)
			}
		})
	}
}

func TestWorkspaceConfigIsWrittenOnlyForAChange(t *testing.T) {
	dir := t.TempDir()
	if got, err := UpdateWorkspace(dir, true); err != nil || !got.GitAutoCommit {
		t.Fatalf("%+v, %v", got, err)
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 0 {
		t.Errorf("the default wrote %v", entries)
	}
	_, err := UpdateWorkspace(dir, false)
	must(t, err)
	assertContent(t, filepath.Join(dir, WorkspaceFile), freshConfig)
}

func TestUnreadableConfigIsNeverOverwritten(t *testing.T) {
	for content, cause := range map[string]string{
		"{\n\"a\" 1}":                "line 2",
		`/* {"gitAutoCommit":false}`: "not closed",
		"[]":                         "must be an object",
		`{"gitAutoCommit":"false"}`:  "true or false",
		strings.Repeat("[", 100_000): "invalid JSON",
		`{"gitAutoCommit":true,"gitAutoCommit":false}`: "twice",
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, WorkspaceFile), content)
		if got, err := UpdateWorkspace(dir, true); got.GitAutoCommit || !errors.Is(err, ErrUnreadable) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: got %+v, %v; want %q", content, got, err, cause)
		}
		assertContent(t, filepath.Join(dir, WorkspaceFile), content)
	}
}

func TestConfigLinkOutOfTheWorkspaceIsNotFollowed(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	write(t, filepath.Join(outside, "config.json"), "{}")
	must(t, os.Symlink(outside, filepath.Join(dir, ".dsh-rollback")))
	if _, err := UpdateWorkspace(dir, false); !errors.Is(err, ErrUnreadable) {
		t.Errorf("got %v", err)
	}
	assertContent(t, filepath.Join(outside, "config.json"), "{}")
}

func FuzzConfigSplice(f *testing.F) {
	f.Add([]byte("\f"), true) // space to Go, but not to JSON
	for _, c := range configCases {
		f.Add([]byte(c.before), false)
		f.Add([]byte(c.after), true)
	}
	f.Fuzz(func(t *testing.T, content []byte, on bool) {
		config, err := parseConfig(content)
		if err != nil {
			return
		}
		changed := config.withGitAutoCommit(on)
		next, err := parseConfig(changed)
		if err != nil || next.settings().GitAutoCommit != on {
			t.Fatalf("%q became %q: %v", content, changed, err)
		}
		assertOneSmallChange(t, config.text, bytes.TrimPrefix(changed, config.mark))
	})
}
