package proxy

import (
	"bufio"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"dsh-rollback/inject"
)

func TestGraphFramesKeepTheClient(t *testing.T) {
	others := []string{": connected", `data: {"type":"rebuilt","id":"shell"}`, `data: {"type":"graph","graph":"new shape"}`}
	e := startEdge(t, func(w http.ResponseWriter, _ *http.Request) {
		send(w, "text/event-stream", strings.Join(others, "\n\n")+"\n\n"+`data: {"type":"graph","graph":`+graph+"}\n\n")
	})
	body := e.get("/plugins/events").body
	frame, ok := strings.CutPrefix(body, strings.Join(others, "\n\n")+"\n\ndata: ")
	if ids := gjson.Get(frame, "graph.entries.#.id").Raw; !ok || ids != `["shell","conversation-rollback"]` || !strings.HasSuffix(frame, "}\n\n") {
		t.Errorf("got %q", body)
	}
}

func TestDevClientReloadsOpenPages(t *testing.T) {
	dir := t.TempDir()
	save := func(name, content string) {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	save("go.mod", "module assets\n")
	save("assets.go", "package assets\n\n//go:"+"generate cp client/lib/main.js bundle/client.js\n")
	save("bundle/client.js", "stale()")
	save("client/lib/main.js", "first()")
	logs := &logBuffer{}
	dev, err := WatchClient(t.Context(), dir, slog.New(slog.NewTextHandler(logs, nil)))
	must(t, err)

	finishFrame := make(chan bool)
	e := startEdge(t, func(w http.ResponseWriter, r *http.Request) {
		send(w, "text/event-stream", "data: one ")
		flush(w)
		select {
		case <-finishFrame:
			send(w, "text/event-stream", "frame\n\n")
		case <-r.Context().Done():
		}
	}, func(config *Config) { config.Client = dev })
	stream := e.open(http.MethodGet, "/plugins/events", nil)
	defer stream.Body.Close()
	lines := bufio.NewScanner(stream.Body)
	nextFrame := func() string {
		lines.Scan()
		defer lines.Scan()
		return lines.Text()
	}

	save("client/lib/main.js", "broken(")
	eventually(t, "the error", func() bool { return strings.Contains(logs.String(), "keeping the last client") })
	if script := e.get(inject.ScriptPath).body; !strings.Contains(script, "first()") {
		t.Errorf("after a syntax error: %s", script)
	}

	save("client/lib/main.js", "second()")
	frame, script := nextFrame(), e.get(inject.ScriptPath).body
	if want := `data: {"type":"rebuilt","id":"conversation-rollback","rev":"` + dev.Rev() + `"}`; frame != want || !strings.Contains(script, "second()") {
		t.Errorf("got %s and the script %s", frame, script)
	}
	close(finishFrame)
	if frame := nextFrame(); frame != "data: one frame" {
		t.Errorf("DSH's own frame became %q", frame)
	}
}
