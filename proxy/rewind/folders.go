package rewind

import "path/filepath"

// overlap reports whether two folders are the same, or one holds the other.
func overlap(a, b string) bool {
	a, b = realPath(a), realPath(b)
	return holds(a, b) || holds(b, a)
}

func holds(outer, inner string) bool {
	relative, err := filepath.Rel(outer, inner)
	return err == nil && filepath.IsLocal(relative)
}

func realPath(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}
