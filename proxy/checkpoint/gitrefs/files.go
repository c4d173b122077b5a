package gitrefs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"
)

const (
	lockSuffix = ".lock"
	// lockPatience is how long git itself waits for packed-refs.lock.
	lockPatience = time.Second
)

// openFolder opens a folder below root without following any link. os.Root
// alone would follow one from our refs to the user's branches.
func openFolder(root *os.Root, path string, create bool) (*os.Root, error) {
	name, rest, deeper := strings.Cut(path, "/")
	made := false
	if create {
		err := root.Mkdir(name, 0o777)
		if made = err == nil; !made && !errors.Is(err, fs.ErrExist) {
			return nil, err
		}
	}
	named, err := root.Lstat(name)
	if err != nil {
		return nil, err
	}
	notFolder := fmt.Errorf("%s in %s is a link or a file, not a folder", name, root.Name())
	if named.Mode().Type() != fs.ModeDir {
		return nil, notFolder
	}
	folder, err := root.OpenRoot(name)
	if err != nil {
		return nil, err
	}
	if opened, err := folder.Stat("."); err != nil || !os.SameFile(named, opened) {
		return nil, errors.Join(notFolder, folder.Close())
	}
	if made {
		_ = folder.Chmod(".", folderMode(root)) // Some disks have no modes.
	}
	if !deeper {
		return folder, nil
	}
	defer folder.Close()
	return openFolder(folder, rest, create)
}

// folderMode is what git gave a folder, by the umask or by core.sharedRepository.
// What is made in the folder takes after it.
func folderMode(dir *os.Root) fs.FileMode {
	info, err := dir.Stat(".")
	if err != nil {
		return 0o700
	}
	return info.Mode()&(fs.ModePerm|fs.ModeSetgid) | 0o700
}

// readFile takes a missing file for an empty one, and does not wait on a pipe.
func readFile(root *os.Root, name string) ([]byte, error) {
	const maxSize = 1 << 30
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil, fmt.Errorf("%s is not a plain file of at most 1 GiB", file.Name())
	}
	return io.ReadAll(file)
}

// replaceLocked replaces a file under the lock that git takes for it.
func replaceLocked(ctx context.Context, dir *os.Root, name string, write func(io.Writer) error) error {
	for start := time.Now(); ; time.Sleep(lockPatience / 50) {
		err := writeThrough(dir, name+lockSuffix, name, 0o666, write)
		if !errors.Is(err, fs.ErrExist) {
			return err
		}
		if ctx.Err() != nil || time.Since(start) > lockPatience {
			return fmt.Errorf("a running or crashed git holds a lock in %s: %w", dir.Name(), err)
		}
	}
}

// writeThrough fills a new file, makes it durable and gives it its name.
func writeThrough(dir *os.Root, temporary, name string, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := dir.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_ = file.Chmod(mode & folderMode(dir))
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = dir.Rename(temporary, name)
	}
	if err != nil {
		_ = dir.Remove(temporary)
	}
	return err
}
