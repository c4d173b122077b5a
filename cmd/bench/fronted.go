package main

import (
	"context"
	"time"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/proxy/dsh/dshtest"
)

type object = map[string]any

// frontedDSH is the real DSH with the real proxy in front of it.
type frontedDSH struct {
	drive.Page
	proxy *drive.Server
}

func (b *bench) startFronted(ctx context.Context) (*frontedDSH, error) {
	binary, err := b.binary(ctx)
	if err != nil {
		return nil, err
	}
	d, err := dshtest.Start(dshtest.Options{})
	if err != nil {
		return nil, err
	}
	proxy, err := drive.Start(drive.ProxyCommand(binary, d.URL.String(), d.Home))
	if err != nil {
		d.Close()
		return nil, err
	}
	return &frontedDSH{drive.Page{URL: proxy.URL, DSH: d}, proxy}, nil
}

func (f *frontedDSH) stop() {
	f.proxy.Stop()
	f.DSH.Close()
}

// rest lets the work that follows a call end before the next one is timed.
func rest() error {
	time.Sleep(150 * time.Millisecond)
	return nil
}
