package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"

	"github.com/coder/websocket"
	"golang.org/x/sync/errgroup"

	"dsh-rollback/cmd/internal/drive"
)

func init() {
	groups["relay"] = group{"pass-through, to a mock that answers at once", benchRelay}
}

const (
	rpcSize     = 200
	smallReply  = 1 << 10
	largeBody   = 1 << 20
	connections = 32
	burstEach   = 200 // requests on each connection in one round
)

// The mock's paths, for a reply with a Content-Length and one without.
const (
	sized   = "/api/sized"
	chunked = "/api/chunked"
)

var filler = bytes.Repeat([]byte("x"), largeBody)

// A route is one way to the mock.
type route struct {
	name   string
	url    string
	client *http.Client
}

func benchRelay(ctx context.Context, b *bench) error {
	mock := httptest.NewServer(mockUpstream())
	defer mock.Close()
	binary, err := b.binary(ctx)
	if err != nil {
		return err
	}
	ours, err := drive.Start(drive.ProxyCommand(binary, mock.URL, b.dir))
	if err != nil {
		return err
	}
	defer ours.Stop()
	httpUtil, err := startHTTPUtil(mock.URL, b.dir)
	if err != nil {
		return err
	}
	defer httpUtil.Stop()
	nginx, err := startNginx(mock.URL, b.dir)
	if err != nil {
		return err
	}
	defer nginx.Stop()

	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	defer client.CloseIdleConnections()
	return relayRows(ctx, []route{
		{"ours", ours.URL, client}, {"direct", mock.URL, client}, {"httputil", httpUtil.URL, client}, {"nginx", nginx.URL, client},
	})
}

func relayRows(ctx context.Context, routes []route) error {
	sockets := map[string]*websocket.Conn{}
	for _, r := range routes {
		socket, _, err := websocket.Dial(ctx, r.url+"/api/echo", nil) //nolint:bodyclose // Dial owns the body.
		if err != nil {
			return err
		}
		defer socket.CloseNow()
		sockets[r.name] = socket
	}
	over := func(work func(route) error) (subjects []subject) {
		for _, r := range routes {
			// An untimed run first, so that no route pays for, or gains from, the one before it.
			run := func() error { return work(r) }
			subjects = append(subjects, subject{name: r.name, prepare: run, work: run})
		}
		return subjects
	}

	for _, row := range []struct {
		name   string
		rounds int
		work   func(route) error
	}{
		{"small RPC", 5000, func(r route) error { return r.post(ctx, sized, rpcSize, smallReply) }},
		{"small RPC, chunked as DSH's are", 5000, func(r route) error { return r.post(ctx, chunked, rpcSize, smallReply) }},
		{"1 MiB reply", 500, func(r route) error { return r.post(ctx, sized, rpcSize, largeBody) }},
		{"1 MiB upload", 500, func(r route) error { return r.post(ctx, sized, largeBody, smallReply) }},
		{"WebSocket frame, there and back", 5000, func(r route) error { return echo(ctx, sockets[r.name]) }},
	} {
		figures, err := timeSubjects(row.rounds, over(row.work)...)
		if err != nil {
			return fmt.Errorf("%s: %w", row.name, err)
		}
		report(row.name, seconds, figures...)
		report("  added to direct", seconds, figure{"ours", figures[0].value - figures[1].value})
	}

	figures, err := timeSubjects(5, over(func(r route) error { return r.burst(ctx) })...)
	if err != nil {
		return err
	}
	for i := range figures {
		figures[i].value = connections * burstEach / figures[i].value
	}
	report(fmt.Sprintf("small RPCs on %d connections", connections), perSecond, figures...)
	return nil
}

func (r route) post(ctx context.Context, path string, send, receive int) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url+path+"?"+strconv.Itoa(receive), bytes.NewReader(filler[:send]))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Origin", r.url)
	resp, err := r.client.Do(request)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	n, err := io.Copy(io.Discard, resp.Body)
	if err == nil && n != int64(receive) {
		err = fmt.Errorf("%s with %d bytes, not %d", resp.Status, n, receive)
	}
	return err
}

func (r route) burst(ctx context.Context) error {
	var clients errgroup.Group
	for range connections {
		clients.Go(func() (err error) {
			for i := 0; i < burstEach && err == nil; i++ {
				err = r.post(ctx, sized, rpcSize, smallReply)
			}
			return err
		})
	}
	return clients.Wait()
}

func echo(ctx context.Context, socket *websocket.Conn) error {
	if err := socket.Write(ctx, websocket.MessageText, filler[:rpcSize]); err != nil {
		return err
	}
	_, _, err := socket.Read(ctx)
	return err
}

func mockUpstream() http.Handler {
	mux := http.NewServeMux()
	reply := func(w http.ResponseWriter, r *http.Request) {
		size, _ := strconv.Atoi(r.URL.RawQuery)
		_, _ = io.Copy(io.Discard, r.Body)
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == chunked {
			w.Header().Set("Transfer-Encoding", "chunked")
		} else {
			w.Header().Set("Content-Length", r.URL.RawQuery)
		}
		_, _ = w.Write(filler[:size])
	}
	mux.HandleFunc(sized, reply)
	mux.HandleFunc(chunked, reply)
	mux.HandleFunc("/api/echo", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer socket.CloseNow()
		for {
			kind, message, err := socket.Read(r.Context())
			if err != nil || socket.Write(r.Context(), kind, message) != nil {
				return
			}
		}
	})
	return mux
}
