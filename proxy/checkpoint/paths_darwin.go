package checkpoint

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// trueSpelling gives each name as its folder lists it, so that ~/code and
// ~/Code are one workspace.
func trueSpelling(path string) string {
	if filepath.Dir(path) == path {
		return path
	}
	parent, name := trueSpelling(filepath.Dir(path)), filepath.Base(path)
	var names []string
	if dir, err := os.Open(parent); err == nil {
		names, _ = dir.Readdirnames(-1)
		_ = dir.Close()
	}
	if !slices.Contains(names, name) {
		if i := slices.IndexFunc(names, func(listed string) bool {
			return strings.EqualFold(norm.NFC.String(listed), norm.NFC.String(name))
		}); i >= 0 {
			name = names[i]
		}
	}
	return filepath.Join(parent, name)
}
