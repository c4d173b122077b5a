package main

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"sync"
	"time"

	"dsh-rollback/proxy/api"
	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrefs"
	"dsh-rollback/proxy/dsh/connect"
	"dsh-rollback/proxy/recorder"
	"dsh-rollback/proxy/rewind"
	"dsh-rollback/proxy/settings"
	"dsh-rollback/proxy/timeline"
)

// The first prune waits until the start-up rush is over.
const (
	firstPruneAfter = time.Minute
	pruneInterval   = time.Hour
)

// backendConfig is what the rewind side of the proxy needs to know.
type backendConfig struct {
	Upstream *url.URL // with the login token, if there is one
	StateDir string
	DSHHome  string
	Log      *slog.Logger
}

// startBackend returns the middleware that answers our endpoints and holds
// prompts, and a function that ends its background work.
func startBackend(ctx context.Context, config backendConfig) (wrap func(relay http.Handler) http.Handler, stop func(), err error) {
	log := config.Log
	store, err := checkpoint.Open(config.StateDir, checkpoint.Options{Exclude: []string{config.DSHHome}})
	if err != nil {
		return nil, nil, err
	}
	journal, err := rewind.OpenJournal(config.StateDir)
	if err != nil {
		return nil, nil, errors.Join(err, store.Close())
	}
	host := connect.New(config.Upstream, log)
	reader := timeline.NewReader(host)
	hub := &api.Hub{}
	commits := gitrefs.NewPublisher(func(dir string) bool {
		config, err := settings.ReadWorkspace(dir)
		if err != nil {
			log.Warn("the turn is not committed to git", "error", err)
		}
		return config.GitAutoCommit
	}, log)
	checkpoints := recorder.New(recorder.Options{Store: store, Reader: reader, Audience: hub, Log: log, TurnRecorded: commits.Publish})
	rewinds := rewind.New(rewind.Options{
		Host: host, Reader: reader, Store: store, Recorder: checkpoints, Journal: journal, Audience: hub, Log: log,
	})
	endpoints := &api.API{
		Host: host, Rewind: rewinds, Outline: settings.NewOutline(config.DSHHome), Hub: hub, Viewed: checkpoints.Prepare, Log: log,
	}

	ctx, cancel := context.WithCancel(ctx)
	var work sync.WaitGroup
	work.Go(func() { rewinds.Recover(ctx) }) // what needs no word from DSH is put back even while it is away
	work.Go(func() {
		checkpoints.Follow(ctx, host, func() { work.Go(func() { rewinds.Recover(ctx) }) })
	})
	work.Go(func() { endpoints.AnnounceHandEdits(ctx) })
	work.Go(func() { pruneRegularly(ctx, store, log) })

	return endpoints.Wrap, func() {
		cancel()
		work.Wait()
		checkpoints.Close()
		commits.Close()
		if err := errors.Join(journal.Close(), store.Close()); err != nil {
			log.Warn("cannot close the store", "error", err)
		}
	}, nil
}

func pruneRegularly(ctx context.Context, store *checkpoint.Store, log *slog.Logger) {
	for wait := firstPruneAfter; ; wait = pruneInterval {
		store.KeepReserve()
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
		_, err := store.Prune(ctx, checkpoint.Retention{})
		if err = errors.Join(err, gitrefs.Prune(ctx, store)); err != nil && ctx.Err() == nil {
			log.Warn("cannot prune old checkpoints", "error", err)
		}
	}
}
