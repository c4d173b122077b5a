package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/proxy/dsh/dshtest"
)

func TestAThousandTurnsWithRewindsLeakNothing(t *testing.T) {
	const sessions, turnsEach = 20, 50
	d := dshtest.New(t, dshtest.Options{})
	isolateServe(t)
	address, _ := startServe(t, "--upstream", d.URL.String())
	page, dir := drive.Page{URL: address, DSH: d}, t.TempDir()

	var early resourceUse
	for round := range sessions {
		session, err := d.NewSession(dir)
		for done := 0; done < turnsEach && err == nil; done += 10 {
			session, err = tenTurnsAndAWithdraw(t, page, session, dir)
		}
		if err != nil {
			t.Fatal(err)
		}
		if round == sessions/4 {
			early = measureResources(t)
		}
	}

	// The allowances are for idle connections, and for the record of each turn.
	late := measureResources(t)
	t.Logf("early %+v, late %+v", early, late)
	if late.goroutines > early.goroutines+30 || late.descriptors > early.descriptors+15 || late.heap > early.heap+8<<20 {
		t.Error("use has grown")
	}
}

func tenTurnsAndAWithdraw(t *testing.T, page drive.Page, session, dir string) (successor string, err error) {
	ctx := t.Context()
	for range 8 {
		if err := page.Turn(ctx, session, "just talk"); err != nil {
			return "", err
		}
	}
	for _, word := range []string{"kept", "withdrawn"} {
		if err := page.Turn(ctx, session, fmt.Sprintf("run: echo %s %s > file", word, session)); err != nil {
			return "", err
		}
	}
	timeline, err := page.RPC(ctx, "timeline", map[string]any{"sessionId": session})
	if err != nil {
		return "", err
	}
	reply, err := page.RPC(ctx, "withdraw", map[string]any{"sessionId": session, "turn": timeline.Get("turns.#").Int(), "keepSource": false})
	if err != nil {
		return "", err
	}
	if content, err := os.ReadFile(filepath.Join(dir, "file")); string(content) != "kept "+session+"\n" {
		t.Fatalf("after a withdraw the file holds %q (%v)", content, err)
	}
	return reply.Get("sessionId").Str, nil
}

type resourceUse struct {
	goroutines, descriptors int
	heap                    uint64
}

func measureResources(t *testing.T) resourceUse {
	t.Helper()
	descriptors, err := os.ReadDir("/dev/fd") // before the collector, whose finalizers would close leaked files
	if err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	runtime.GC() // the second empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return resourceUse{runtime.NumGoroutine(), len(descriptors), memory.HeapAlloc}
}
