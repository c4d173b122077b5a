// Package checkpoint captures, compares and restores the files of workspaces.
// It stores exact bytes, once, outside the workspace. Several processes may use
// one store at the same time. docs/store-format.md describes what is on disk.
package checkpoint

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/natefinch/atomic"

	"dsh-rollback/proxy/checkpoint/apply"
	"dsh-rollback/proxy/checkpoint/pack"
)

// Errors that callers tell apart, with errors.Is.
var (
	// ErrMissing means that a checkpoint is missing or damaged.
	ErrMissing = pack.ErrMissing
	// ErrStale means that the disk no longer matches a plan.
	ErrStale = apply.ErrStale
	// ErrRestoreFailed means that a restore could not write, and changed nothing.
	ErrRestoreFailed = errors.New("the files could not be restored")
	// ErrBadPath means that a path is not in the plan.
	ErrBadPath = errors.New("the path is not in the plan")
)

const formatVersion = 1

// The default limits of one snapshot. Linux has 90,000 paths and Chromium 500,000.
const (
	DefaultMaxFileSize     = 256 << 20
	DefaultMaxPaths        = 1_000_000
	DefaultMaxSnapshotSize = 8 << 30
)

// Options configures a Store. The zero value is right for most uses.
type Options struct {
	// Exclude lists absolute folders that are never captured or restored. The
	// state folder always is.
	Exclude []string
	// What exceeds these limits is left alone, and named in plans.
	MaxFileSize, MaxPaths, MaxSnapshotSize int64
}

// Store holds the checkpoints of all workspaces.
type Store struct {
	dir     string
	options Options

	mu         sync.Mutex
	workspaces map[string]*Workspace // by canonical path
}

// Open opens the store in stateDir, and creates it if need be.
func Open(stateDir string, opts Options) (*Store, error) {
	if err := os.MkdirAll(stateDir, 0o700); err != nil {
		return nil, fmt.Errorf("create the checkpoint store: %w", err)
	}
	dir, err := canonical(stateDir)
	if err != nil {
		return nil, fmt.Errorf("open the checkpoint store: %w", err)
	}
	s := &Store{dir: dir, workspaces: map[string]*Workspace{}, options: Options{
		Exclude:         append(slices.Clone(opts.Exclude), dir),
		MaxFileSize:     cmp.Or(opts.MaxFileSize, DefaultMaxFileSize),
		MaxPaths:        cmp.Or(opts.MaxPaths, DefaultMaxPaths),
		MaxSnapshotSize: cmp.Or(opts.MaxSnapshotSize, DefaultMaxSnapshotSize),
	}}
	if err := s.checkFormat(); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Store) checkFormat() error {
	path := filepath.Join(s.dir, "format")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err = atomic.WriteFile(path, bytes.NewReader(fmt.Appendln(nil, formatVersion))); err == nil {
			return nil
		}
		text, err = os.ReadFile(path) // On Windows, the second of two writers can fail.
	}
	if err != nil {
		return fmt.Errorf("open the checkpoint store: %w", err)
	}
	version, err := strconv.Atoi(string(bytes.TrimSpace(text)))
	if err != nil {
		return fmt.Errorf("%s does not hold a checkpoint store's format number: choose another state folder", path)
	}
	if version > formatVersion {
		return fmt.Errorf("the checkpoint store %s has format %d, newer than format %d of this dsh-rollback: upgrade dsh-rollback, or choose another state folder",
			s.dir, version, formatVersion)
	}
	return nil
}

func (s *Store) workspacesDir() string { return filepath.Join(s.dir, "workspaces") }

// Workspace returns the checkpoints of a folder. The folder may be gone, if
// something is stored for it.
func (s *Store) Workspace(dir string) (*Workspace, error) {
	if dir == "" {
		return nil, errors.New("no workspace folder was given")
	}
	path, err := canonical(dir)
	if err != nil {
		path, _ = filepath.Abs(dir)
		if _, unknown := os.Stat(s.homeOf(path)); unknown != nil {
			return nil, fmt.Errorf("open the workspace: %w", err)
		}
	} else if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("the workspace %s is not a folder", path)
	}
	return s.workspaceAt(path), nil
}

func (s *Store) homeOf(path string) string {
	return filepath.Join(s.workspacesDir(), fmt.Sprintf("%.12x", pack.Sum([]byte(path))))
}

func (s *Store) workspaceAt(path string) *Workspace {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workspaces[path] == nil {
		s.workspaces[path] = newWorkspace(s, path)
	}
	return s.workspaces[path]
}

// Workspaces lists, by path, the workspaces for which something is stored.
func (s *Store) Workspaces() ([]*Workspace, error) {
	homes, err := os.ReadDir(s.workspacesDir())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var workspaces []*Workspace
	for _, home := range homes {
		home := filepath.Join(s.workspacesDir(), home.Name())
		if path, err := os.ReadFile(filepath.Join(home, pathFile)); err == nil && s.homeOf(string(path)) == home {
			workspaces = append(workspaces, s.workspaceAt(string(path)))
		}
	}
	slices.SortFunc(workspaces, func(a, b *Workspace) int { return cmp.Compare(a.dir, b.dir) })
	return workspaces, nil
}

// Close saves what makes the next start quick, and frees memory. It does not
// wait for operations that are under way.
func (s *Store) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.workspaces {
		w.rest()
	}
	return nil
}
