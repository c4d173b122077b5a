package api_test

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh/dshtest"
)

// These tests run the real program, built with the race detector, or the one that
// ROLLBACK_BIN names. They run twice: in front of the real DSH, and of the
// stand-in for its newer protocol.
var (
	binary     string
	dshOptions dshtest.Options
	sharedDSH  *dshtest.DSH
)

func TestMain(m *testing.M) {
	if err := runOnBothHosts(m); err != nil {
		log.Fatal(err)
	}
}

func runOnBothHosts(m *testing.M) error {
	dir, err := os.MkdirTemp("", "dsh-rollback-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if binary = os.Getenv("ROLLBACK_BIN"); binary == "" {
		binary = filepath.Join(dir, "dsh-rollback.exe")
		if output, err := exec.Command("go", "build", "-race", "-o", binary, "dsh-rollback/cmd/dsh-rollback").CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
	}
	for _, dshOptions = range []dshtest.Options{{}, {StandIn: "0.1.5"}} {
		if sharedDSH, err = dshtest.Start(dshOptions); err != nil {
			return err
		}
		status, faults := m.Run(), sharedDSH.Faults()
		sharedDSH.Close()
		if status != 0 || faults != "" {
			return fmt.Errorf("failed against %s\n%s", cmp.Or(dshOptions.StandIn, "the real DSH"), faults)
		}
	}
	return nil
}

type object = map[string]any

// stack is a proxy, a tap between it and DSH, and a workspace with one session.
type stack struct {
	t        *testing.T
	dsh      *dshtest.DSH
	tap      *tap
	stateDir string
	dir      string
	session  string

	url   string
	proxy *exec.Cmd
	log   *bytes.Buffer
}

func newStack(t *testing.T) *stack {
	t.Helper()
	return newStackOn(t, sharedDSH)
}

func newStackOn(t *testing.T, d *dshtest.DSH) *stack {
	t.Helper()
	s := &stack{t: t, dsh: d, tap: newTap(t, d), stateDir: t.TempDir(), dir: t.TempDir()}
	s.session = s.newSession()
	s.start()
	t.Cleanup(s.kill)
	return s
}

func (s *stack) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *stack) newSession() string {
	s.t.Helper()
	id, err := s.dsh.NewSession(s.dir)
	s.must(err)
	return id
}

func (s *stack) start() {
	s.t.Helper()
	upstream := s.tap.URL + "/?" + s.dsh.URL.RawQuery
	s.proxy = exec.Command(binary, "--upstream", upstream, "--listen", "127.0.0.1:0", "--no-open", "--state-dir", s.stateDir, "--dsh-home", s.dsh.Home)
	s.log = &bytes.Buffer{}
	s.proxy.Stderr = s.log
	stdout, err := s.proxy.StdoutPipe()
	s.must(err)
	s.must(s.proxy.Start())
	line, err := bufio.NewReader(stdout).ReadString('\n')
	s.must(err)
	address, err := url.Parse(strings.TrimSpace(strings.TrimPrefix(line, "dsh-rollback: ")))
	s.must(err)
	s.url = "http://" + address.Host
}

func (s *stack) kill() {
	if s.proxy.ProcessState != nil {
		return
	}
	_ = s.proxy.Process.Kill()
	_ = s.proxy.Wait()
	if strings.Contains(s.log.String(), "DATA RACE") || strings.Contains(s.log.String(), "panic") {
		s.t.Error("the proxy reported a fault")
	}
	if s.t.Failed() {
		s.t.Log(s.log)
	}
}

func (s *stack) restart() {
	s.t.Helper()
	s.kill()
	s.start()
}

