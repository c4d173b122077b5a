package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	"dsh-rollback/proxy/dsh/dshtest"
)

func init() {
	groups["startup"] = group{"start-up and idle memory, in front of the real DSH", benchStartup}
}

// settleTime lets the proxy connect to DSH and finish what it does at start.
const settleTime = 3 * time.Second

func benchStartup(ctx context.Context, b *bench) error {
	binary, err := b.binary(ctx)
	if err != nil {
		return err
	}
	d, err := dshtest.Start(dshtest.Options{})
	if err != nil {
		return err
	}
	defer d.Close()

	running := &server{stop: func() {}}
	defer func() { running.stop() }()
	loadPage := func(origin string) func() error {
		return func() error { return fetchPage(ctx, origin, d.Cookie()) }
	}
	err = compare("start until the page is served", 15, subject{
		name:    "ours",
		prepare: func() error { running.stop(); return nil },
		work: func() error {
			started, err := startProxy(ctx, binary, d.Origin(), d.Home)
			if err != nil {
				return err
			}
			running = started
			return loadPage(running.url)()
		},
	})
	if err != nil {
		return err
	}

	time.Sleep(settleTime)
	resident, err := running.residentBytes(ctx)
	if err != nil {
		return err
	}
	report("resident memory when idle", byteSize, figure{"ours", resident})
	return compare("index page", 300, subject{name: "ours", work: loadPage(running.url)}, subject{name: "direct", work: loadPage(d.Origin())})
}

func fetchPage(ctx context.Context, origin, cookie string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, origin, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Cookie", cookie)
	resp, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("GET /: %s", resp.Status)
	}
	_, err = io.Copy(io.Discard, resp.Body)
	return err
}
