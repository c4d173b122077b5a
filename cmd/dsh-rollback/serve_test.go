package main

import (
	"bufio"
	"bytes"
	"context"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"dsh-rollback/inject"
	"dsh-rollback/proxy/dsh/dshtest"
	"dsh-rollback/proxy/dsh/launch"
)

// isolateServe keeps a test away from the user's DSH, its home and its port.
func isolateServe(t *testing.T) (home string) {
	t.Helper()
	home = t.TempDir()
	t.Setenv("DSH_HOME", home)
	t.Setenv("DSH_WEB_URL", "")
	notDSH := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(notDSH.Close)
	usual := defaultUpstream
	t.Cleanup(func() { defaultUpstream = usual })
	defaultUpstream = notDSH.URL
	return home
}

// startServe runs the root command until it has printed its URL or failed.
func startServe(t *testing.T, args ...string) (address string, stop func() error) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	stdout, writer := io.Pipe()
	cmd := newRootCommand()
	cmd.SetArgs(append([]string{"--listen", "127.0.0.1:0", "--no-open"}, args...))
	cmd.SetOut(writer)
	cmd.SetErr(io.Discard)
	ended := make(chan error, 1)
	go func() {
		ended <- cmd.ExecuteContext(ctx)
		_ = writer.Close()
	}()
	stop = sync.OnceValue(func() error {
		cancel()
		return <-ended
	})
	t.Cleanup(func() { _ = stop() })
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	return strings.TrimPrefix(strings.TrimSpace(line), "dsh-rollback: "), stop
}

func pageAt(t *testing.T, address string) string {
	t.Helper()
	resp, err := http.Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	page, _ := io.ReadAll(resp.Body)
	return string(page)
}

func serveText(t *testing.T, text string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }))
	t.Cleanup(server.Close)
	return server.URL
}

func TestUpstreamIsTheFlagThenTheVariableThenTheUsualPort(t *testing.T) {
	running := dshtest.New(t, dshtest.Options{})
	isolateServe(t)
	defaultUpstream = running.Origin()
	expect := func(want string, args ...string) {
		t.Helper()
		address, stop := startServe(t, args...)
		if page := pageAt(t, address); !strings.Contains(page, want) {
			t.Errorf("want %q in %.200q", want, page)
		}
		if err := stop(); err != nil {
			t.Error(err)
		}
	}
	expect(inject.ScriptPath)
	t.Setenv("DSH_WEB_URL", serveText(t, "from the variable"))
	expect("from the variable")
	expect("from the flag", "--upstream", strings.TrimPrefix(serveText(t, "from the flag"), "http://"))
	if !launch.Answers(t.Context(), running.URL) {
		t.Error("a DSH that the proxy did not start was stopped")
	}
}

func TestStartsAndStopsDSH(t *testing.T) {
	isolateServe(t)
	model := dshtest.StartModel(nil)
	defer model.Close()
	for _, variable := range model.Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	t.Setenv("PATH", filepath.Dir(dshtest.Command())+string(os.PathListSeparator)+os.Getenv("PATH"))
	vacated := httptest.NewServer(nil)
	vacated.Close()
	dshURL, _ := url.Parse(vacated.URL)
	home := filepath.Join(t.TempDir(), "我的 home")

	address, stop := startServe(t, "--dsh-home", home, "--", "--port", dshURL.Port())
	if address == "" {
		t.Fatal(stop())
	}
	if !strings.Contains(pageAt(t, address), inject.ScriptPath) || !launch.Answers(t.Context(), dshURL) {
		t.Error("DSH is not running on the port given after --")
	}
	if err := stop(); err != nil || launch.Answers(t.Context(), dshURL) {
		t.Errorf("DSH was not stopped cleanly: %v", err)
	}
	if entries, _ := os.ReadDir(home); len(entries) < 2 {
		t.Errorf("DSH did not use --dsh-home, which holds %v", entries)
	}
	if info, err := os.Stat(filepath.Join(home, "rollback")); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the state folder is not private: %v, %v", info, err)
	}
}

func TestOpensTheBrowserAtAnAddressThatSignsIn(t *testing.T) {
	isolateServe(t)
	opened := make(chan string, 2)
	usual := openBrowser
	t.Cleanup(func() { openBrowser = usual })
	openBrowser = func(address string) error {
		opened <- address
		return nil
	}
	upstream := serveText(t, "") + "/?token=a-b_c"
	_, stop := startServe(t, "--upstream", upstream)
	if err := stop(); err != nil {
		t.Fatal(err)
	}
	address, _ := startServe(t, "--upstream", upstream, "--no-open=false")
	if got := <-opened; got != address || !strings.HasSuffix(address, "/?token=a-b_c") {
		t.Errorf("printed %s, opened %s", address, got)
	}
}

