package api

import (
	"context"
	"encoding/json"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/rewind"
	"dsh-rollback/proxy/settings"
)

func (a *API) rpc(ctx context.Context, body []byte) (fields, error) {
	var call struct {
		Method string          `json:"method"`
		Params json.RawMessage `json:"params"`
	}
	var p params
	if err := decode(body, &call); err != nil {
		return nil, err
	}
	if call.Params != nil {
		if err := decode(call.Params, &p); err != nil {
			return nil, err
		}
	}
	switch call.Method {
	case "timeline":
		return a.timeline(ctx, p)
	case "preview":
		return a.preview(ctx, p)
	case "changes":
		return a.changes(ctx, p)
	case "diff":
		return a.diff(ctx, p)
	case "stats":
		return a.stats(ctx, p)
	case "withdraw":
		return a.run(ctx, p, rewind.Withdraw)
	case "switch":
		return a.run(ctx, p, rewind.Switch)
	case "undo":
		return a.run(ctx, p, rewind.Undo)
	case "config.get":
		return a.config(ctx, p, settings.ReadWorkspace)
	case "config.update":
		if p.Patch.GitAutoCommit == nil {
			return nil, invalid("patch.gitAutoCommit must be true or false")
		}
		defer a.Hub.settingsChanged()
		return a.config(ctx, p, func(dir string) (settings.Workspace, error) {
			return settings.UpdateWorkspace(dir, *p.Patch.GitAutoCommit)
		})
	default:
		return nil, invalid("method %.64q is unknown", call.Method)
	}
}

func (a *API) run(ctx context.Context, p params, kind rewind.Kind) (fields, error) {
	request, err := p.request(kind)
	if err != nil {
		return nil, err
	}
	result, err := a.Rewind.Run(ctx, request)
	if err != nil {
		return nil, err
	}
	reply := fields{"sessionId": result.SessionID, "undoId": result.UndoID, "restored": result.Restored}
	if kind == rewind.Edit || kind == rewind.Rollback {
		reply["removed"], reply["kept"] = result.Removed, result.Kept
	}
	if result.SourceKept {
		reply["sourceKept"] = true
	}
	if kind == rewind.Edit {
		reply["turn"] = request.Turn
	}
	if kind == rewind.Withdraw || result.Draft.Text != "" || result.Draft.Images != nil {
		reply["draft"], reply["images"] = result.Draft.Text, append([]dsh.Image{}, result.Draft.Images...)
	}
	return reply, nil
}

func (a *API) config(ctx context.Context, p params, access func(dir string) (settings.Workspace, error)) (fields, error) {
	if err := p.needSession(); err != nil {
		return nil, err
	}
	dir, err := a.Rewind.Folder(ctx, p.SessionID)
	if err != nil {
		return nil, err
	}
	config, err := access(dir)
	if err != nil {
		return nil, err
	}
	return fields{"gitAutoCommit": config.GitAutoCommit}, nil
}
