package checkpoint

import (
	"cmp"
	"errors"

	"dsh-rollback/proxy/checkpoint/disk"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/tree"
)

// history follows each path through the intervals to undo and the gaps between
// them, to find its target and its origin.
type history struct {
	trees     *tree.Reader
	disk      *disk.Cursor
	snapshots map[ID]Snapshot // "" is the present
	fates     map[string]*fate
	// unknown holds the paths whose changes cannot be undone, for being out of scope.
	unknown map[string]tree.Reason
	// vanished means that an interval removed something out of scope, or moved it.
	vanished bool
}

type fate struct {
	origin Origin
	target Entry
	source pack.Hash // the snapshot that target is from
	left   Entry     // as the last undone interval left it
}

func (h *history) eachChange(from, to ID, visit func(tree.Change)) error {
	changes, err := h.trees.Compare(h.snapshots[from].tree, h.snapshots[to].tree)
	for _, change := range changes {
		visit(change)
	}
	return err
}

func (h *history) trace(request PlanRequest) error {
	for i, interval := range request.Undo {
		if err := h.traceInterval(interval); err != nil {
			return err
		}
		var next ID
		if i+1 < len(request.Undo) {
			next = request.Undo[i+1].From
		}
		if err := h.eachChange(interval.To, next, h.changedInGap); err != nil {
			return err
		}
	}
	for _, interval := range request.Contested {
		if err := h.eachChange(interval.From, interval.To, h.contest); err != nil {
			return err
		}
	}
	return h.aimOutsiders(request)
}

func (h *history) traceInterval(interval Interval) error {
	source := h.snapshots[interval.From].tree
	var failures error
	err := h.eachChange(interval.From, interval.To, func(change tree.Change) {
		if h.changedInside(change, source); change.New.Reason == tree.Ignored {
			failures = errors.Join(failures, h.findHiddenDeletions(change, source))
		}
	})
	return errors.Join(err, failures)
}

func (h *history) changedInside(change tree.Change, source pack.Hash) {
	f := h.fates[change.Path]
	switch {
	case !change.IsKnown():
		h.unknown[change.Path] = cmp.Or(change.New.Reason, change.Old.Reason)
		h.vanished = h.vanished || change.New.Kind == tree.Absent
	case f == nil || f.origin == OriginOutside:
		h.fates[change.Path] = &fate{OriginTurn, change.Old, source, change.New}
	default:
		if !f.left.Same(change.Old) {
			f.origin = OriginBoth // It changed while it was out of scope.
		}
		f.left = change.New
	}
}

func (h *history) changedInGap(change tree.Change) {
	if h.fates[change.Path] == nil && change.IsKnown() {
		h.fates[change.Path] = &fate{origin: OriginOutside}
	}
	h.contest(change)
}

func (h *history) contest(change tree.Change) {
	if f := h.fates[change.Path]; f != nil && f.origin == OriginTurn && change.IsKnown() {
		f.origin = OriginBoth
	}
}

// aimOutsiders gives the paths that no interval changed their state at the start.
func (h *history) aimOutsiders(request PlanRequest) (err error) {
	for _, path := range h.sortedPaths() {
		if f := h.fates[path]; f.origin == OriginOutside {
			f.source = h.snapshots[request.Undo[0].From].tree
			if f.target, err = h.trees.Find(f.source, path); err != nil {
				return err
			}
		}
	}
	return nil
}
