package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"
	"github.com/tidwall/gjson"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/proxy/checkpoint"
)

func init() {
	groups["workspace"] = group{"prompts and restores through the proxy, in front of the real DSH, beside shadow git", func(ctx context.Context, b *bench) error {
		return b.eachTree(ctx, func(t *treeBench) error {
			page, err := b.startFronted(ctx)
			if err != nil {
				return err
			}
			defer page.stop()
			w := &workspaceBench{frontedDSH: page, treeBench: t}
			if w.session, err = page.DSH.NewSession(t.ours.dir); err != nil {
				return err
			}
			return w.run(ctx)
		})
	}}
}

// workspaceBench is one session in one of the sample trees.
type workspaceBench struct {
	*frontedDSH
	*treeBench
	session string
	turns   int
}

func (w *workspaceBench) run(ctx context.Context) error {
	if err := w.git.reset(ctx); err != nil {
		return err
	}
	_, err := w.git.capture(ctx)
	if err = errors.Join(err, w.git.adopt(ctx), w.turn(ctx, 1), w.promptWait(ctx)); err != nil {
		return err
	}
	for _, n := range []int{10, 5000} {
		if n <= len(w.sources) {
			if err := w.withdraw(ctx, n); err != nil {
				return err
			}
		}
	}
	if err := reportMemory("memory at its peak", w.proxy, "VmHWM"); err != nil || len(w.sources) < 50_000 {
		return err
	}
	time.Sleep(checkpoint.IdleRelease * 3 / 2)
	return reportMemory("memory when idle afterwards", w.proxy, "VmRSS")
}

// turn runs a turn during which n files change.
func (w *workspaceBench) turn(ctx context.Context, n int) error {
	name := uuid.NewString()
	err := errors.Join(w.Send(ctx, w.session, "hold: "+name), w.DSH.Model.WaitAsked("hold: "+name), w.edit(n))
	w.DSH.Model.Release(name)
	err = errors.Join(err, w.settle(ctx))
	// A user reads the answer first, and by then the turn's git commit is made.
	time.Sleep(time.Second + time.Duration(n)*time.Millisecond/2)
	return errors.Join(err, quiet(ctx))
}

// settle waits for the running turn and its checkpoints.
func (w *workspaceBench) settle(ctx context.Context) error {
	err := w.DSH.WaitIdle(w.session)
	for pending := true; pending && err == nil; {
		var timeline gjson.Result
		timeline, err = w.RPC(ctx, "timeline", object{"sessionId": w.session})
		pending, w.turns = timeline.Get(`turns.#(checkpoint=="pending")`).Exists(), int(timeline.Get("turns.#").Int())
	}
	return errors.Join(err, quiet(ctx))
}

func (w *workspaceBench) promptWait(ctx context.Context) error {
	direct := drive.Page{URL: w.DSH.Origin(), DSH: w.DSH}
	editOne := func() error { return errors.Join(w.settle(ctx), w.edit(1), rest()) }
	figures, err := timeSubjects(15,
		subject{"ours", editOne, func() error { return w.Send(ctx, w.session, "think: 50") }},
		subject{"git", editOne, func() error { _, err := w.git.capture(ctx); return err }},
		subject{"direct", editOne, func() error { return direct.Send(ctx, w.session, "think: 50") }},
	)
	if err != nil {
		return err
	}
	report("wait added to a prompt", seconds, figure{"ours", figures[0].value - figures[2].value}, figures[1])
	return w.settle(ctx)
}

// withdraw takes back the files of a turn that edited n, as the page does: preview, then confirm.
func (w *workspaceBench) withdraw(ctx context.Context, n int) error {
	var reply gjson.Result
	var planID, gitBefore string
	call := func(method string, params func() object) func() error {
		return func() (err error) { reply, err = w.RPC(ctx, method, params()); return err }
	}
	gitTurn := func() (err error) {
		gitBefore, err = w.git.capture(ctx)
		err = errors.Join(err, w.edit(n))
		time.Sleep(time.Second) // Git trusts no time within the second of its index.
		_, captureErr := w.git.capture(ctx)
		return errors.Join(err, captureErr, quiet(ctx))
	}
	figures, err := timeSubjects(restoreRounds(n),
		subject{"preview", func() error { return w.turn(ctx, n) }, call("preview", func() object {
			return object{"sessionId": w.session, "turn": w.turns}
		})},
		subject{"diff of one", func() error { planID = reply.Get("planId").Str; return nil }, call("diff", func() object {
			return object{"planId": planID, "path": reply.Get(`files.#(selected==true).path`).Str}
		})},
		subject{"restore", nil, call("withdraw", func() object {
			return object{"sessionId": w.session, "turn": w.turns, "scope": "files", "planId": planID}
		})},
		subject{"undo", func() error { return quiet(ctx) }, call("undo", func() object { return object{"undoId": reply.Get("undoId").Str} })},
		subject{"git", gitTurn, func() error { return w.git.restore(ctx, gitBefore) }},
	)
	if err != nil {
		return err
	}
	for i, ours := range figures[:4] {
		row := []figure{{"ours", ours.value}}
		if i >= 2 {
			row = append(row, figures[4])
		}
		report(fmt.Sprintf("%d files: %s", n, ours.name), seconds, row...)
	}
	return nil
}
