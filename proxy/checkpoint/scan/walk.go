package scan

import (
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/gitrepo"
	"dsh-rollback/proxy/checkpoint/tree"
)

// TempPrefix starts the names of a restore's temporary files.
const TempPrefix = ".dsh-rollback-tmp-"

// walkers is the state of a scan's first pass, which lists and stats.
type walkers struct {
	idle    chan struct{} // one token for each goroutine that may start
	running sync.WaitGroup
	seen    atomic.Int64
	// On stampedDevice, an unchanged folder need not be listed again.
	stampsListings bool
	stampedDevice  uint32
	reserved       map[string][]string // names by folder
}

// visit is one folder being walked. One goroutine has it to itself.
type visit struct {
	*folder
	dir   *disk.Dir
	path  string
	scope scope
}

func (r *run) walkAll(root *disk.Dir, sc scope) error {
	info, err := root.Stat(".")
	if err != nil {
		return err
	}
	r.idle = make(chan struct{}, disk.Workers())
	r.stampsListings, r.stampedDevice = root.StampsListings(), info.Device
	r.reserved = map[string][]string{}
	for _, path := range r.Reserved {
		folder, name := tree.Split(foldPath(path))
		r.reserved[folder] = append(r.reserved[folder], name)
	}
	top := visit{r.root, root, "", sc}
	if err := r.list(top, info); err != nil {
		return err
	}
	r.walk(top)
	r.running.Wait()
	return r.ctx.Err()
}

func foldPath(path string) string {
	if disk.FoldsCase {
		return strings.ToLower(path)
	}
	return path
}

// list brings a folder's names up to date, keeping what is known of each.
func (r *run) list(v visit, info disk.Info) error {
	if r.stampsListings && info.Device == r.stampedDevice && v.listed.matches(info) {
		return nil
	}
	names, err := v.dir.List()
	if err != nil {
		return err
	}
	slices.Sort(names)
	names = slices.Compact(names) // A name that is replaced meanwhile can be listed twice.
	v.listed = settledStamp(info, r.started)
	if slices.EqualFunc(names, v.items, func(name string, it item) bool { return name == it.name }) {
		return nil
	}
	items := make([]item, len(names))
	for i, name := range names {
		if known := v.find(name); known != nil {
			items[i] = *known
		} else {
			items[i].name = name
		}
	}
	v.items, v.stale = items, true
	return nil
}

func (r *run) walk(v visit) {
	r.seen.Add(int64(len(v.items)))
	v.scope = r.scopeInside(v)
	id := v.scope.verdictsID()
	reserved := r.reserved[foldPath(v.path)]
	var unread []unreadFile
	unchanged := 0
	for i := range v.items {
		it := &v.items[i]
		if id != v.rules {
			it.verdict = undecided
		}
		before := it.entry()
		info, ignored := r.examine(v, it, reserved)
		switch {
		case it.skip != 0:
		case it.kind == tree.Folder:
			it.skip = r.enter(v, it, info, ignored)
		case it.read.matches(info) && it.size == info.Size && (r.allStored || tree.IsStored(r.objects.Reader, it.entry())):
			unchanged++
		default:
			unread = append(unread, unreadFile{it, v.path, it.size, settledStamp(info, r.started)})
			it.read, it.size, v.stale = stamp{}, info.Size, true
		}
		v.stale = v.stale || it.entry() != before
	}
	v.rules = id
	r.count(unchanged)
	if len(unread) > 0 {
		r.mu.Lock()
		r.unread = append(r.unread, unread...)
		r.mu.Unlock()
	}
}

// examine stats an item and decides whether it is in scope.
func (r *run) examine(v visit, it *item, reserved []string) (info disk.Info, ignored bool) {
	info, err := v.dir.Stat(it.name)
	switch {
	case disk.IsGone(err):
		// It may be back by now, as when an editor saves: never take it for absent.
		v.listed, info = stamp{}, disk.Info{Kind: tree.Unknown}
	case err != nil:
		info = disk.Info{Kind: tree.Unknown}
	}
	if info.Kind != it.kind {
		*it = item{name: it.name, kind: info.Kind}
	}
	it.mode, it.skip = info.Mode, 0
	if tree.IsGit(it.name) || strings.HasPrefix(it.name, TempPrefix) || len(reserved) > 0 && slices.Contains(reserved, foldPath(it.name)) {
		it.skip = tree.Reserved
		return info, false
	}
	switch ignored = v.scope.ignores(it); {
	case ignored && !v.scope.tracks(it.name) && !covers(r.Include, tree.Join(v.path, it.name)):
		it.skip = tree.Ignored
	case err != nil:
		it.skip = tree.Unreadable
	case it.kind == tree.Unknown:
		it.skip = tree.Special
	case it.kind == tree.File && info.Size > r.Limits.FileSize:
		it.skip = tree.TooLarge
	}
	return info, ignored
}

// enter walks a subfolder, in another goroutine if one is free. It returns the
// reason if it cannot.
func (r *run) enter(parent visit, it *item, info disk.Info, ignored bool) tree.Reason {
	// The walk goes well past the limit, to learn which folders to leave out.
	if r.seen.Load() > 2*r.Limits.Paths || r.ctx.Err() != nil {
		return tree.TooMany
	}
	dir, err := parent.dir.OpenDir(it.name)
	if err != nil {
		return tree.Unreadable
	}
	if it.folder == nil {
		it.folder = &folder{stale: true}
	}
	v := visit{it.folder, dir, tree.Join(parent.path, it.name), parent.scope.enter(it.name, ignored)}
	if err := r.list(v, info); err != nil {
		dir.Close()
		return tree.Unreadable
	}
	select {
	case r.idle <- struct{}{}:
		r.running.Go(func() {
			r.walk(v)
			dir.Close()
			<-r.idle
		})
	default:
		r.walk(v)
		dir.Close()
	}
	return 0
}

// scopeInside takes a folder's own .git and .gitignore into account.
func (r *run) scopeInside(v visit) scope {
	const maxIgnoreFile = 100 << 20 // as in git
	sc := v.scope
	if v.path != "" && v.find(".git") != nil {
		if nested, ok := gitrepo.At(filepath.Join(r.Dir, v.path)); ok {
			sc = r.repositoryScope(nested)
		}
	}
	if sc.ignored || v.find(".gitignore") == nil {
		return sc
	}
	file, info, err := v.dir.Open(".gitignore")
	if err != nil {
		return sc
	}
	defer func() { _ = file.Close() }()
	patterns := make([]byte, min(info.Size, maxIgnoreFile))
	n, _ := io.ReadFull(io.NewSectionReader(file, 0, info.Size), patterns)
	return sc.withRules(patterns[:n])
}
