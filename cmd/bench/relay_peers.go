package main

import (
	"flag"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"dsh-rollback/cmd/internal/drive"
)

func init() {
	flag.Func("serve-httputil", "internal: relay to this `URL` as the httputil peer", serveHTTPUtil)
}

// startHTTPUtil runs the peer in a process of its own, as ours is. It runs a copy of this
// program: the same file would share its code in the CPU's caches with the client and the mock.
func startHTTPUtil(upstream, dir string) (*drive.Server, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	peer := filepath.Join(dir, "httputil")
	if output, err := exec.Command("cp", self, peer).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("cp: %w: %s", err, output)
	}
	return drive.Start(exec.Command(peer, "-serve-httputil", upstream))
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
			proxy_pass http://dsh; proxy_http_version 1.1; proxy_read_timeout 1h;
			proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $connection_header;
			proxy_buffering off; proxy_request_buffering off; proxy_buffer_size 64k; proxy_buffers 4 64k;
		}
	}
}
`

func startNginx(upstream, dir string) (*drive.Server, error) {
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
	cmd := exec.Command("nginx", "-e", "stderr", "-p", dir, "-c", config)
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		return nil, fmt.Errorf("%w (`make bench` installs it)", err)
	}
	s := &drive.Server{URL: "http://" + address, Cmd: cmd}
	for deadline := time.Now().Add(10 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if conn, err := net.Dial("tcp", address); err == nil {
			return s, conn.Close()
		}
	}
	s.Stop()
	return nil, fmt.Errorf("nginx does not answer at %s", address)
}
