package gitrefs

import (
	"context"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// maxLooseObjects is git's own limit for a fetch. A pack for every turn would
// soon make git repack the whole repository.
const maxLooseObjects = 100

// deliver copies the objects that were made in the workshop to the user's repository.
func (w *workshop) deliver(ctx context.Context, repo *repository) error {
	objects := os.DirFS(filepath.Join(w.dir, "objects"))
	names, _ := fs.Glob(objects, "??/*")
	if len(names) > maxLooseObjects {
		ids := strings.ReplaceAll(strings.Join(names, "\n"), "/", "") + "\n"
		if _, err := w.git(ctx, ids, "pack-objects", "--quiet", "--window=0", "objects/pack/pack"); err != nil {
			return err
		}
		names = nil
	}
	// Git takes a pack to be complete once it has an index.
	for _, pattern := range []string{"pack/*.pack", "pack/*.idx"} {
		found, _ := fs.Glob(objects, pattern)
		names = append(names, found...)
	}
	for _, name := range names {
		if err := copyNew(objects, name, repo.root, "objects/"+name); err != nil {
			return err
		}
	}
	return nil
}

// copyNew copies a file whose name stands for its content, unless it is there already.
func copyNew(from fs.FS, name string, root *os.Root, target string) error {
	folder, err := openFolder(root, path.Dir(target), true)
	if err != nil {
		return err
	}
	defer folder.Close()
	if _, err := folder.Lstat(path.Base(target)); err == nil {
		return nil
	}
	source, err := from.Open(name)
	if err != nil {
		return err
	}
	defer source.Close()
	// `git gc` clears away files with this prefix, should we be killed.
	return writeThrough(folder, "tmp_obj_"+rand.Text(), path.Base(target), 0o444, func(to io.Writer) error {
		_, err := io.Copy(to, source)
		return err
	})
}
