package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
)

// Config is the part of git's configuration that decides what is ignored and
// how the index is read.
type Config struct {
	IgnoreCase bool
	// Precompose is set on macOS, where git spells accented names composed.
	Precompose   bool
	ExcludesFile string
	SHA256       bool
}

// UserConfig reads the configuration that applies outside any repository.
func UserConfig() Config { return Repository{}.Config() }

// Config reads the system's, the user's and the repository's configuration.
func (r Repository) Config() Config {
	xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config")), "git")
	reader := configReader{Config{ExcludesFile: filepath.Join(xdg, "ignore")}, r, 0}
	if !isTrue(cmp.Or(os.Getenv("GIT_CONFIG_NOSYSTEM"), "no")) {
		reader.read(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		reader.read(global)
	} else {
		reader.read(filepath.Join(xdg, "config"))
		reader.read(filepath.Join(home(), ".gitconfig"))
	}
	if r.GitDir != "" {
		reader.read(filepath.Join(r.CommonDir, "config"))
		reader.read(filepath.Join(r.GitDir, "config.worktree"))
	}
	return reader.Config
}

type configReader struct {
	Config
	repository Repository
	includes   int
}

func (c *configReader) read(path string) {
	for key, value := range Settings(ReadFile(path)) {
		switch key {
		case "core.ignorecase":
			c.IgnoreCase = isTrue(value)
		case "core.precomposeunicode":
			c.Precompose = isTrue(value)
		case "core.excludesfile":
			c.ExcludesFile = resolve(c.repository.WorkTree, expandHome(value))
		case "extensions.objectformat":
			c.SHA256 = value == "sha256"
		case "include.path":
			c.include(path, value)
		}
		if rest, ok := strings.CutPrefix(key, "includeif."); ok {
			if condition, ok := strings.CutSuffix(rest, ".path"); ok && c.holds(condition, path) {
				c.include(path, value)
			}
		}
	}
}

func (c *configReader) include(from, path string) {
	const maxIncludes = 50 // A file may include itself.
	if c.includes++; c.includes <= maxIncludes {
		c.read(resolve(filepath.Dir(from), expandHome(path)))
	}
}

// holds evaluates the gitdir conditions of includeIf. Others count as false.
func (c *configReader) holds(condition, from string) bool {
	kind, pattern, _ := strings.Cut(condition, ":")
	if kind != "gitdir" && kind != "gitdir/i" || c.repository.GitDir == "" {
		return false
	}
	if rest, relative := strings.CutPrefix(pattern, "./"); relative {
		pattern = filepath.Dir(from) + "/" + rest
	}
	if pattern = expandHome(pattern); !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	pattern, gitDir := filepath.ToSlash(pattern), filepath.ToSlash(c.repository.GitDir)
	if kind == "gitdir/i" {
		pattern, gitDir = strings.ToLower(pattern), strings.ToLower(gitDir)
	}
	matcher := gitignore.New("")
	matcher.AddPatterns([]byte(pattern), "")
	return matcher.MatchPath(strings.TrimPrefix(gitDir, "/"), true)
}

// isTrue takes a key without a value for true, as git does.
func isTrue(value string) bool {
	return slices.Contains([]string{"", "true", "yes", "on", "1"}, strings.ToLower(value))
}

func expandHome(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return home() + "/" + rest
	}
	return path
}

// home prefers HOME on Windows too, as git does.
func home() string {
	profile, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), profile)
}
