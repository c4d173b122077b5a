package base

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

const (
	// defaultModelSection is the section of DSH's settings that selecting a model overwrites.
	defaultModelSection = "agent-default-model"
	// Later versions save the default after they have replied. One that fails to never does.
	saveTimeout = 2 * time.Second
	savePoll    = 10 * time.Millisecond
)

// selectModel selects a session's model, and then puts back the default that DSH overwrites with it.
func (h *Host) selectModel(ctx context.Context, sessionID string, model dsh.Model) error {
	h.selecting.Lock()
	defer h.selecting.Unlock()
	before, err := h.defaultModel(ctx)
	if err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx) // Giving up halfway would leave the default changed.
	request := wire.Object{"sessionId": sessionID, "provider": model.Provider, "model": model.Model}
	reply, err := h.dialect.Call(ctx, "session.selectModel", wire.With(request, "reasoningEffort", model.ReasoningEffort))
	if err != nil || !before.Exists() || wire.ReadModel(before.Get("user")) == wire.ReadModel(reply.Get("selected")) {
		return err
	}
	if err := h.restoreDefaultModel(ctx, before); err != nil {
		return fmt.Errorf("put back the default model: %w", err)
	}
	return nil
}

// defaultModel returns the settings section, or nothing if DSH cannot write it.
func (h *Host) defaultModel(ctx context.Context) (gjson.Result, error) {
	settings, err := h.dialect.Call(ctx, "settings.describe", wire.Object{})
	if err != nil || !settings.Get("writable").Bool() {
		return gjson.Result{}, err
	}
	return settings.Get(`namespaces.#(ns=="` + defaultModelSection + `")`), nil
}

func (h *Host) restoreDefaultModel(ctx context.Context, before gjson.Result) error {
	chosen := before.Get("user").Raw
	for deadline := time.Now().Add(saveTimeout); time.Now().Before(deadline); time.Sleep(savePoll) {
		now, err := h.defaultModel(ctx)
		if err != nil {
			return err
		}
		if now.Get("user").Raw != chosen {
			request := wire.Object{"ns": defaultModelSection, "section": json.RawMessage(cmp.Or(chosen, "{}"))}
			_, err := h.dialect.Call(ctx, "settings.replace", request)
			return err
		}
	}
	return nil
}
