package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"dsh-rollback/proxy/checkpoint/record"
	"dsh-rollback/proxy/checkpoint/tree"
)

// FoldsCase is whether file systems here usually ignore case.
const FoldsCase = true

// Dir is an open folder. Its methods take single names.
type Dir struct {
	root   *os.Root
	top    *os.Root // the workspace, for renames between folders
	path   string   // from top
	listed map[string]Info
}

// File is an open regular file.
type File struct{ *os.File }

// OpenRoot opens a workspace by its canonical path.
func OpenRoot(path string) (*Dir, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return nil, ErrWrongKind
	}
	root, err := os.OpenRoot(path)
	if err != nil {
		return nil, err
	}
	return &Dir{root: root, top: root}, nil
}

// expect keeps os.Root from following a link that stays inside the workspace.
func (d *Dir) expect(name string, kind tree.Kind) error {
	info, err := d.Stat(name)
	if err == nil && info.Kind != kind {
		return ErrWrongKind
	}
	return err
}

// OpenDir opens a folder.
func (d *Dir) OpenDir(name string) (*Dir, error) {
	if err := d.expect(name, tree.Folder); err != nil {
		return nil, err
	}
	root, err := d.root.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	return &Dir{root: root, top: d.top, path: filepath.Join(d.path, name)}, nil
}

// Close closes the folder.
func (d *Dir) Close() { _ = d.root.Close() }

// StampsListings is false: here a listing is the cheap way to stat.
func (d *Dir) StampsListings() bool { return false }

// Stat describes a name, as of List if that was called. "." is the folder itself.
func (d *Dir) Stat(name string) (Info, error) {
	if info, ok := d.listed[name]; ok {
		return info, nil
	}
	return infoOf(d.root.Lstat(name))
}

func infoOf(stat fs.FileInfo, err error) (Info, error) {
	if err != nil {
		return Info{}, err
	}
	info := describe(attributesOf(stat))
	info.Size, info.Modified = stat.Size(), stat.ModTime().UnixNano()
	return info, nil
}

// Readlink returns a symlink's target.
func (d *Dir) Readlink(name string) (string, error) { return d.root.Readlink(name) }

// Open opens a regular file for reading.
func (d *Dir) Open(name string) (File, Info, error) {
	if err := d.expect(name, tree.File); err != nil {
		return File{}, Info{}, err
	}
	file, err := d.root.Open(name)
	if err != nil {
		return File{}, Info{}, err
	}
	return regular(File{file})
}

// Create makes a file that did not exist.
func (d *Dir) Create(name string) (File, error) {
	file, err := d.root.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	return File{file}, err
}

// Mkdir makes a folder.
func (d *Dir) Mkdir(name string) error { return d.root.Mkdir(name, 0o700) }

// Symlink makes a symlink, which takes Developer Mode or an administrator.
func (d *Dir) Symlink(target, name string) error { return d.root.Symlink(target, name) }

// Chmod does nothing: folders have no mode here.
func (d *Dir) Chmod(uint16) error { return nil }

// Remove removes a file or symlink.
func (d *Dir) Remove(name string) error {
	return record.RetryLocked(func() error {
		err := d.root.Remove(name)
		if errors.Is(err, fs.ErrPermission) {
			_ = d.root.Chmod(name, 0o666) // Only NTFS deletes a read-only file.
		}
		return err
	})
}

// RemoveDir removes an empty folder. If it is not empty, the error is fs.ErrExist.
func (d *Dir) RemoveDir(name string) error { return d.Remove(name) }

// Rename moves a name, replacing any file at the destination.
func (d *Dir) Rename(name string, to *Dir, toName string) error {
	return record.RetryLocked(func() error {
		return d.top.Rename(filepath.Join(d.path, name), filepath.Join(to.path, toName))
	})
}

// Stat describes the file.
func (f File) Stat() (Info, error) { return infoOf(f.File.Stat()) }

// Chmod sets or clears the read-only attribute.
func (f File) Chmod(mode uint16) error { return f.File.Chmod(fs.FileMode(mode)) }
