package main

import (
	"context"
	"errors"
	"os"
	"strconv"
	"time"

	"dsh-rollback/proxy/checkpoint"
)

// engine is a store with one workspace.
type engine struct {
	state, dir string
	store      *checkpoint.Store
	*checkpoint.Workspace
	latest checkpoint.Snapshot
	spans  int
}

func (e *engine) open() (err error) {
	if e.store, err = checkpoint.Open(e.state, checkpoint.Options{}); err == nil {
		e.Workspace, err = e.store.Workspace(e.dir)
	}
	return err
}

func (e *engine) reset() error {
	if e.store != nil {
		_ = e.store.Close()
	}
	return errors.Join(os.RemoveAll(e.state), e.open())
}

func (e *engine) nextSpan() checkpoint.Span {
	e.spans++
	return checkpoint.Span{Key: strconv.Itoa(e.spans), Kind: checkpoint.KindTurn, Started: time.Now()}
}

// capture does what a prompt waits for: a snapshot, and the span that opens with it.
func (e *engine) capture(ctx context.Context) (err error) {
	if e.latest, err = e.Capture(ctx, nil); err != nil {
		return err
	}
	span := e.nextSpan()
	span.Before = e.latest.ID
	return e.PutSpan(span)
}

func (e *engine) restore(ctx context.Context, plan *checkpoint.Plan) error {
	paths := make([]string, len(plan.Files))
	for i, file := range plan.Files {
		paths[i] = file.Path
	}
	_, err := e.Restore(ctx, plan, paths, e.nextSpan())
	return err
}
