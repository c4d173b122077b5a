package api

import (
	"context"

	"dsh-rollback/proxy/checkpoint"
)

// Counting lines means reading both versions, so a long list gets its counts a screenful at a time.
const (
	filesWithCounts = 100
	maxStatsPaths   = 500
)

type fileJSON struct {
	Path     string            `json:"path"`
	Action   checkpoint.Action `json:"action"`
	Origin   checkpoint.Origin `json:"origin,omitempty"`
	Selected *bool             `json:"selected,omitempty"`
	Added    *int              `json:"added,omitempty"`
	Removed  *int              `json:"removed,omitempty"`
	Summary  string            `json:"summary,omitempty"`
}

// fileList is changes, and the rows of a reply that describe them.
type fileList struct {
	workspace *checkpoint.Workspace
	changes   []checkpoint.Change
	rows      []fileJSON
}

func newFileList(workspace *checkpoint.Workspace, changes []checkpoint.Change) fileList {
	rows := make([]fileJSON, len(changes))
	for i, change := range changes {
		rows[i] = fileJSON{Path: change.Path, Action: change.Action}
	}
	return fileList{workspace: workspace, changes: changes, rows: rows}
}

func (l fileList) countLines(ctx context.Context, limit int) error {
	if len(l.changes) == 0 {
		return nil // A plan that leaves files alone has no workspace.
	}
	return l.workspace.DiffEach(ctx, l.changes[:min(limit, len(l.changes))], func(i int, diff checkpoint.Diff, err error) error {
		if l.rows[i].Summary = diff.Summary; diff.Summary == "" {
			l.rows[i].Added, l.rows[i].Removed = &diff.Added, &diff.Removed
		}
		return err
	})
}

// changeSet returns the changes of the plan or the turn that p names.
func (a *API) changeSet(ctx context.Context, p params) (*checkpoint.Workspace, []checkpoint.Change, error) {
	if p.PlanID != "" {
		plan, err := a.Rewind.Plan(p.PlanID)
		if err != nil {
			return nil, nil, err
		}
		return plan.Workspace, plan.Changes(), nil
	}
	if err := p.needTurn(); err != nil {
		return nil, nil, err
	}
	return a.Rewind.Changes(ctx, p.SessionID, *p.Turn)
}

// pick is changeSet narrowed to some paths.
func (a *API) pick(ctx context.Context, p params, paths []string) (fileList, error) {
	workspace, changes, err := a.changeSet(ctx, p)
	if err != nil {
		return fileList{}, err
	}
	positions := make(map[string]int, len(changes))
	for i, change := range changes {
		positions[change.Path] = i
	}
	picked := make([]checkpoint.Change, len(paths))
	for i, path := range paths {
		position, changed := positions[path]
		if !changed {
			return fileList{}, invalid("path %.256q is not among the changes", path)
		}
		picked[i] = changes[position]
	}
	return newFileList(workspace, picked), nil
}

func (a *API) changes(ctx context.Context, p params) (fields, error) {
	workspace, changes, err := a.changeSet(ctx, p)
	if err != nil {
		return nil, err
	}
	return newFileList(workspace, changes).reply(ctx, filesWithCounts)
}

func (a *API) stats(ctx context.Context, p params) (fields, error) {
	if len(p.Paths) > maxStatsPaths {
		return nil, invalid("paths has more than %d entries", maxStatsPaths)
	}
	files, err := a.pick(ctx, p, p.Paths)
	if err != nil {
		return nil, err
	}
	return files.reply(ctx, maxStatsPaths)
}

func (l fileList) reply(ctx context.Context, counted int) (fields, error) {
	if err := l.countLines(ctx, counted); err != nil {
		return nil, err
	}
	return fields{"files": l.rows}, nil
}

func (a *API) diff(ctx context.Context, p params) (fields, error) {
	files, err := a.pick(ctx, p, []string{p.Path})
	if err != nil {
		return nil, err
	}
	diff, err := files.workspace.Diff(ctx, files.changes[0])
	if err != nil {
		return nil, err
	}
	reply := fields{
		"added": diff.Added, "removed": diff.Removed, "truncated": diff.Truncated,
		"hunks": append([]checkpoint.Hunk{}, diff.Hunks...),
	}
	if diff.Summary != "" {
		reply["summary"] = diff.Summary
	}
	return reply, nil
}
