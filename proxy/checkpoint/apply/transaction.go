// Package apply changes a workspace from one tree to another, all or nothing.
//
// New files are first staged under temporary names. Then each old file is moved
// aside and the new one moved in. Nothing is deleted until the caller has
// committed, so going back takes only renames and works on a full disk.
package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strconv"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/fault"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/scan"
	"dsh-rollback/proxy/checkpoint/tree"
)

// ErrStale means that a path is not as the tree before the restore has it.
var ErrStale = errors.New("the files have changed since the preview")

// ownerAccess is added to the mode of each folder that changes, for as long as
// the restore works in it.
const ownerAccess = 0o700

// Transaction is one restore. The caller holds the workspace's lock throughout.
type Transaction struct {
	journal string
	intent  Intent
	root    *disk.Dir
	objects *pack.Reader
	changes []tree.Change
	// files and folders are the steps with a file or symlink, or a folder, at
	// either end. Parents come first.
	files, folders []step
}

type step struct {
	tree.Change
	// anchor holds the step's temporary files. It is the nearest folder above
	// that exists both before and after.
	anchor string
	temp   string
}

func (s step) staged() string { return s.temp + ".new" }
func (s step) aside() string  { return s.temp + ".old" }

// New works out the steps of a restore. It changes nothing.
func New(root *disk.Dir, trees *tree.Reader, journal string, intent Intent) (*Transaction, error) {
	changes, err := trees.Compare(intent.Before, intent.After)
	if err != nil {
		return nil, err
	}
	t := &Transaction{journal: journal, intent: intent, root: root, objects: trees.Objects, changes: changes}
	token := pack.Sum([]byte(intent.Result))
	prefix := fmt.Sprintf("%s%.6x-", scan.TempPrefix, token)
	passing := map[string]bool{}
	for i, change := range changes {
		s := step{Change: change, temp: prefix + strconv.Itoa(i)}
		for s.anchor, _ = tree.Split(s.Path); passing[s.anchor]; {
			s.anchor, _ = tree.Split(s.anchor)
		}
		if s.Old.HasContent() || s.New.HasContent() {
			t.files = append(t.files, s)
		}
		if s.Old.Kind == tree.Folder || s.New.Kind == tree.Folder {
			t.folders = append(t.folders, s)
			passing[s.Path] = s.Old.Kind != s.New.Kind
		}
	}
	return t, nil
}

// Changes lists what the restore changes, parents first.
func (t *Transaction) Changes() []tree.Change { return t.changes }

// worker is one goroutine's way into the workspace.
type worker struct {
	objects *pack.Reader
	paths   *disk.Cursor
	anchors *disk.Cursor
	room    *[]byte
}

func (t *Transaction) newWorker() worker {
	return worker{t.objects, disk.NewCursor(t.root), disk.NewCursor(t.root), new([]byte)}
}

func (w worker) close() {
	w.paths.Close()
	w.anchors.Close()
}

type action func(worker, step) error

func (w worker) do(act action, s step) error {
	err := fault.At("restore step")
	if err == nil {
		err = act(w, s)
	}
	if err != nil {
		return &fs.PathError{Op: "restore", Path: s.Path, Err: err}
	}
	return nil
}

// eachFile acts on the file steps in parallel.
func (t *Transaction) eachFile(ctx context.Context, act action) error {
	return disk.Each(ctx, len(t.files), func() (func(int) error, func()) {
		w := t.newWorker()
		return func(i int) error { return w.do(act, t.files[i]) }, w.close
	})
}

type order bool

const (
	parentsFirst  order = true
	childrenFirst order = false
)

func (t *Transaction) eachFolder(order order, act action) error {
	w := t.newWorker()
	defer w.close()
	for i := range t.folders {
		if order == childrenFirst {
			i = len(t.folders) - 1 - i
		}
		if err := w.do(act, t.folders[i]); err != nil {
			return err
		}
	}
	return nil
}

// inTurn runs phases until one fails.
func inTurn(phases ...func() error) error {
	for _, phase := range phases {
		if err := phase(); err != nil {
			return err
		}
	}
	return nil
}

// holds reports whether a name has an entry's kind, mode and content.
func holds(dir *disk.Dir, name string, want tree.Entry) (bool, error) {
	info, err := dir.Stat(name)
	if err != nil || info.Kind != want.Kind || info.Kind == tree.File && info.Size != want.Size {
		return false, err
	}
	reading, err := dir.Read(name, want.Kind, math.MaxInt64, tree.HashOnly, nil)
	return reading.Entry == want && !reading.Torn, err
}

func exists(dir *disk.Dir, name string) (bool, error) {
	_, err := dir.Stat(name)
	return err == nil, unlessGone(err)
}

func unlessGone(err error) error {
	if disk.IsGone(err) {
		return nil
	}
	return err
}

// moveIn renames a file to a name that must be free.
func moveIn(from *disk.Dir, fromName string, to *disk.Dir, name string) error {
	if taken, err := exists(to, name); err != nil {
		return err
	} else if taken {
		return fs.ErrExist
	}
	return from.Rename(fromName, to, name)
}

// setMode gives a folder a mode, if its mode is now one of those expected.
func (w worker) setMode(path string, mode uint16, expected ...uint16) error {
	dir, err := w.paths.Folder(path)
	if err != nil {
		return err
	}
	info, err := dir.Stat(".")
	for _, candidate := range expected {
		if err == nil && info.Mode == candidate && info.Mode != mode {
			return dir.Chmod(mode)
		}
	}
	return err
}

// makeFolder accepts a folder that is there, as one spelled in another case may be.
func (w worker) makeFolder(path string, mode uint16) error {
	parent, name, err := w.paths.Parent(path)
	if err != nil {
		return err
	}
	made := parent.Mkdir(name)
	if made != nil && !errors.Is(made, fs.ErrExist) {
		return made
	}
	dir, err := w.paths.Folder(path)
	if err != nil || made != nil {
		return err
	}
	return dir.Chmod(mode | ownerAccess)
}

func (w worker) removeFolder(path string) error {
	parent, name, err := w.paths.Parent(path)
	if err != nil {
		return err
	}
	// Asked first, since a read-only parent refuses whatever the name holds.
	if info, err := parent.Stat(name); err != nil || info.Kind != tree.Folder {
		return cmp.Or(err, disk.ErrWrongKind)
	}
	return parent.RemoveDir(name)
}
