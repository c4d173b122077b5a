package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A server is a process under measurement.
type server struct {
	url  string
	pid  int
	stop func()
}

// startProxy runs the real binary, and returns when it has printed its URL.
func startProxy(ctx context.Context, binary, upstream, home string) (*server, error) {
	return startServer(ctx, binary, "--upstream", upstream, "--dsh-home", home, "--listen", "127.0.0.1:0", "--no-open")
}

// startServer runs a program whose first line of output ends in its URL.
func startServer(ctx context.Context, program string, args ...string) (*server, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	s, err := start(cmd)
	if err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		s.stop()
		return nil, fmt.Errorf("%s printed no URL: %s", program, &stderr)
	}
	s.url = strings.TrimSpace(line[strings.LastIndex(line, " ")+1:])
	return s, nil
}

func start(cmd *exec.Cmd) (*server, error) {
	cmd.Cancel = func() error {
		if cmd.Process.Signal(syscall.SIGTERM) != nil { // Windows has no such signal
			return cmd.Process.Kill()
		}
		return nil
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &server{pid: cmd.Process.Pid, stop: func() {
		_ = cmd.Cancel()
		_ = cmd.Wait()
	}}, nil
}

// residentBytes returns the server's resident memory.
func (s *server) residentBytes(ctx context.Context) (float64, error) {
	output, err := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(s.pid)).Output()
	if err != nil {
		return 0, fmt.Errorf("ps: %w", err)
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(output)), 64)
	return kibibytes * 1024, err
}

func init() {
	flag.Func("serve-httputil", "internal: relay to this `URL` as the httputil peer", serveHTTPUtil)
}

// startHTTPUtil runs the peer in a process of its own, as ours is.
func startHTTPUtil(ctx context.Context, upstream string) (*server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return startServer(ctx, self, "-serve-httputil", upstream)
}

// serveHTTPUtil is httputil.ReverseProxy at its best: pooled buffers and
// connections, and full duplex so that it cuts no reply short.
func serveHTTPUtil(upstream string) error {
	target, err := url.Parse(upstream)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	fmt.Println("http://" + listener.Addr().String())
	relay := &httputil.ReverseProxy{
		Rewrite:    func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport:  &http.Transport{MaxIdleConnsPerHost: 64, DisableCompression: true},
		BufferPool: &bufferPool{sync.Pool{New: func() any { return new(buffer) }}},
	}
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).EnableFullDuplex()
		relay.ServeHTTP(w, r)
	}))
}

type (
	buffer     [32 << 10]byte
	bufferPool struct{ pool sync.Pool }
)

func (p *bufferPool) Get() []byte  { return p.pool.Get().(*buffer)[:] }
func (p *bufferPool) Put(b []byte) { p.pool.Put((*buffer)(b)) }

const nginxConfig = `daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
	access_log off; keepalive_requests 1000000; client_max_body_size 0;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
	map $http_upgrade $connection_header { default upgrade; "" ""; }
	upstream dsh { server %s; keepalive 64; keepalive_requests 1000000; }
	server {
		listen %s;
		location / {
			proxy_pass http://dsh; proxy_http_version 1.1;
			proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $connection_header;
			proxy_buffering off; proxy_request_buffering off; proxy_buffer_size 64k; proxy_buffers 4 64k;
		}
	}
}
`

func startNginx(ctx context.Context, upstream, dir string) (*server, error) {
	// nginx cannot report a port that it picked, so it gets one that was just free.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := listener.Addr().String()
	_ = listener.Close()
	config := filepath.Join(dir, "nginx.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, nginxConfig, strings.TrimPrefix(upstream, "http://"), address), 0o600); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "nginx", "-e", "stderr", "-p", dir, "-c", config)
	cmd.Stderr = os.Stderr
	s, err := start(cmd)
	if err != nil {
		return nil, fmt.Errorf("%w (`make bench` installs it)", err)
	}
	s.url = "http://" + address
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			return s, conn.Close()
		}
	}
	s.stop()
	return nil, fmt.Errorf("nginx does not answer at %s", address)
}
