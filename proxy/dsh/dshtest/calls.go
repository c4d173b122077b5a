package dshtest

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

const (
	waitTimeout  = time.Minute
	pollInterval = 5 * time.Millisecond
)

// Pixel is the smallest image that a prompt can carry.
var Pixel = dsh.Image{
	MediaType: "image/png", Name: "pixel.png",
	Data: "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==",
}

// Call makes a call, named as in "session.rename", in whichever protocol DSH speaks.
func (d *DSH) Call(method string, request map[string]any) (gjson.Result, error) {
	return d.call(context.Background(), method, request)
}

func (d *DSH) call(ctx context.Context, method string, request wire.Object) (gjson.Result, error) {
	endpoint, payload := d.protocol.Address(method, request)
	return d.client.Call(ctx, d.cookie, endpoint, payload)
}

// Request returns the path and body with which a browser would make a call.
func (d *DSH) Request(method string, request map[string]any) (path string, body []byte) {
	endpoint, payload := d.protocol.Address(method, request)
	body, err := wire.Envelope(endpoint, payload)
	if err != nil {
		panic(err)
	}
	return "/api/" + endpoint, body
}

// NewSession adds the folder as a workspace, unless it is one, and creates a session in it.
func (d *DSH) NewSession(dir string) (sessionID string, err error) {
	created, err := d.Call("workspace.create", wire.Object{"path": dir})
	if err != nil {
		return "", err
	}
	return wire.Created(d.Call("session.create", wire.Object{"workspaceId": created.Get("workspace.workspaceId").Str}))
}

// PromptArgs returns the request of "session.prompt".
func PromptArgs(sessionID, text string, images ...dsh.Image) map[string]any {
	return wire.PromptRequest(sessionID, dsh.Prompt{Text: text, Images: images})
}

// Send queues a prompt and returns at once.
func (d *DSH) Send(sessionID, text string, images ...dsh.Image) error {
	_, err := d.Call("session.prompt", PromptArgs(sessionID, text, images...))
	return err
}

// Steer sends a message into the running turn.
func (d *DSH) Steer(sessionID, text string) error {
	request := PromptArgs(sessionID, text)
	request["mode"] = "steer"
	_, err := d.Call("session.prompt", request)
	return err
}

// Turn sends a prompt and waits for its turn to end.
func (d *DSH) Turn(sessionID, text string, images ...dsh.Image) error {
	if err := d.Send(sessionID, text, images...); err != nil {
		return err
	}
	return d.WaitIdle(sessionID)
}

// Slash runs a slash command, such as "/permission read-only".
func (d *DSH) Slash(sessionID, line string) error {
	return wire.RunCommand(context.Background(), d.call, sessionID, line)
}

// WaitIdle waits until the session has run all that it has accepted.
func (d *DSH) WaitIdle(sessionID string) error {
	return poll("session "+sessionID+" to be idle", func() (bool, error) {
		running, err := d.host.Running(context.Background())
		return !slices.Contains(running, sessionID), err
	})
}

// WaitAsked waits until the model has been asked about a prompt, as it has when a hold begins.
func (m *Model) WaitAsked(prompt string) error {
	return poll("the model to get "+prompt, func() (bool, error) {
		return slices.ContainsFunc(m.Requests(), func(r Request) bool { return r.Prompt() == prompt }), nil
	})
}

func poll(what string, done func() (bool, error)) error {
	for deadline := time.Now().Add(waitTimeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		if ok, err := done(); ok || err != nil {
			return err
		}
	}
	return fmt.Errorf("waited %s for %s", waitTimeout, what)
}

// Row is a session as DSH lists it.
type Row struct {
	ID         string `json:"sessionId"`
	ParentID   string `json:"parentId"`
	Dir        string `json:"dir"`
	Title      string `json:"title"`
	Permission string `json:"permission"`
	Running    bool   `json:"running"`
	Subagent   bool   `json:"subagent"`
	Archived   bool   `json:"archived"`
}

// Sessions lists all sessions, the one last prompted first.
func (d *DSH) Sessions() ([]Row, error) {
	sidebar, err := d.host.Sidebar(context.Background())
	if err != nil {
		return nil, err
	}
	list, err := d.Call("session.list", wire.Object{})
	rows := []Row{}
	items := list.Get("items").Array()
	for i, session := range wire.Sessions(list) {
		setup := wire.ReadSetup(items[i].Get("projections.values"))
		rows = append(rows, Row{
			ID: session.ID, ParentID: session.ParentID, Dir: session.Dir, Title: setup.Title, Permission: setup.Permission,
			Running: session.Running, Subagent: session.Subagent, Archived: slices.Contains(sidebar.Archived, session.ID),
		})
	}
	return rows, err
}