func TestPrintedAddressSignsInToADSHWithALogin(t *testing.T) {
	d := dshtest.New(t, dshtest.Options{StandIn: "0.1.5"})
	isolateServe(t)
	address, _ := startServe(t, "--upstream", d.URL.String())
	jar, _ := cookiejar.New(nil)
	resp, err := (&http.Client{Jar: jar}).Get(address)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	origin, _, _ := strings.Cut(address, "?")
	if page, _ := io.ReadAll(resp.Body); !bytes.Contains(page, []byte(inject.ScriptPath)) || resp.Request.URL.String() != origin {
		t.Errorf("ended at %s with %.200q", resp.Request.URL, page)
	}
	if page := pageAt(t, origin); strings.Contains(page, "__DSH_BOOT__") {
		t.Error("a caller without a cookie got the page")
	}
}

func TestServeNamesTheCauseOfBadInput(t *testing.T) {
	home := isolateServe(t)
	t.Setenv("PATH", home)
	taken := strings.TrimPrefix(serveText(t, ""), "http://")
	vacated := httptest.NewServer(nil)
	vacated.Close()
	file := filepath.Join(home, "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for cause, args := range map[string][]string{
		"no dsh on PATH":          nil,
		"not a loopback address":  {"--listen", "0.0.0.0:0"},
		"running already":         {"--listen", taken},
		"--upstream is not a URL": {"--upstream", "ftp://127.0.0.1/?token=SECRET"},
		"proxy's own address":     {"--listen", vacated.Listener.Addr().String(), "--upstream", vacated.URL},
		"--state-dir":             {"--state-dir", file},
		"not the assets folder":   {"--dev-client", home},
		`unknown command "web"`:   {"web"},
		"unknown flag: --port":    {"--port", "1"},
		`unknown flag: --\x1b[2J`: {"--\x1b[2J"},
	} {
		address, stop := startServe(t, args...)
		if err := stop(); address != "" || err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%v: got %q, %v; want %q", args, address, err, cause)
		}
	}
}

// This needs a process of its own, because Go reads HTTP_PROXY only once.
func TestHTTPProxyVariableIsIgnored(t *testing.T) {
	if os.Getenv("HTTP_PROXY_UNDER_TEST") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "HTTP_PROXY_UNDER_TEST=1", "NO_PROXY=", "no_proxy=", "HTTP_PROXY="+serveText(t, "diverted"))
		if output, err := child.CombinedOutput(); err != nil || !bytes.Contains(output, []byte("--- PASS")) {
			t.Fatalf("%v\n%s", err, output)
		}
		return
	}
	isolateServe(t)
	// Go exempts "localhost" and loopback addresses, but not this spelling.
	upstream := strings.Replace(serveText(t, "direct"), "127.0.0.1", "LOCALHOST", 1)
	address, _ := startServe(t, "--upstream", upstream)
	if usual, ours := pageAt(t, upstream), pageAt(t, address); usual != "diverted" || ours != "direct" {
		t.Errorf("a usual client got %q, the proxy %q", usual, ours)
	}
}

func TestUpstreamAsPeopleTypeIt(t *testing.T) {
	for typed, want := range map[string]string{
		" localhost:4000\r\n":            "http://localhost:4000",
		"HTTP://[::1]:4000/?token=a-b_c": "http://[::1]:4000/?token=a-b_c",
		"4000":                           "",
		":4000":                          "",
		"127.0.0.1:400000":               "",
		"127.0.0.1：4000":                 "",
		"dsh web: http://127.0.0.1:4000": "",
	} {
		address, _, err := (&globalOptions{upstreamFlag: typed}).upstream()
		if (err != nil) != (want == "") || err == nil && address.String() != want {
			t.Errorf("%q: got %v, %v; want %q", typed, address, err, want)
		}
	}
}

func TestFoldersFollowDSHsRules(t *testing.T) {
	user := t.TempDir()
	t.Setenv("HOME", user)
	t.Setenv("USERPROFILE", user)
	for _, c := range []struct {
		variable string
		options  globalOptions
		want     string
	}{
		{" ", globalOptions{}, ".dsh/rollback"},
		{"~/a", globalOptions{}, "a/rollback"},
		{"~/a ", globalOptions{}, "a /rollback"},
		{"~/a", globalOptions{dshHomeFlag: "~"}, "rollback"},
		{"~/a", globalOptions{stateDirFlag: "~/b"}, "b"},
	} {
		t.Setenv("DSH_HOME", c.variable)
		if got, err := c.options.stateDir(); err != nil || got != filepath.Join(user, c.want) {
			t.Errorf("%+v: got %s, %v", c, got, err)
		}
	}
}
