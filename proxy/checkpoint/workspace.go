package checkpoint

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"dsh-rollback/proxy/checkpoint/filelock"
	"dsh-rollback/proxy/checkpoint/gitrepo"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/record"
	"dsh-rollback/proxy/checkpoint/scan"
	"dsh-rollback/proxy/checkpoint/tree"
)

const (
	pathFile = "path"
	// IdleRelease is how long after its last use a workspace frees its memory.
	IdleRelease = 30 * time.Second
)

// Workspace is the checkpoints of one folder. It is safe for concurrent use.
type Workspace struct {
	store *Store
	dir   string
	home  string // in the store

	// writing is held to capture, restore, prune or verify. It guards scanner.
	writing *filelock.Lock
	scanner *scan.Scanner
	objects *pack.Store
	ledger  *ledger

	mu    sync.Mutex
	users int
	idle  *time.Timer
}

func newWorkspace(s *Store, dir string) *Workspace {
	home := s.homeOf(dir)
	// Locks lie apart from the data, so that Remove deletes no lock that is held.
	locks := filepath.Join(s.dir, "locks", filepath.Base(home))
	limits := scan.Limits{FileSize: s.options.MaxFileSize, Paths: s.options.MaxPaths, Bytes: s.options.MaxSnapshotSize}
	w := &Workspace{
		store: s, dir: dir, home: home,
		writing: filelock.New(locks + ".write"),
		scanner: &scan.Scanner{Dir: dir, CachePath: filepath.Join(home, "cache"), Limits: limits},
		objects: pack.New(home),
		ledger:  &ledger{appending: filelock.New(locks + ".ledger"), log: record.Log{Path: filepath.Join(home, "ledger")}},
	}
	w.idle = time.AfterFunc(IdleRelease, func() {
		if w.rest() {
			runtime.GC() // Pools are emptied by the second collection.
			debug.FreeOSMemory()
		}
	})
	w.idle.Stop()
	return w
}

// Dir is the workspace's canonical path.
func (w *Workspace) Dir() string { return w.dir }

// Repository returns the git repository that the workspace is in, if any. Its
// Tracked method lists the tracked files.
func (w *Workspace) Repository() (gitrepo.Repository, bool) { return gitrepo.Find(w.dir) }

// use keeps the workspace's memory until done is called.
func (w *Workspace) use() (done func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.users++
	return func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.users--; w.users == 0 {
			w.idle.Reset(IdleRelease)
		}
	}
}

// rest saves the stat cache and frees memory, unless the workspace is in use.
func (w *Workspace) rest() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.users > 0 {
		return false
	}
	w.idle.Stop()
	if w.scanner.Unsaved() > 0 {
		if unlock, err := w.writing.Try(); err == nil {
			_ = w.scanner.Save() // Without it the next capture is slower, no more.
			unlock()
		}
	}
	w.scanner.Release()
	w.objects.Release()
	w.ledger.release()
	return true
}

// write runs change under the workspace's lock, after settling any restore
// that a dead process left unfinished.
func (w *Workspace) write(ctx context.Context, change func() error) error {
	defer w.use()()
	unlock, err := w.writing.Acquire(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if err := w.recover(); err != nil {
		return err
	}
	return change()
}

// read runs look without a lock.
func (w *Workspace) read(ctx context.Context, look func(*tree.Reader) error) error {
	defer w.use()()
	objects, err := w.objects.Reader()
	if err != nil {
		return err
	}
	defer objects.Close()
	return look(tree.NewReader(ctx, objects))
}

// makeHome runs before each capture, since the store may have been emptied.
func (w *Workspace) makeHome() error {
	path := filepath.Join(w.home, pathFile)
	if stored, _ := os.ReadFile(path); string(stored) == w.dir {
		return nil
	}
	unlock, err := w.ledger.appending.Acquire(context.Background())
	if err != nil {
		return err
	}
	defer unlock()
	if err := w.store.checkFormat(); err != nil {
		return err
	}
	if err := os.MkdirAll(w.home, 0o700); err != nil {
		return err
	}
	if err := record.WriteFile(path, []byte(w.dir)); err != nil {
		return err
	}
	return record.SyncDir(filepath.Dir(w.home))
}
