package gitrefs

import (
	"context"
	"errors"
	"slices"
	"strings"

	"dsh-rollback/proxy/checkpoint"
)

// maxRecentSpans is how far back a turn looks for a commit to build on.
const maxRecentSpans = 20

type publishedTurn struct {
	checkpoint.Span
	commit string
}

// recentTurns lists, newest first, those of the latest spans that have a commit.
func recentTurns(workspace *checkpoint.Workspace) (turns []publishedTurn, err error) {
	spans, err := workspace.Spans()
	if err != nil || len(spans) == 0 {
		return nil, err
	}
	spans = spans[max(len(spans)-maxRecentSpans, 0):]
	commits, err := List(workspace, spans[0].Started)
	for _, span := range slices.Backward(spans) {
		if commit := commits[RefName(workspace, span)]; commit != "" {
			turns = append(turns, publishedTurn{span, commit})
		}
	}
	return turns, err
}

// A landmark is an earlier commit of ours, which mirrors a snapshot.
type landmark struct {
	commit string
	// start is where its turn began. The commit descends from the HEAD of then.
	start checkpoint.Snapshot
	// changed lists the paths that have changed since the mirrored snapshot.
	changed []string
}

// nearestLandmark picks, among the recent turns, the start or end that is most
// like a snapshot. After a rewind that is where the files went back to, and so
// the dropped turns stay out of the new line's log.
func (b *builder) nearestLandmark(ctx context.Context, to checkpoint.Snapshot) (nearest landmark, err error) {
	// Once the files are this much further off, older turns are not worth comparing.
	const hopeless = 1000
	for _, turn := range b.recent {
		for i, mirrored := range []checkpoint.ID{turn.After, turn.Before} {
			candidate, err := b.landmark(ctx, turn.commit+strings.Repeat("^", i), turn.Before, mirrored, to.ID)
			if errors.Is(err, checkpoint.ErrMissing) {
				continue
			}
			if err != nil {
				return nearest, err
			}
			if nearest.commit == "" || len(candidate.changed) < len(nearest.changed) {
				nearest = candidate
			}
			if len(nearest.changed) == 0 || len(candidate.changed) > len(nearest.changed)+hopeless {
				return nearest, nil
			}
		}
	}
	return nearest, nil
}

func (b *builder) landmark(ctx context.Context, commit string, start, mirrored, to checkpoint.ID) (landmark, error) {
	snapshot, err := b.workspace.Snapshot(start)
	if err != nil {
		return landmark{}, err
	}
	changes, err := b.workspace.Changes(ctx, mirrored, to)
	return landmark{commit, snapshot, b.pathsOf(changes)}, err
}
