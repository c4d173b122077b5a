// Package dshtest runs a real DSH with a throw-away home and a scripted model,
// for the tests, the demo and the benchmarks.
package dshtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/apiproxy"
	"dsh-rollback/proxy/dsh/internal/wire"
	"dsh-rollback/proxy/dsh/launch"
	"dsh-rollback/proxy/dsh/remote"
)

// The models that DSH offers. Both take images.
const (
	Provider     = "deepseek-official"
	DefaultModel = "deepseek-v4-flash"
	OtherModel   = "deepseek-v4-pro"
)

// StandIns are the releases of the Remote protocol that testdata/dsh-remote/standin imitates.
var StandIns = []string{"0.1.2", "0.1.5", "0.1.7", "0.2"}

// settings dismisses the welcome dialog, and lets the models take images.
const settings = `ui-onboarding:
  welcomeNoticeVersion: "2026-08-13.1"
llm-deepseek:
  models:
    - {id: ` + DefaultModel + `, name: DeepSeek-V4-Flash, inputModalities: [text, image]}
    - {id: ` + OtherModel + `, name: DeepSeek-V4-Pro, inputModalities: [text, image]}
`

// Options say how to start DSH.
type Options struct {
	Script Script    // consulted before the directives in a prompt
	Stderr io.Writer // gets what DSH prints
	// StandIn names the release to imitate in place of the real DSH, which cannot be installed:
	// one of StandIns. The stand-in has no UI.
	StandIn string
}

// DSH is a running DSH and its model.
type DSH struct {
	// URL is the one that DSH printed, with the token if it has a login. Restart changes only the token.
	URL   *url.URL
	Home  string
	Model *Model

	options  Options
	process  *launch.Process
	client   *wire.Client
	protocol wire.Protocol
	cookie   string
	host     dsh.Host
}

// Start starts the dsh that DSH_BIN names, else the one pinned in testdata/dsh-host. The caller must Close it.
func Start(options Options) (*DSH, error) {
	home, err := os.MkdirTemp("", "dsh-home-")
	if err != nil {
		return nil, err
	}
	d := &DSH{Home: home, Model: StartModel(options.Script), options: options}
	if err = os.WriteFile(filepath.Join(home, "settings.yaml"), []byte(settings), 0o600); err == nil {
		err = d.start("0")
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Faults lists the messages that the stand-in got or sent in breach of DSH's validators or protocol.
func (d *DSH) Faults() string {
	faults, _ := os.ReadFile(filepath.Join(d.Home, "faults.log"))
	return string(faults)
}

// New starts a DSH that lasts as long as the test, and fails the test on any Faults.
func New(tb testing.TB, options Options) *DSH {
	tb.Helper()
	d, err := Start(options)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() {
		if faults := d.Faults(); faults != "" {
			tb.Errorf("the stand-in for DSH found faults:\n%s", faults)
		}
		d.Close()
	})
	return d
}

// Command returns the path of the dsh program to test against.
func Command() string {
	return cmp.Or(os.Getenv("DSH_BIN"), testdata("dsh-host", "node_modules", ".bin", "dsh"))
}

func testdata(elements ...string) string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(source), "..", "..", "..", "testdata", filepath.Join(elements...))
}

// Env returns the environment that points a DSH at this model, with its telemetry off.
func (m *Model) Env() []string {
	return []string{"DSH_TELEMETRY_DISABLED=1", "DEEPSEEK_API_KEY=scripted", "DEEPSEEK_BASE_URL=" + m.URL + "/v1"}
}

func (d *DSH) start(port string) error {
	ctx := context.Background()
	options := launch.Options{
		Command: Command(), Args: []string{"--port", port},
		Home: d.Home, Dir: d.Home, Env: d.Model.Env(), Stderr: d.options.Stderr,
	}
	if d.options.StandIn != "" {
		options.Command = testdata("dsh-remote", "standin", "dsh.js")
		options.Env = append(options.Env, "STANDIN_RELEASE="+d.options.StandIn)
	}
	started, err := launch.Start(ctx, options)
	if err != nil {
		return fmt.Errorf("%w\n`make test` installs DSH and a Node that suits it", err)
	}
	d.process, d.URL = started, started.URL
	d.client = wire.NewClient(d.URL)
	d.cookie = ""
	var signInErr error
	if token := d.URL.Query().Get("token"); token != "" {
		d.cookie, signInErr = d.client.SignIn(ctx, token)
	}
	d.protocol, err = d.client.Detect(ctx)
	d.host = remote.New(d.client, d.URL.Query().Get("token"))
	if d.protocol == wire.APIProxy {
		host := apiproxy.New(d.client)
		d.host = host
		go func() { _ = host.KeepRoster(ctx) }() // It ends with DSH, and keeps WaitIdle fast among many sessions.
	}
	return errors.Join(signInErr, err)
}

// Origin returns DSH's address without a token.
func (d *DSH) Origin() string { return d.URL.Scheme + "://" + d.URL.Host }

// Cookie returns the Cookie header of a signed-in browser. It is empty where DSH has no login.
func (d *DSH) Cookie() string { return d.cookie }

// Stop ends DSH in good order.
func (d *DSH) Stop() { d.process.Stop() }

// Kill ends DSH as a crash would.
func (d *DSH) Kill() { d.process.Kill() }

// Restart stops DSH if it runs, and starts it on the same home and port.
func (d *DSH) Restart() error {
	d.Stop()
	return d.start(d.URL.Port())
}

// RestartAs is Restart as one of StandIns or, for "", as the real DSH. The two do not share their sessions.
func (d *DSH) RestartAs(standIn string) error {
	d.options.StandIn = standIn
	return d.Restart()
}

// Close stops DSH and the model, and removes the home.
func (d *DSH) Close() {
	if d.process != nil {
		d.Stop()
	}
	d.Model.Close()
	_ = os.RemoveAll(d.Home)
}
