package disk

import (
	"io"
	"strings"

	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/tree"
)

// regular passes on a file that was just opened, if it is a regular one.
func regular(file File) (File, Info, error) {
	info, err := file.Stat()
	if err == nil && info.Kind != tree.File {
		err = ErrWrongKind
	}
	if err != nil {
		_ = file.Close()
	}
	return file, info, err
}

// Reading is the result of reading a file or symlink.
type Reading struct {
	tree.Entry
	// Torn means that the file was written to meanwhile.
	Torn bool
}

// Read passes the content of a file or symlink to put. It reads no file of more
// than limit bytes, and reports such a one as Unknown.
func (d *Dir) Read(name string, kind tree.Kind, limit int64, put tree.PutFunc, similar []pack.Hash) (Reading, error) {
	result := Reading{Entry: tree.Entry{Kind: kind}}
	if kind == tree.Symlink {
		target, err := d.Readlink(name)
		if err != nil {
			return result, tree.ReadError{Err: err}
		}
		result.Hash, result.Size, err = tree.PutContent(put, strings.NewReader(target), nil)
		return result, err
	}
	file, before, err := d.Open(name)
	if err != nil {
		return result, tree.ReadError{Err: err}
	}
	defer func() { _ = file.Close() }()
	if before.Size > limit {
		return Reading{Entry: tree.Entry{Kind: tree.Unknown, Reason: tree.TooLarge}}, nil
	}
	result.Mode = before.Mode
	if result.Hash, result.Size, err = tree.PutContent(put, io.NewSectionReader(file, 0, before.Size), similar); err != nil {
		return result, err
	}
	after, err := file.Stat()
	// Not the change time: renaming another hard link to the file moves that too.
	result.Torn = err != nil || after.Modified != before.Modified || after.Size != before.Size || result.Size != before.Size
	return result, nil
}
