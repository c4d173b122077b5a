//go:build unix

package disk

import (
	"errors"
	"io"
	"sync"

	"golang.org/x/sys/unix"

	"dsh-rollback/proxy/checkpoint/tree"
)

// Dir is an open folder. Its methods take single names.
type Dir struct{ fd int }

// File is an open regular file. It is a bare descriptor because os.File costs
// more system calls than reading a source file does.
type File struct{ fd int }

// uninterrupted repeats a call that a signal cut short, as happens on FUSE and SMB.
func uninterrupted(call func() error) error {
	for {
		if err := call(); err == nil || !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

func (d *Dir) open(name string, flags int) (fd int, err error) {
	err = uninterrupted(func() error {
		fd, err = unix.Openat(d.fd, name, flags|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0o600)
		return err
	})
	if errors.Is(err, unix.ELOOP) || errors.Is(err, unix.ENOTDIR) {
		err = ErrWrongKind
	}
	return fd, err
}

// OpenRoot opens a workspace by its canonical path.
func OpenRoot(path string) (*Dir, error) { return (&Dir{unix.AT_FDCWD}).OpenDir(path) }

// OpenDir opens a folder.
func (d *Dir) OpenDir(name string) (*Dir, error) {
	fd, err := d.open(name, unix.O_RDONLY|unix.O_DIRECTORY)
	if err != nil {
		return nil, err
	}
	return &Dir{fd}, nil
}

// Close closes the folder.
func (d *Dir) Close() { _ = unix.Close(d.fd) }

var listBuffers = sync.Pool{New: func() any { return new([32 << 10]byte) }}

// List returns the names in the folder, unsorted. It is called once.
func (d *Dir) List() (names []string, err error) {
	buffer := listBuffers.Get().(*[32 << 10]byte)
	defer listBuffers.Put(buffer)
	for {
		var n int
		if err = uninterrupted(func() error { n, err = unix.ReadDirent(d.fd, buffer[:]); return err }); err != nil || n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

// Stat describes a name. "." is the folder itself.
func (d *Dir) Stat(name string) (Info, error) {
	var stat unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstatat(d.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	return infoOf(&stat), err
}

func infoOf(stat *unix.Stat_t) Info {
	info := Info{
		Kind: tree.Unknown, Device: uint32(stat.Dev), Inode: stat.Ino, Size: stat.Size,
		Modified: stat.Mtim.Nano(), Changed: stat.Ctim.Nano(),
	}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		// Not setuid or setgid: a restored file belongs to whoever runs the proxy.
		info.Kind, info.Mode = tree.File, uint16(stat.Mode&0o777)
	case unix.S_IFDIR:
		info.Kind, info.Mode = tree.Folder, uint16(stat.Mode&0o7777)
	case unix.S_IFLNK:
		info.Kind = tree.Symlink
	}
	return info
}

// Readlink returns a symlink's target.
func (d *Dir) Readlink(name string) (string, error) {
	buffer := make([]byte, unix.PathMax+1)
	n, err := unix.Readlinkat(d.fd, name, buffer)
	return string(buffer[:max(n, 0)]), err
}

// Open opens a regular file for reading. It does not wait on a pipe.
func (d *Dir) Open(name string) (File, Info, error) {
	fd, err := d.open(name, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY)
	if err != nil {
		return File{}, Info{}, err
	}
	return regular(File{fd})
}

// Create makes a private file that did not exist.
func (d *Dir) Create(name string) (File, error) {
	fd, err := d.open(name, unix.O_RDWR|unix.O_CREAT|unix.O_EXCL)
	return File{fd}, err
}

// Mkdir makes a private folder.
func (d *Dir) Mkdir(name string) error {
	return uninterrupted(func() error { return unix.Mkdirat(d.fd, name, 0o700) })
}

// Symlink makes a symlink.
func (d *Dir) Symlink(target, name string) error {
	return uninterrupted(func() error { return unix.Symlinkat(target, d.fd, name) })
}

// Chmod sets the folder's own mode.
func (d *Dir) Chmod(mode uint16) error { return File{d.fd}.Chmod(mode) }

// Remove removes a file or symlink.
func (d *Dir) Remove(name string) error {
	return uninterrupted(func() error { return unix.Unlinkat(d.fd, name, 0) })
}

// RemoveDir removes an empty folder. If it is not empty, the error is fs.ErrExist.
func (d *Dir) RemoveDir(name string) error {
	return uninterrupted(func() error { return unix.Unlinkat(d.fd, name, unix.AT_REMOVEDIR) })
}

// Rename moves a name, replacing any file at the destination.
func (d *Dir) Rename(name string, to *Dir, toName string) error {
	return uninterrupted(func() error { return unix.Renameat(d.fd, name, to.fd, toName) })
}

// ReadAt is io.ReaderAt.
func (f File) ReadAt(into []byte, offset int64) (total int, err error) {
	for total < len(into) {
		var n int
		if err = uninterrupted(func() error { n, err = unix.Pread(f.fd, into[total:], offset+int64(total)); return err }); err != nil {
			return total, err
		}
		if n == 0 {
			return total, io.EOF
		}
		total += n
	}
	return total, nil
}

// Write is io.Writer.
func (f File) Write(data []byte) (total int, err error) {
	for total < len(data) {
		var n int
		if err = uninterrupted(func() error { n, err = unix.Write(f.fd, data[total:]); return err }); err != nil {
			return total, err
		}
		total += n
	}
	return total, nil
}

// Stat describes the file.
func (f File) Stat() (Info, error) {
	var stat unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstat(f.fd, &stat) })
	return infoOf(&stat), err
}

// Chmod sets the file's mode, where the file system has modes.
func (f File) Chmod(mode uint16) error {
	err := uninterrupted(func() error { return unix.Fchmod(f.fd, uint32(mode)) })
	if err != nil {
		if info, _ := f.Stat(); info.Mode == mode {
			return nil // FAT and shared folders give every file one mode, and refuse the call.
		}
	}
	return err
}

// Close closes the file.
func (f File) Close() error { return unix.Close(f.fd) }
