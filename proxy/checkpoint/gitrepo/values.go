package gitrepo

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsTrue reads a setting's value as a boolean.
func IsTrue(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// Path reads a setting's value as the path of a file, from base if it is
// relative. ok is false if the setting is to be passed over.
func Path(base, value string) (path string, ok bool) {
	value, optional := strings.CutPrefix(value, ":(optional)")
	if value == "" {
		return "", !optional
	}
	if rest, inHome := strings.CutPrefix(value, "~/"); inHome {
		base, value = home(), rest
	}
	path = resolve(base, value)
	_, err := os.Stat(path)
	return path, err == nil || !optional
}

// UserFile is where git looks for one of the user's files by default.
func UserFile(name string) string {
	return filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home(), ".config")), "git", name)
}

// home prefers HOME on Windows too, as git does.
func home() string {
	profile, _ := os.UserHomeDir()
	return cmp.Or(os.Getenv("HOME"), profile)
}
