package tree

import (
	"iter"
	"strings"
)

// IsGit reports whether a name is .git on some file system.
func IsGit(name string) bool { return len(name) == 4 && strings.EqualFold(name, ".git") }

// Join appends a name to a path. Paths use "/", and the root is "".
func Join(folder, name string) string {
	if folder == "" {
		return name
	}
	return folder + "/" + name
}

// Split is the reverse of Join.
func Split(path string) (folder, name string) {
	slash := strings.LastIndexByte(path, '/')
	return path[:max(slash, 0)], path[slash+1:]
}

// Ancestors yields the folders above a path, nearest first, without the root.
func Ancestors(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for folder, _ := Split(path); folder != "" && yield(folder); {
			folder, _ = Split(folder)
		}
	}
}
