package api

import (
	"context"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/recorder"
	"dsh-rollback/proxy/rewind"
)

const maxSkippedListed = 200

func (a *API) preview(ctx context.Context, p params) (fields, error) {
	kind := rewind.Withdraw
	if p.UndoID != "" {
		kind = rewind.Undo
	} else if p.Version != "" {
		kind = rewind.Switch
	}
	if p.Scope == "" {
		p.Scope = "both"
	}
	request, err := p.request(kind)
	if err != nil {
		return nil, err
	}
	plan, err := a.Rewind.Preview(ctx, request)
	if err != nil {
		return nil, err
	}

	files := newFileList(plan.Workspace, plan.Changes())
	for i, file := range plan.Files.Files {
		row := &files.rows[i]
		row.Origin, row.Selected = file.Origin, new(rewind.Selected(file))
		if file.Action == checkpoint.ActionModify {
			row.Action = "restore"
		}
	}
	if err := files.countLines(ctx, filesWithCounts); err != nil {
		return nil, err
	}
	turns := []fields{}
	for _, turn := range plan.Dropped {
		turns = append(turns, fields{"turn": turn.Number, "text": turn.Excerpt()})
	}
	skipped := []fields{}
	for _, path := range plan.Files.Skipped[:min(len(plan.Files.Skipped), maxSkippedListed)] {
		skipped = append(skipped, fields{"path": path.Path, "reason": path.Reason})
	}
	quality := recorder.Exact
	if plan.Late {
		quality = recorder.Late
	}
	return fields{
		"planId": plan.ID, "turns": turns, "files": files.rows, "checkpoint": quality, "headMoved": plan.Files.HeadMoved,
		"skipped": skipped, "skippedCount": len(plan.Files.Skipped), "needsConfirmation": plan.Doubt() != "",
	}, nil
}
