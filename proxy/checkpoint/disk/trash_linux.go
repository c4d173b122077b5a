package disk

import (
	"sync"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sys/unix"
)

// spareDescriptors leaves most of the process's descriptors to its other work.
var spareDescriptors = sync.OnceValue(func() *semaphore.Weighted {
	const most = 8192
	var limit unix.Rlimit
	_ = unix.Getrlimit(unix.RLIMIT_NOFILE, &limit) // If unknown, none are spare.
	return semaphore.NewWeighted(int64(min(limit.Cur/3, most)))
})

// Trash takes the slow part out of removing files. Nine tenths of a removal is
// freeing the blocks, which the kernel puts off while the file is open.
type Trash struct {
	mu   sync.Mutex
	held []int
}

// Hold is called just before a file is removed. It may be called concurrently.
func (t *Trash) Hold(dir *Dir, name string) {
	// NFS and FUSE would keep an open file in its folder, under another name.
	if !dir.isLocal() || !spareDescriptors().TryAcquire(1) {
		return
	}
	fd, err := dir.open(name, unix.O_PATH)
	if err != nil {
		spareDescriptors().Release(1)
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.held = append(t.held, fd)
}

// Empty frees the files' space in the background. The process's end would too.
func (t *Trash) Empty() {
	go func() {
		for _, fd := range t.held {
			_ = unix.Close(fd)
			spareDescriptors().Release(1)
		}
	}()
}
