//go:build windows

package launch

import (
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// With "web" as its argument the test binary is a DSH that only tells what it was given.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "web" {
		os.Exit(m.Run())
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic(err)
	}
	fmt.Printf("dsh web: http://%s/?token=secret\r\n", listener.Addr())
	caller, err := listener.Accept()
	if err != nil {
		panic(err)
	}
	fmt.Fprintln(caller, os.Getenv("DSH_HOME"), strings.Join(os.Args[1:], " "))
	time.Sleep(time.Minute)
	_ = caller.Close()
}

// npm installs dsh as a batch file, so DSH is a child of the process that we start.
func TestDSHBehindABatchFileIsStartedAndEnded(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "张 三")
	self, _ := os.Executable()
	if err := os.Mkdir(folder, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "dsh.cmd"), []byte(`@"`+self+`" %*`), 0o644); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	process, err := Start(t.Context(), Options{Home: folder, Args: []string{"--port", "0"}})
	if err != nil {
		t.Fatal(err)
	}
	defer process.Kill()
	if token := process.URL.Query().Get("token"); token != "secret" {
		t.Errorf("the token is %q", token)
	}
	conn, err := net.Dial("tcp", process.URL.Host)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(30 * time.Second))
	want := folder + " web --no-open --port 0\n"
	got := make([]byte, len(want))
	if _, err := io.ReadFull(conn, got); err != nil || string(got) != want {
		t.Fatalf("DSH was given %q, %v", got, err)
	}

	process.Kill()
	if _, err := conn.Read(got); os.IsTimeout(err) {
		t.Error("DSH outlived its batch file")
	}
}
