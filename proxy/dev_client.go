package proxy

import (
	"context"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"dsh-rollback/inject"
)

// devPollInterval is how often the sources are looked at. DSH polls its own plugins too.
const devPollInterval = 200 * time.Millisecond

// DevClient is a Client that follows the sources in a checkout's assets
// folder. Open pages reload it through DSH's own hot reload.
type DevClient struct {
	dir     string
	log     *slog.Logger
	current atomic.Pointer[devBuild]
}

// devBuild is a link in the chain of builds. next is set before replaced is closed.
type devBuild struct {
	*inject.Client
	replaced chan struct{}
	next     *devBuild
}

// WatchClient builds the client in dir, and again at each change until ctx ends.
func WatchClient(ctx context.Context, dir string, log *slog.Logger) (*DevClient, error) {
	d := &DevClient{dir: dir, log: log}
	stamp, err := d.sourceStamp()
	if err != nil {
		return nil, fmt.Errorf("%s is not the assets folder of a checkout: %w", dir, err)
	}
	first, err := d.build(ctx)
	if err != nil {
		return nil, err
	}
	d.current.Store(first)
	go d.watch(ctx, stamp)
	return d, nil
}

// Page implements Client.
func (d *DevClient) Page(html []byte) ([]byte, error) { return d.current.Load().Page(html) }

// Graph implements Client.
func (d *DevClient) Graph(graphJSON []byte) ([]byte, error) { return d.current.Load().Graph(graphJSON) }

// Script implements Client.
func (d *DevClient) Script() []byte { return d.current.Load().Script() }

// Rev implements Client.
func (d *DevClient) Rev() string { return d.current.Load().Rev() }

func (d *DevClient) watch(ctx context.Context, built string) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(devPollInterval):
		}
		// An error means that an editor is in the middle of a save.
		if stamp, err := d.sourceStamp(); err == nil && stamp != built {
			built = stamp
			d.rebuild(ctx)
		}
	}
}

func (d *DevClient) rebuild(ctx context.Context) {
	previous := d.current.Load()
	next, err := d.build(ctx)
	if err != nil {
		d.log.Error("keeping the last client that built", "error", err)
		return
	}
	if next.Rev() != previous.Rev() {
		d.current.Store(next)
		previous.next = next
		close(previous.replaced)
		d.log.Info("client rebuilt", "rev", next.Rev())
	}
}

// build runs the generator as a program, which keeps esbuild out of this binary.
func (d *DevClient) build(ctx context.Context) (*devBuild, error) {
	generate := exec.CommandContext(ctx, "go", "generate")
	generate.Dir = d.dir
	if output, err := generate.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go generate: %w\n%s", err, output)
	}
	client, err := inject.New(os.DirFS(filepath.Join(d.dir, "bundle")))
	return &devBuild{Client: client, replaced: make(chan struct{})}, err
}

// sourceStamp changes whenever a source file does.
func (d *DevClient) sourceStamp() (string, error) {
	var stamp strings.Builder
	err := filepath.WalkDir(filepath.Join(d.dir, "client"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			fmt.Fprintln(&stamp, path, info.Size(), info.ModTime().UnixNano())
		}
		return err
	})
	return stamp.String(), err
}
