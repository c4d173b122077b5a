package base

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

const (
	// customPermission is DSH's one name for every combination of sandbox and approval that is no preset.
	customPermission = "custom"
	// defaultModelSection is the section of settings.yaml that selecting a model overwrites.
	defaultModelSection = "agent-default-model"
)

// Setup implements dsh.Host.
func (h *Host) Setup(ctx context.Context, sessionID string) (dsh.Setup, error) {
	state, err := h.dialect.State(ctx, sessionID)
	if err != nil {
		return dsh.Setup{}, err
	}
	setup := wire.ReadSetup(state.Projections)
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
	have, err := h.Setup(ctx, sessionID)
	if err != nil {
		return err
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
		return h.dialect.Command(ctx, sessionID, "/plan")
	default:
		return h.dialect.Command(ctx, sessionID, "/plan off")
	}
}

func (h *Host) setPermission(ctx context.Context, sessionID, permission string) error {
	if permission == "" || strings.HasPrefix(permission, customPermission+" (") {
		return errors.New("DSH can only switch to a preset, so choose one for the session first")
	}
	if err := h.dialect.Command(ctx, sessionID, "/permission "+permission); err != nil {
		return err
	}
	now, err := h.Setup(ctx, sessionID)
	if err == nil && now.Permission != permission {
		err = fmt.Errorf("it has %q", now.Permission)
	}
	return err
}

// selectModel selects a session's model, and then puts back the default that DSH overwrites with it.
func (h *Host) selectModel(ctx context.Context, sessionID string, model dsh.Model) error {
	h.selecting.Lock()
	defer h.selecting.Unlock()
	settings, err := h.dialect.Call(ctx, "settings.describe", wire.Object{})
	if err != nil {
		return err
	}
	section := settings.Get(`namespaces.#(ns=="` + defaultModelSection + `")`)

	ctx = context.WithoutCancel(ctx) // Giving up between the two calls would leave the default changed.
	request := wire.Object{"sessionId": sessionID, "provider": model.Provider, "model": model.Model}
	reply, err := h.dialect.Call(ctx, "session.selectModel", wire.With(request, "reasoningEffort", model.ReasoningEffort))
	if err != nil {
		return err
	}
	saved := section.Get("user")
	if !section.Exists() || !settings.Get("writable").Bool() || wire.ReadModel(saved) == wire.ReadModel(reply.Get("selected")) {
		return nil
	}
	request = wire.Object{"ns": defaultModelSection, "section": json.RawMessage(cmp.Or(saved.Raw, "{}"))}
	if _, err := h.dialect.Call(ctx, "settings.replace", request); err != nil {
		return fmt.Errorf("put back the default model: %w", err)
	}
	return nil
}
