// Package drive runs the real dsh-rollback binary and talks to it as a page
// does, for the demo, the benchmarks and the check of what is shipped.
package drive

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// Build compiles dsh-rollback into dir as it is shipped, and returns its path.
// The working directory must be in the checkout.
func Build(ctx context.Context, dir string) (string, error) {
	path := filepath.Join(dir, "dsh-rollback.exe") // Windows needs the suffix, and others ignore it
	build := exec.CommandContext(ctx, "go", "build", "-o", path, "dsh-rollback/cmd/dsh-rollback")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
}

// Server is a running program that serves HTTP.
type Server struct {
	URL string
	Cmd *exec.Cmd
}

// ProxyCommand runs the binary on a free port, without a browser.
func ProxyCommand(binary, upstream, dshHome string, flags ...string) *exec.Cmd {
	usual := []string{"--upstream", upstream, "--dsh-home", dshHome, "--listen", "127.0.0.1:0", "--no-open"}
	return exec.Command(binary, append(usual, flags...)...)
}

// Start runs a program whose first line of output ends in its URL. The caller must Stop it.
func Start(cmd *exec.Cmd) (*Server, error) {
	var stderr strings.Builder
	if cmd.Stderr == nil {
		cmd.Stderr = &stderr
	}
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		ended := cmd.Wait()
		return nil, fmt.Errorf("%s printed no URL (%w) %s", cmd.Path, ended, &stderr)
	}
	return &Server{URL: strings.TrimSpace(line[strings.LastIndex(line, " ")+1:]), Cmd: cmd}, nil
}

// Stop ends the program and waits for it.
func (s *Server) Stop() {
	if s.Cmd.Process.Signal(syscall.SIGTERM) != nil { // Windows has no such signal
		_ = s.Cmd.Process.Kill()
	}
	_ = s.Cmd.Wait()
}
