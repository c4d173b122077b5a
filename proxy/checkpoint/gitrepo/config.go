package gitrepo

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-pkgs/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/config"
)

// Config is the part of git's configuration that decides what is ignored and
// how the index is read.
type Config struct {
	IgnoreCase   bool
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
	data := bytes.TrimPrefix(ReadFile(path), []byte("\xef\xbb\xbf"))
	if len(data) == 0 {
		return
	}
	parsed := config.New()
	_ = config.NewDecoder(bytes.NewReader(data)).Decode(parsed) // What precedes a bad line still counts.
	for _, section := range parsed.Sections {
		switch strings.ToLower(section.Name) {
		case "core":
			if section.HasOption("ignorecase") {
				c.IgnoreCase = isTrue(section.Option("ignorecase"))
			}
			if section.HasOption("excludesfile") {
				c.ExcludesFile = resolve(c.repository.WorkTree, expandHome(section.Option("excludesfile")))
			}
		case "extensions":
			c.SHA256 = c.SHA256 || section.Option("objectformat") == "sha256"
		case "include":
			c.include(path, section.OptionAll("path"))
		case "includeif":
			for _, conditional := range section.Subsections {
				if c.holds(conditional.Name, path) {
					c.include(path, conditional.OptionAll("path"))
				}
			}
		}
	}
}

func (c *configReader) include(from string, paths []string) {
	const maxIncludes = 50 // A file may include itself.
	for _, path := range paths {
		if c.includes++; c.includes <= maxIncludes {
			c.read(resolve(filepath.Dir(from), expandHome(path)))
		}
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
