//go:build !linux

package disk

// Trash speeds up removing files on Linux, and does nothing here.
type Trash struct{}

// Hold does nothing.
func (*Trash) Hold(*Dir, string) {}

// Empty does nothing.
func (*Trash) Empty() {}
