// Package scan turns a workspace into a stored tree. It remembers what it saw,
// so that a later scan reads only what has changed.
package scan

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/gitrepo"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/record"
	"dsh-rollback/proxy/checkpoint/tree"
)

// Limits bound one snapshot. What exceeds them is recorded as tree.Unknown.
type Limits struct {
	FileSize int64 // of one file
	Paths    int64 // files and folders in all
	Bytes    int64 // of all files together
}

// Scanner scans one workspace. It is not safe for concurrent use.
type Scanner struct {
	Dir       string
	CachePath string
	Limits    Limits

	root *folder
	// stored is a state of the store that had all the content that root trusts, or zero.
	stored  record.Position
	unsaved int // files read since the cache was written
	indexes indexCache
}

// Request describes one scan.
type Request struct {
	// Reserved are paths that are never entered.
	Reserved []string
	// Include are sorted paths to capture even if they are ignored.
	Include []string
	// Progress may be nil. Its calls do not overlap.
	Progress func(files int)
}

// Result is a scanned workspace.
type Result struct {
	Tree              pack.Hash
	Files             int
	Head              gitrepo.Head
	Started, Finished time.Time
	// Skipped gives the reason for each Unknown path.
	Skipped map[string]tree.Reason
}

// folder is what the last scan saw of one folder.
type folder struct {
	items []item // by name
	// listed is the folder's own stamp when items was complete, or zero.
	listed stamp
	// rules identifies the ignore rules behind the items' verdicts.
	rules pack.Hash
	// hash names the last stored listing, which is out of date if stale is set.
	hash  pack.Hash
	stale bool
	// weight is what lies below.
	weight weight
}

type item struct {
	name    string
	hash    pack.Hash // of the content last read
	size    int64
	read    stamp // when hash was true, or zero
	folder  *folder
	mode    uint16
	kind    tree.Kind
	skip    tree.Reason
	verdict verdict
}

func (f *folder) find(name string) *item {
	i, found := slices.BinarySearchFunc(f.items, name, func(it item, name string) int { return strings.Compare(it.name, name) })
	if !found {
		return nil
	}
	return &f.items[i]
}

// run is one scan.
type run struct {
	*Scanner
	Request
	ctx       context.Context
	objects   *pack.Writer
	started   time.Time
	allStored bool // nothing that an earlier scan stored has been pruned or lost

	walkers
	mu      sync.Mutex
	unread  []unreadFile
	counted int
}

// Scan stores the workspace through objects, and commits them.
func (s *Scanner) Scan(ctx context.Context, objects *pack.Writer, request Request) (Result, error) {
	s.Load()
	root, err := disk.OpenRoot(s.Dir)
	if err != nil {
		return Result{}, fmt.Errorf("open the workspace %s: %w", s.Dir, err)
	}
	defer root.Close()
	r := &run{Scanner: s, Request: request, ctx: ctx, objects: objects, started: time.Now()}
	_ = objects.Check(s.root.hash) // One small read finds a pack that is ruined whole.
	r.allStored, s.stored = objects.KeptAllSince(s.stored), record.Position{}
	result := Result{Started: r.started, Skipped: map[string]tree.Reason{}}
	repository, inRepository := gitrepo.Find(s.Dir)
	if inRepository {
		result.Head = repository.Head()
	}
	if err := r.walkAll(root, s.rootScope(repository, inRepository)); err != nil {
		return Result{}, fmt.Errorf("list the workspace %s: %w", s.Dir, err)
	}
	s.root.fit(s.Limits)
	if err := r.readAll(root); err != nil {
		return Result{}, err
	}
	result.Finished = time.Now()
	if err := r.store(s.root, "", &result); err != nil {
		return Result{}, err
	}
	if err := objects.Commit(); err != nil {
		return Result{}, err
	}
	result.Tree, s.stored = s.root.hash, objects.Position()
	if r.Progress != nil {
		r.Progress(max(result.Files, r.counted))
	}
	return result, nil
}

// count reports progress now and then.
func (r *run) count(files int) {
	const step = 256
	if r.Progress == nil || files == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.counted
	if r.counted += files; r.counted/step != before/step {
		r.Progress(r.counted)
	}
}

// Distrust makes the next scan read a path again, whatever its times say.
func (s *Scanner) Distrust(path string) {
	f := s.root
	for name := range strings.SplitSeq(path, "/") {
		if f == nil {
			return
		}
		f.listed = stamp{}
		it := f.find(name)
		if it == nil {
			return
		}
		it.read, f = stamp{}, it.folder
	}
}