// tryPost may be called from any goroutine.
func (s *stack) tryPost(path string, body []byte) (int, gjson.Result, error) {
	request, err := http.NewRequest(http.MethodPost, s.url+path, bytes.NewReader(body))
	if err != nil {
		return 0, gjson.Result{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Cookie", s.dsh.Cookie())
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, gjson.Result{}, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	return response.StatusCode, gjson.ParseBytes(reply), err
}

func (s *stack) post(path string, body []byte) gjson.Result {
	s.t.Helper()
	status, reply, err := s.tryPost(path, body)
	s.must(err)
	if status != http.StatusOK {
		s.t.Fatalf("POST %s: status %d: %s", path, status, reply.Raw)
	}
	return reply
}

func encode(value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}

func rpcBody(method string, params object) []byte {
	return encode(object{"method": method, "params": params})
}

func (s *stack) rpc(method string, params object) gjson.Result {
	s.t.Helper()
	return s.post("/rollback/rpc", rpcBody(method, params))
}

func (s *stack) plugin(request object) gjson.Result {
	s.t.Helper()
	return s.post("/api/conversation-rollback", encode(request))
}

func (s *stack) ok(reply gjson.Result) gjson.Result {
	s.t.Helper()
	if !reply.Get("ok").Bool() {
		s.t.Fatalf("refused: %s", reply.Raw)
	}
	return reply
}

func (s *stack) refused(reply gjson.Result, code string) {
	s.t.Helper()
	if reply.Get("ok").Bool() || reply.Get("code").Str != code || reply.Get("message").Str == "" {
		s.t.Fatalf("want %s, got %s", code, reply.Raw)
	}
}

// follow continues in the session that a rewind names.
func (s *stack) follow(reply gjson.Result) gjson.Result {
	s.t.Helper()
	s.session = s.ok(reply).Get("sessionId").Str
	return reply
}

// here adds the current session to params.
func (s *stack) here(params object) object {
	params["sessionId"] = s.session
	return params
}

// confirmed adds the id of their preview to params.
func (s *stack) confirmed(params object) object {
	s.t.Helper()
	params["planId"] = s.ok(s.rpc("preview", params)).Get("planId").Str
	return params
}

func (s *stack) send(request object) {
	s.t.Helper()
	if reply := s.post(s.dsh.Request("session.prompt", request)); !reply.Get("result.ok").Bool() {
		s.t.Fatalf("prompt refused: %s", reply.Raw)
	}
}

// turns runs each prompt through the proxy, and waits for its checkpoints.
func (s *stack) turns(prompts ...string) {
	s.t.Helper()
	for _, prompt := range prompts {
		s.send(dshtest.PromptArgs(s.session, prompt))
		s.idle()
	}
}

func (s *stack) idle() {
	s.t.Helper()
	s.must(s.dsh.WaitIdle(s.session))
	s.eventually("the checkpoints to be taken", func() bool {
		return !s.timeline().Get(`turns.#(checkpoint=="pending")`).Exists()
	})
}

func (s *stack) timeline() gjson.Result {
	s.t.Helper()
	return s.ok(s.rpc("timeline", s.here(object{})))
}

func (s *stack) eventually(what string, done func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.t.Fatalf("waited a minute for %s", what)
		}
	}
}

func (s *stack) equal(what string, got, want any) {
	s.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		s.t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func (s *stack) wantPrompts(want ...string) {
	s.t.Helper()
	s.equal("prompts in the timeline", s.timeline().Get("turns.#.prompts.0.text").Array(), want)
}

func (s *stack) wantModelSaw(want ...string) {
	s.t.Helper()
	s.equal("prompts sent to the model", s.dsh.Model.LastRequest(s.session).Prompts, want)
}

// visible returns the sessions of the workspace that are not archived.
func (s *stack) visible() (ids []string) {
	s.t.Helper()
	rows, err := s.dsh.Sessions()
	s.must(err)
	for _, row := range rows {
		if row.Dir == s.dir && !row.Archived && !row.Subagent {
			ids = append(ids, row.ID)
		}
	}
	return ids
}

func (s *stack) row() dshtest.Row {
	s.t.Helper()
	rows, err := s.dsh.Sessions()
	s.must(err)
	for _, row := range rows {
		if row.ID == s.session {
			return row
		}
	}
	s.t.Fatalf("DSH does not list %s", s.session)
	return dshtest.Row{}
}

func (s *stack) write(name, content string) {
	s.t.Helper()
	s.must(os.WriteFile(filepath.Join(s.dir, name), []byte(content), 0o644))
}

// files describes the workspace as "name=content" pairs.
func (s *stack) files() string {
	s.t.Helper()
	var pairs []string
	s.must(filepath.WalkDir(s.dir, func(path string, entry os.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		pairs = append(pairs, filepath.ToSlash(path[len(s.dir)+1:])+"="+strings.TrimSpace(string(content)))
		return err
	}))
	return strings.Join(pairs, " ")
}

func (s *stack) wantFiles(want string) {
	s.t.Helper()
	s.equal("files", s.files(), want)
}

// wantPlan compares a preview with "path:action:origin" triples.
func (s *stack) wantPlan(preview gjson.Result, want string) {
	s.t.Helper()
	var rows []string
	for _, file := range s.ok(preview).Get("files").Array() {
		rows = append(rows, file.Get("path").Str+":"+file.Get("action").Str+":"+file.Get("origin").Str)
	}
	s.equal("plan", strings.Join(rows, " "), want)
}
