//go:build unix

package launch_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"dsh-rollback/proxy/dsh/dshtest"
	"dsh-rollback/proxy/dsh/launch"
)

// fakeDSH puts a shell script on PATH as dsh.
func fakeDSH(t *testing.T, script string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "dsh"), []byte("#!/bin/sh\n"+script), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestStartReadsTheURLAndNeverEchoesTheToken(t *testing.T) {
	fakeDSH(t, `echo "$* in $DSH_HOME"
printf 'dsh web: http://127.0.0.1:1/?tok'; sleep 0.05; printf 'en=SECRET (LAN: http://192.0.2.1:1/?token=SECRET)\r\n'
printf 'open http://127.0.0.1:1/?token=SECRET' >&2; sleep 0.2`)
	var echoed strings.Builder
	process, err := launch.Start(t.Context(), launch.Options{Args: []string{"--port", "1"}, Home: "/a home", Stderr: &echoed})
	if err != nil {
		t.Fatal(err)
	}
	if err := process.Wait(); err != nil {
		t.Fatal(err)
	}
	if got := process.URL.String(); got != "http://127.0.0.1:1/?token=SECRET" {
		t.Errorf("URL = %s", got)
	}
	if got, want := echoed.String(), "web --no-open --port 1 in /a home\nopen http://127.0.0.1:1/?token=...\n"; got != want {
		t.Errorf("echoed %q, want %q", got, want)
	}
}

func TestStopEndsChildrenThatIgnoreIt(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "held by the child")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	fakeDSH(t, `(trap '' TERM; exec sleep 600 >"$3") & echo 'dsh web: http://127.0.0.1:1'; wait`)
	process, err := launch.Start(t.Context(), launch.Options{Args: []string{pipe}})
	if err != nil {
		t.Fatal(err)
	}
	held, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer held.Close()
	process.Stop()
	process.Stop()
	if _, err := io.ReadAll(held); err != nil { // It returns when the child is gone.
		t.Fatal(err)
	}
}

func TestStartSaysWhyItFailed(t *testing.T) {
	fakeDSH(t, `printf 'port 1 is in use' >&2; exit 3`)
	_, err := launch.Start(t.Context(), launch.Options{})
	if err == nil || !strings.Contains(err.Error(), "exit status 3") || !strings.Contains(err.Error(), "port 1 is in use") {
		t.Errorf("an early exit: %v", err)
	}

	fakeDSH(t, "sleep 600")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := launch.Start(ctx, launch.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("given up: %v", err)
	}

	t.Setenv("PATH", t.TempDir())
	if _, err := launch.Start(t.Context(), launch.Options{}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("no dsh: %v", err)
	}
}

func TestAnswersOnlyForDSH(t *testing.T) {
	for _, standIn := range []string{"", "0.1.5"} {
		d := dshtest.New(t, dshtest.Options{StandIn: standIn})
		running := launch.Answers(t.Context(), d.URL)
		d.Stop()
		if stopped := launch.Answers(t.Context(), d.URL); !running || stopped {
			t.Errorf("DSH %q: answers %v while it runs and %v after", standIn, running, stopped)
		}
	}
	other := httptest.NewServer(http.NotFoundHandler())
	defer other.Close()
	if launch.Answers(t.Context(), &url.URL{Scheme: "http", Host: other.Listener.Addr().String()}) {
		t.Error("another server passed for DSH")
	}
}
