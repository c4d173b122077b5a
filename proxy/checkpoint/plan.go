package checkpoint

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/scan"
	"dsh-rollback/proxy/checkpoint/tree"
)

// Interval is the time between two snapshots. To == "" means now.
type Interval struct{ From, To ID }

// PlanRequest says what to take back.
type PlanRequest struct {
	// Undo holds the intervals to undo, in time order.
	Undo []Interval
	// Contested holds the intervals in which someone else was at work too.
	Contested []Interval
}

// Origin says who changed a path.
type Origin string

// The origins.
const (
	// OriginTurn is a path that only the undone intervals changed.
	OriginTurn Origin = "turn"
	// OriginBoth is a path that something else changed too, later or at the same time.
	OriginBoth Origin = "both"
	// OriginOutside is a path that changed only between the undone intervals or after
	// them, or a file that they only moved here from out of scope.
	OriginOutside Origin = "outside"
)

// PlannedFile is a change from the present to the target.
type PlannedFile struct {
	Change
	Origin Origin
}

// Skipped is a path that is out of scope, and left alone.
type Skipped struct {
	Path string `json:"path"`
	// Reason is ignored, too-large, too-many, special or unreadable.
	Reason string `json:"reason"`
}

// Plan is what a restore would do.
type Plan struct {
	Current   ID
	Files     []PlannedFile // by path
	HeadMoved bool
	// Skipped starts with the paths that the undone intervals touched, and ends
	// with those that are merely ignored.
	Skipped []Skipped
	// AtOnce is set by a caller that restores with no pause. Current then serves
	// as the rescue copy, which saves a second walk of the workspace.
	AtOnce bool

	workspace *Workspace
	include   []string
	// folders are those that come or go with the files in them, by raw path.
	folders map[string]Entry
}

// Plan captures the present and works out how to undo some intervals. It changes
// nothing in the workspace.
func (w *Workspace) Plan(ctx context.Context, request PlanRequest) (*Plan, error) {
	defer w.use()()
	snapshots, restores, err := w.resolve(request)
	if err != nil {
		return nil, err
	}
	plan := &Plan{workspace: w}
	if plan.include, err = w.pathsOf(ctx, restores); err != nil {
		return nil, err
	}
	hidden, err := plan.draw(ctx, request, snapshots)
	if err == nil && len(hidden) > 0 {
		plan.include = slices.Sorted(slices.Values(append(plan.include, hidden...)))
		_, err = plan.draw(ctx, request, snapshots)
	}
	if err != nil {
		return nil, err
	}
	return plan, nil
}

// draw captures the present and fills in the plan. It returns the ignored paths
// that a second drawing should include.
func (p *Plan) draw(ctx context.Context, request PlanRequest, snapshots map[ID]Snapshot) (hidden []string, err error) {
	w := p.workspace
	var present scan.Result
	err = w.write(ctx, func() (err error) {
		if snapshots[""], present, err = w.capture(ctx, scan.Request{Include: p.include}); err != nil {
			return err
		}
		return w.ledger.append(snapshots[""].encode())
	})
	if err != nil {
		return nil, err
	}
	start := snapshots[""]
	if len(request.Undo) > 0 {
		start = snapshots[request.Undo[0].From]
	}
	p.Current, p.HeadMoved = snapshots[""].ID, start.Head != present.Head
	root, err := disk.OpenRoot(w.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	h := &history{disk: disk.NewCursor(root), snapshots: snapshots, fates: map[string]*fate{}, unknown: map[string]tree.Reason{}}
	defer h.disk.Close()
	err = w.read(ctx, func(trees *tree.Reader) (err error) {
		h.trees = trees
		if err = h.trace(request); err == nil {
			p.Files, p.folders, err = h.plan(start.started)
		}
		return err
	})
	p.Skipped = listSkipped(h.unknown, present.Skipped)
	return h.hiddenTargets(), err
}

// PlanSnapshot plans to return the whole workspace to a snapshot.
func (w *Workspace) PlanSnapshot(ctx context.Context, id ID) (*Plan, error) {
	return w.Plan(ctx, PlanRequest{Undo: []Interval{{From: id}}})
}

// resolve looks up a request's snapshots, and the restores that it undoes.
func (w *Workspace) resolve(request PlanRequest) (snapshots map[ID]Snapshot, restores []Span, err error) {
	snapshots = map[ID]Snapshot{}
	err = w.ledger.view(func() (err error) {
		for _, interval := range slices.Concat(request.Undo, request.Contested) {
			if snapshots[interval.From], err = w.ledger.snapshot(interval.From); err != nil {
				return err
			}
			if interval.To == "" {
				continue
			}
			if snapshots[interval.To], err = w.ledger.snapshot(interval.To); err != nil {
				return err
			}
		}
		starts := map[ID]bool{}
		for _, interval := range request.Undo {
			starts[interval.From] = true
		}
		for _, span := range w.ledger.spans {
			if span.Kind == KindRestore && starts[span.Before] && span.After != "" {
				restores = append(restores, span)
			}
		}
		return nil
	})
	return snapshots, restores, err
}

// pathsOf lists what restores changed. A restore may bring back a .gitignore that
// hides those very paths; to undo it they must be captured all the same.
func (w *Workspace) pathsOf(ctx context.Context, restores []Span) ([]string, error) {
	var paths []string
	for _, span := range restores {
		changes, err := w.Changes(ctx, span.Before, span.After)
		if err != nil {
			return nil, err
		}
		for _, change := range changes {
			paths = append(paths, change.RawPath)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

func listSkipped(touched, present map[string]tree.Reason) []Skipped {
	maps.Copy(present, touched)
	rank := func(path string) int {
		if touched[path] != 0 {
			return 0
		}
		if present[path] != tree.Ignored {
			return 1
		}
		return 2
	}
	var ranks [3][]Skipped
	for path, reason := range present {
		// A repository's history cannot be rewound, which matters if a turn made or deleted one.
		if _, name := tree.Split(path); reason != tree.Reserved || touched[path] != 0 && tree.IsGit(name) {
			ranks[rank(path)] = append(ranks[rank(path)], Skipped{textPath(path), reason.String()})
		}
	}
	for _, skipped := range ranks {
		slices.SortFunc(skipped, func(a, b Skipped) int { return cmp.Compare(a.Path, b.Path) })
	}
	return slices.Concat(ranks[:]...)
}
