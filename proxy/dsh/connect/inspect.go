package connect

import (
	"context"
	"errors"
	"slices"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// nobody is the id of no session, workspace or setting. DSH refuses a call that
// names it, which shows that the call exists and changes nothing.
const nobody = "dsh-rollback-doctor"

// Inspection is what can be found out about a DSH without changing anything in it.
type Inspection struct {
	Protocol string // with the versions that speak it
	HasLogin bool
	// LoginErr is set if DSH does not let us in. The fields below are then empty.
	LoginErr error
	Page     string
	PageErr  error
	Calls    []CallCheck
}

// CallCheck says whether DSH has something that a feature needs.
type CallCheck struct {
	Name    string
	Feature string
	Err     error
}

// Inspect tries each call that the hosts depend on. It fails if there is no DSH to ask.
func (h *Host) Inspect(ctx context.Context) (Inspection, error) {
	protocol, err := h.detect(ctx)
	if err != nil {
		return Inspection{}, err
	}
	host := h.hosts[protocol]
	inspection := Inspection{Protocol: "apiproxy (DSH up to 0.1.1)", LoginErr: host.Admit(ctx)}
	if protocol == wire.Remote {
		inspection.Protocol, inspection.HasLogin = "Remote (DSH 0.1.2 and later)", true
	}
	if inspection.LoginErr == nil {
		inspection.Page, inspection.PageErr = host.Index(ctx)
		inspection.Calls = checkCalls(ctx, host)
	}
	return inspection, nil
}

func checkCalls(ctx context.Context, host protocolHost) []CallCheck {
	call := func(method string, request wire.Object) error { return errorOf(host.Call(ctx, method, request)) }
	const all, rewinds, model = "every feature", "conversation rewinds", "rewinding past a change of model"
	return []CallCheck{
		{"list sessions", all, errorOf(host.Sessions(ctx))},
		{"read history", all, understood(errorOf(host.History(ctx, nobody, -1)))},
		{"watch events", "checkpoints", tryWatch(ctx, host)},
		{"list workspaces", rewinds, errorOf(host.Sidebar(ctx))},
		{"read a session's setup", rewinds, understood(errorOf(host.Setup(ctx, nobody)))},
		{"fork", rewinds, understood(errorOf(host.Fork(ctx, nobody, 0)))},
		{"create", "rewinding the first turn", understood(errorOf(host.Create(ctx, dsh.NewSession{WorkspaceID: nobody})))},
		{"remove from the queue", rewinds, understood(call("session.updateQueue",
			wire.Object{"sessionId": nobody, "itemId": nobody, "action": wire.Object{"kind": "remove"}}))},
		{"rename", "rewinding past a change of title", understood(call("session.rename", wire.Object{"sessionId": nobody, "title": nobody}))},
		{"select a model", model, understood(call("session.selectModel", wire.Object{"sessionId": nobody, "provider": nobody, "model": nobody}))},
		{"read settings", model, call("settings.describe", wire.Object{})},
		{"write settings", model, understood(call("settings.replace", wire.Object{"ns": nobody, "section": wire.Object{}}))},
		{"run a command", "rewinding past a change of permission or plan mode", understood(wire.RunCommand(ctx, host.Call, nobody, "/permission"))},
		{"move in the sidebar", "keeping the sidebar's order", understood(host.Place(ctx, nobody, nobody, nobody))},
		{"archive", "rewinding in place", understood(host.Archive(ctx, nobody))},
		{"prompt", "edit", understood(host.Prompt(ctx, nobody, dsh.Prompt{Text: nobody}))},
		{"read an image", "editing a prompt with images", understood(errorOf(host.Image(ctx, nobody, dsh.Attachment(
			`{"attachmentId":"`+nobody+`","mediaType":"image/png","bytes":1,"width":1,"height":1}`))))},
	}
}

func errorOf[T any](_ T, err error) error { return err }

// understood clears a refusal of what the call names, and keeps one of the call itself or of its shape.
func understood(err error) error {
	_, refused := errors.AsType[*wire.RefusalError](err)
	malformed := slices.ContainsFunc([]string{"bad-request", "arguments-invalid", "input-invalid", "signature-invalid", "internal"},
		func(code string) bool { return wire.Refused(err, code) })
	if refused && !malformed && !errors.Is(err, dsh.ErrUnsupported) {
		return nil
	}
	return err
}

// onConnect is an observer that ends the watch as soon as it has begun.
type onConnect func()

func (f onConnect) Connected()            { f() }
func (onConnect) Event(string, dsh.Event) {}

func tryWatch(ctx context.Context, host dsh.Host) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if err := host.Watch(ctx, onConnect(stop)); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}
