package rewind

import (
	"slices"
	"time"

	"dsh-rollback/proxy/timeline"
)

// Versions lists the ways that a conversation has gone on from one point. A
// version's id is the key of its first turn, or empty if it has none yet.
type Versions struct {
	IDs     []string `json:"ids"` // oldest first
	Current int      `json:"current"`
}

// leaving returns the operations that left a version as it now is, oldest first.
// There are several if the user has come back to it and only looked.
func (h history) leaving(version string) history {
	var left history
	for _, op := range h {
		if len(op.Dropped) == 0 || op.Dropped[0] != version {
			continue
		}
		if len(left) > 0 && left[0].sourceLastTurn() != op.sourceLastTurn() {
			left = nil
		}
		left = append(left, op)
	}
	return left
}

// versions returns the Versions at each position of a timeline that has more
// than one. Position len(current.Turns) is the turn that would come next.
func (h history) versions(current timeline.Timeline) map[int]*Versions {
	type version struct {
		id    string
		start time.Time
	}
	byParent := map[string][]version{}
	for _, op := range h {
		if len(op.Dropped) > 0 {
			byParent[op.Parent] = append(byParent[op.Parent], version{op.Dropped[0], op.DroppedAt})
		}
	}

	found := map[int]*Versions{}
	parent := ""
	for position := range len(current.Turns) + 1 {
		shown := version{start: time.Now()}
		if position < len(current.Turns) {
			shown = version{current.Turns[position].Key, current.Turns[position].Start}
		}
		if others := byParent[parent]; others != nil && (position == 0 || parent != "") {
			all := append(slices.Clone(others), shown)
			slices.SortStableFunc(all, func(a, b version) int { return a.start.Compare(b.start) })
			var ids []string
			for _, v := range all {
				if !slices.Contains(ids, v.id) {
					ids = append(ids, v.id)
				}
			}
			if len(ids) > 1 {
				found[position] = &Versions{IDs: ids, Current: slices.Index(ids, shown.id)}
			}
		}
		parent = shown.id
	}
	return found
}
