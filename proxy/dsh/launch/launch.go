// Package launch starts and stops `dsh web`.
package launch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"runtime"
	"time"
)

const (
	// startTimeout allows for a first start on a slow disk under a virus scanner.
	startTimeout = 3 * time.Minute
	// stopGrace is how long DSH may take to flush its logs and end its tools.
	stopGrace = 7 * time.Second
	// pipeGrace ends the wait for output that a surviving child of DSH holds open.
	pipeGrace = time.Second
)

// Options say how to start DSH. The zero value runs the dsh on PATH as the user would.
type Options struct {
	Args    []string  // further flags for `dsh web`
	Home    string    // DSH_HOME
	Stderr  io.Writer // gets all that DSH prints, less its URL and token
	Command string    // the program, if not "dsh"
	Dir     string    // the working directory
	Env     []string  // added to the environment
}

// Process is a running DSH.
type Process struct {
	// URL is what DSH printed. From 0.1.2 on it carries the login token.
	URL *url.URL

	tree processTree
	done chan struct{}
	err  error
}

// Start runs `dsh web --no-open` and returns when it is ready. The context bounds
// only that wait. If there is no dsh on PATH the error wraps exec.ErrNotFound.
func Start(ctx context.Context, options Options) (*Process, error) {
	//nolint:gosec,noctx // The user names the program, and Stop ends it.
	cmd := exec.Command(cmp.Or(options.Command, "dsh"), append([]string{"web", "--no-open"}, options.Args...)...)
	cmd.Dir = options.Dir
	cmd.Env = append(os.Environ(), options.Env...)
	if options.Home != "" {
		cmd.Env = append(cmd.Env, "DSH_HOME="+options.Home)
	}
	output := newOutput(cmp.Or(options.Stderr, io.Discard))
	cmd.Stdout, cmd.Stderr = output, output
	cmd.WaitDelay = pipeGrace

	process := &Process{done: make(chan struct{})}
	started := make(chan error)
	go process.run(cmd, output, started)
	if err := <-started; err != nil {
		return nil, fmt.Errorf("start dsh: %w", err)
	}

	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no URL after %s", startTimeout))
	defer cancel()
	select {
	case process.URL = <-output.ready:
		return process, nil
	case <-process.done:
		return nil, fmt.Errorf("dsh web ended before it was ready (%s)%s", cmd.ProcessState, output.lastWords())
	case <-ctx.Done():
		process.Stop()
		return nil, fmt.Errorf("wait for dsh web: %w", context.Cause(ctx))
	}
}

func (p *Process) run(cmd *exec.Cmd, output *output, started chan<- error) {
	// Linux sends the parent-death signal when the thread that forked ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var err error
	p.tree, err = startTree(cmd)
	started <- err
	if err != nil {
		return
	}
	p.err = cmd.Wait()
	p.tree.kill()
	output.flush()
	close(p.done)
}

// Wait waits for DSH to end, and returns an error unless it exited with 0.
func (p *Process) Wait() error {
	<-p.done
	return p.err
}

// Stop asks DSH to end, and kills it if it does not. It may be called again.
func (p *Process) Stop() {
	select {
	case <-p.done:
		return
	default:
		p.tree.interrupt()
	}
	select {
	case <-p.done:
	case <-time.After(stopGrace):
		p.Kill()
	}
}

// Kill ends DSH and its children at once.
func (p *Process) Kill() {
	select {
	case <-p.done:
	default:
		p.tree.kill()
		<-p.done
	}
}
