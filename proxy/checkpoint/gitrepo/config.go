package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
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
	reader := configReader{Config: Config{ExcludesFile: UserFile("ignore")}, repository: r}
	if !IsTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		reader.read(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"))
	}
	if global := os.Getenv("GIT_CONFIG_GLOBAL"); global != "" {
		reader.read(global)
	} else {
		reader.read(UserFile("config"))
		reader.read(filepath.Join(home(), ".gitconfig"))
	}
	if r.GitDir != "" {
		reader.read(filepath.Join(r.CommonDir, "config"))
	}
	if reader.perWorktree {
		reader.read(filepath.Join(r.GitDir, "config.worktree"))
	}
	return reader.Config
}

type configReader struct {
	Config
	repository  Repository
	perWorktree bool
	includes    int
}

func (c *configReader) read(path string) {
	for key, value := range Settings(ReadFile(path)) {
		switch key {
		case "core.ignorecase":
			c.IgnoreCase = IsTrue(value)
		case "core.precomposeunicode":
			c.Precompose = IsTrue(value)
		case "core.excludesfile":
			if file, ok := Path(c.repository.WorkTree, value); ok {
				c.ExcludesFile = file
			}
		case "extensions.objectformat":
			c.SHA256 = value == "sha256"
		case "extensions.worktreeconfig":
			c.perWorktree = c.repository.GitDir != "" && IsTrue(value)
		case "include.path":
			c.include(path, value)
		}
		if rest, ok := strings.CutPrefix(key, "includeif."); ok {
			if condition, ok := strings.CutSuffix(rest, ".path"); ok && c.repository.meets(condition, path) {
				c.include(path, value)
			}
		}
	}
}

func (c *configReader) include(from, value string) {
	const maxIncludes = 50 // A file may include itself.
	if c.includes++; c.includes <= maxIncludes {
		path, _ := Path(filepath.Dir(from), value)
		c.read(path)
	}
}
