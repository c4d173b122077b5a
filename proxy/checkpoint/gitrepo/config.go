package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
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

// Config reads the system's, the user's, the repository's and the environment's configuration.
func (r Repository) Config() Config {
	reader := configReader{Config: Config{ExcludesFile: UserFile("ignore")}, repository: r}
	if !IsTrue(os.Getenv("GIT_CONFIG_NOSYSTEM")) {
		reader.read(cmp.Or(os.Getenv("GIT_CONFIG_SYSTEM"), systemFile()))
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
	reader.readEnvironment()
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
		c.set(key, value, path)
	}
}

func (c *configReader) readEnvironment() {
	count, _ := strconv.Atoi(os.Getenv("GIT_CONFIG_COUNT"))
	for i := range count {
		key, found := os.LookupEnv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
		if !found {
			return
		}
		c.set(key, os.Getenv("GIT_CONFIG_VALUE_"+strconv.Itoa(i)), "")
	}
}

// set takes in one setting of the file from.
func (c *configReader) set(key, value, from string) {
	// Only what stands between a section and a name has a case.
	if first, last := strings.Index(key, "."), strings.LastIndex(key, "."); first < last {
		if strings.EqualFold(key[:first]+key[last:], "includeif.path") && c.repository.meets(key[first+1:last], from) {
			c.include(from, value)
		}
		return
	}
	switch strings.ToLower(key) {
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
		c.include(from, value)
	}
}

func (c *configReader) include(from, value string) {
	const maxIncludes = 50 // A file may include itself.
	if c.includes++; c.includes <= maxIncludes {
		path, _ := Path(filepath.Dir(from), value)
		c.read(path)
	}
}
