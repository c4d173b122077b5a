package base

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// customPermission is DSH's one name for every combination of sandbox and approval that is no preset.
const customPermission = "custom"

// Setup implements dsh.Host.
func (h *Host) Setup(ctx context.Context, sessionID string) (dsh.Setup, error) {
	state, err := h.dialect.State(ctx, sessionID)
	if err != nil {
		return dsh.Setup{}, err
	}
	return h.setupIn(ctx, sessionID, state)
}

func (h *Host) setupIn(ctx context.Context, sessionID string, state State) (setup dsh.Setup, err error) {
	setup = wire.ReadSetup(state.Projections)
	setup.Model = state.Model
	for _, message := range state.Inbox {
		if message.Human {
			setup.Queued++
		}
	}
	if setup.Permission == customPermission {
		setup.Permission, err = h.spellOutPermission(ctx, sessionID)
	}
	return setup, err
}

// spellOutPermission names a custom permission by its parts, so that two different ones never compare equal.
func (h *Host) spellOutPermission(ctx context.Context, sessionID string) (string, error) {
	var sandbox, approval string
	err := h.Backward(ctx, sessionID, Page{First: End, HasMore: true}, -1, func(entry gjson.Result) bool {
		switch entry.Get("type").Str {
		case "sandbox/mode":
			sandbox = cmp.Or(sandbox, entry.Get("data.mode").Str)
		case "approval/policy":
			approval = cmp.Or(approval, entry.Get("data.policy").Str)
		}
		return sandbox == "" || approval == ""
	})
	return fmt.Sprintf("%s (sandbox %s, approval %s)", customPermission, sandbox, approval), err
}

// Apply implements dsh.Host. It changes only what differs, because each command leaves a row in the chat.
func (h *Host) Apply(ctx context.Context, sessionID string, want dsh.Setup) error {
	state, err := h.dialect.State(ctx, sessionID)
	if err != nil {
		return err
	}
	have, err := h.setupIn(ctx, sessionID, state)
	if err != nil {
		return err
	}
	// A fork shows a switch that was pending at its cut, but never makes it. So the mode is always asked for.
	if state.Projections.Get("plan.pending").Bool() {
		have.PlanMode = !want.PlanMode
	}
	var changes errgroup.Group
	if want.Title != "" && want.Title != have.Title {
		changes.Go(func() error {
			_, err := h.dialect.Call(ctx, "session.rename", wire.Object{"sessionId": sessionID, "title": want.Title})
			return err
		})
	}
	if want.Model != (dsh.Model{}) && want.Model != have.Model {
		changes.Go(func() error { return h.selectModel(ctx, sessionID, want.Model) })
	}
	changes.Go(func() error { return h.setModes(ctx, sessionID, have, want) })
	return changes.Wait()
}

func (h *Host) setModes(ctx context.Context, sessionID string, have, want dsh.Setup) error {
	if want.Permission != have.Permission {
		if err := h.setPermission(ctx, sessionID, want.Permission); err != nil {
			return fmt.Errorf("give the session the permission %q: %w", want.Permission, err)
		}
	}
	switch {
	case want.PlanMode == have.PlanMode:
		return nil
	case want.PlanMode:
		return wire.RunCommand(ctx, h.dialect.Call, sessionID, "/plan")
	default:
		return wire.RunCommand(ctx, h.dialect.Call, sessionID, "/plan off")
	}
}

func (h *Host) setPermission(ctx context.Context, sessionID, permission string) error {
	if permission == "" || strings.HasPrefix(permission, customPermission+" (") {
		return errors.New("DSH can only switch to a preset, so choose one for the session first")
	}
	if err := wire.RunCommand(ctx, h.dialect.Call, sessionID, "/permission "+permission); err != nil {
		return err
	}
	now, err := h.Setup(ctx, sessionID)
	if err == nil && now.Permission != permission {
		err = fmt.Errorf("it has %q", now.Permission)
	}
	return err
}
