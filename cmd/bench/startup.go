package main

import (
	"context"
	"time"

	"dsh-rollback/cmd/internal/drive"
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
	loadIndex := func(url string) error {
		_, err := drive.Page{URL: url, DSH: d}.Get(ctx, "/")
		return err
	}

	var proxy *drive.Server
	stop := func() {
		if proxy != nil {
			proxy.Stop()
		}
	}
	defer stop()
	err = compare("start until the page is served", 15, subject{
		name:    "ours",
		prepare: func() error { stop(); return nil },
		work: func() (err error) {
			if proxy, err = drive.Start(drive.ProxyCommand(binary, d.URL.String(), d.Home)); err != nil {
				return err
			}
			return loadIndex(proxy.URL)
		},
	})
	if err != nil {
		return err
	}

	time.Sleep(settleTime)
	if err := reportMemory("memory when idle", proxy, "VmRSS"); err != nil {
		return err
	}
	return compare("index page", 300,
		subject{name: "ours", work: func() error { return loadIndex(proxy.URL) }},
		subject{name: "direct", work: func() error { return loadIndex(d.Origin()) }})
}
