package proxy

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dsh-rollback/inject"
)

// isPluginEvents reports whether resp is the event stream of DSH's hot reload.
func isPluginEvents(r *http.Request, resp *http.Response) bool {
	return r.URL.Path == "/plugins/events" && r.Method == http.MethodGet &&
		strings.HasPrefix(resp.Header.Get("Content-Type"), "text/event-stream")
}

// rewritePluginEvents keeps the client in the graphs that DSH announces, since
// from 0.1.6 on the page unloads what they omit, and adds a DevClient's rebuilds.
func (rl *relay) rewritePluginEvents(ctx context.Context, resp *http.Response) {
	upstream := resp.Body
	// A pipe keeps each write whole, so frames from the two writers do not mix.
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { reader.CloseWithError(ctx.Err()) })
	go func() { writer.CloseWithError(rl.copyFrames(writer, upstream)) }()
	if dev, ok := rl.client.(*DevClient); ok {
		go announceRebuilds(ctx, writer, dev.current.Load())
	}
	resp.Body = readCloser{reader, upstream}
	resp.Header.Del("Content-Length")
}

func (rl *relay) copyFrames(w io.Writer, stream io.Reader) error {
	lines := bufio.NewReader(stream)
	var frame []byte
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return err
		}
		frame = append(frame, rl.rewriteGraphLine(line)...)
		if len(bytes.TrimSpace(line)) == 0 {
			if _, err := w.Write(frame); err != nil {
				return err
			}
			frame = nil
		}
	}
}

func (rl *relay) rewriteGraphLine(line []byte) []byte {
	data, isData := bytes.CutPrefix(line, []byte("data:"))
	if !isData || gjson.GetBytes(data, "type").Str != "graph" {
		return line
	}
	graph, err := rl.client.Graph([]byte(gjson.GetBytes(data, "graph").Raw))
	if err == nil {
		data, err = sjson.SetRawBytes(bytes.TrimSpace(data), "graph", graph)
	}
	if err != nil {
		rl.log.Warn("passing DSH's plugin graph on as it is", "reason", err)
		return line
	}
	return fmt.Appendf(nil, "data: %s\n", data)
}

func announceRebuilds(ctx context.Context, w io.Writer, build *devBuild) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-build.replaced:
			build = build.next
			fmt.Fprintf(w, `data: {"type":"rebuilt","id":%q,"rev":%q}`+"\n\n", inject.EntryID, build.Rev())
		}
	}
}
