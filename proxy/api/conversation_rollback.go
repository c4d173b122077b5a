package api

import (
	"context"
	"errors"

	"dsh-rollback/proxy/rewind"
	"dsh-rollback/proxy/settings"
)

// conversationRollback speaks the protocol of the conversation-rollback plugin.
func (a *API) conversationRollback(ctx context.Context, body []byte) (fields, error) {
	var p params
	if err := decode(body, &p); err != nil {
		return nil, err
	}
	switch operation, _ := p.Operation.(string); operation {
	case "edit":
		return a.run(ctx, p, rewind.Edit)
	case "settings.get":
		return outlineReply(a.Outline.Get())
	case "settings.update":
		if p.Patch.Outline == nil {
			return nil, invalid("patch.outline must be true or false")
		}
		defer a.Hub.settingsChanged()
		return outlineReply(a.Outline.Update(ctx, *p.Patch.Outline, p.ExpectedRevision))
	default:
		return a.run(ctx, p, rewind.Rollback)
	}
}

func outlineReply(state settings.OutlineState, err error) (fields, error) {
	if err != nil && !errors.Is(err, settings.ErrConflict) {
		return nil, err
	}
	return fields{"outline": state.Outline, "revision": state.Revision}, err
}
