package proxy

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

const loadClients = 8

var payload = bytes.Repeat([]byte("0123456789"), 10_000)

// sizedReplies answers with as many bytes as the query says, and no Content-Length for large ones.
func sizedReplies(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case "/api/socket":
		echoSocket(w, r)
	case "/plugins/events":
		send(w, "text/event-stream", ": connected\n\n")
		flush(w)
		<-r.Context().Done()
	default:
		size, _ := strconv.Atoi(r.URL.RawQuery)
		_, _ = io.Copy(io.Discard, r.Body)
		_, _ = w.Write(payload[:size])
	}
}

// hammer fails unless every one of the replies is whole.
func (e *edge) hammer(requests, requestSize, replySize int) {
	e.t.Helper()
	var clients errgroup.Group
	for range loadClients {
		clients.Go(func() error {
			var body bytes.Buffer
			for range requests / loadClients {
				resp, err := e.client.Post(e.url+"/api/x?"+strconv.Itoa(replySize), "application/json", bytes.NewReader(payload[:requestSize]))
				if err != nil {
					return err
				}
				body.Reset()
				_, err = body.ReadFrom(resp.Body)
				_ = resp.Body.Close()
				if err != nil || !bytes.Equal(body.Bytes(), payload[:replySize]) {
					return fmt.Errorf("%s with %d of %d bytes: %w", resp.Status, body.Len(), replySize, err)
				}
			}
			return nil
		})
	}
	must(e.t, clients.Wait())
}

// lateLastRead delays the read with which the transport checks that a body has ended.
type lateLastRead struct {
	io.ReadCloser
	left int64
}

func (b *lateLastRead) Read(p []byte) (int, error) {
	if b.left == 0 {
		time.Sleep(100 * time.Microsecond)
	}
	n, err := b.ReadCloser.Read(p)
	b.left -= int64(n)
	return n, err
}

// A plain relay cuts a reply short when it starts before that last read, which the delay makes common.
func TestNoReplyToAPostIsTruncated(t *testing.T) {
	e := startEdge(t, sizedReplies, func(config *Config) {
		config.Middleware = func(relay http.Handler) http.Handler {
			return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				r = r.Clone(r.Context())
				r.Body = &lateLastRead{r.Body, r.ContentLength}
				relay.ServeHTTP(w, r)
			})
		}
	})
	e.hammer(3000, 200, len(payload))
	e.hammer(3000, smallBody+1, len(payload))
}

type usage struct{ goroutines, descriptors, heap int }

func measureUsage() usage {
	descriptors, _ := os.ReadDir("/dev/fd") // before the collector, whose finalizers would close leaked sockets
	runtime.GC()
	runtime.GC() // the second empties the buffer pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return usage{runtime.NumGoroutine(), len(descriptors), int(memory.HeapAlloc)}
}

func TestSoakLeavesNothingBehind(t *testing.T) {
	const rounds, requestsEach, streamsEach = 10, 10_000, 100
	// Connection pools vary by a few connections. A leak of one for each stream is far above this.
	slack := usage{goroutines: 100, descriptors: 60, heap: 2 << 20}
	e := startEdge(t, sizedReplies)
	e.hammer(1000, 200, 1000)
	before := measureUsage()
	for range rounds {
		e.hammer(requestsEach, 200, 1000)
		for range streamsEach {
			socket, err := e.dial("")
			must(t, err)
			must(t, socket.CloseNow())
			must(t, e.open(http.MethodGet, "/plugins/events", nil).Body.Close())
		}
	}
	eventually(t, fmt.Sprintf("usage to return to %+v", before), func() bool {
		now := measureUsage()
		return now.goroutines <= before.goroutines+slack.goroutines &&
			now.descriptors <= before.descriptors+slack.descriptors && now.heap <= before.heap+slack.heap
	})
	t.Logf("before: %+v, after: %+v", before, measureUsage())
}
