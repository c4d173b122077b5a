package gitrepo

import (
	"os"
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
	first, rest, _ := strings.Cut(value, "/")
	if folder := namedFolder(first); folder != "" {
		base, value = folder, rest
	}
	path = resolve(base, value)
	_, err := os.Stat(path)
	return path, err == nil || !optional
}
