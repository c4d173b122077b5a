package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

var mostSessions = flag.Int("sessions", 500, "sessions that DSH has in the larger run of the sessions group")

func init() {
	groups["sessions"] = group{"work in one session, as DSH's other sessions grow tenfold", benchSessions}
}

func benchSessions(ctx context.Context, b *bench) error {
	page, err := b.startFronted(ctx)
	if err != nil {
		return err
	}
	defer page.stop()
	made := 0
	for _, total := range []int{*mostSessions / 10, *mostSessions} {
		dir := filepath.Join(b.dir, fmt.Sprint("project-", total))
		if err := os.Mkdir(dir, 0o700); err != nil {
			return err
		}
		var session string
		for ; made < total && err == nil; made++ {
			if session, err = page.DSH.NewSession(dir); err == nil {
				err = page.DSH.Send(session, "An earlier question.")
			}
		}
		// After a restart DSH has them on disk only, as it has a user's old sessions.
		if err := errors.Join(err, page.DSH.WaitIdle(session), page.DSH.Restart()); err != nil {
			return err
		}
		if err := timeAmongSessions(ctx, page, session, total); err != nil {
			return err
		}
	}
	return nil
}

func timeAmongSessions(ctx context.Context, page *frontedDSH, session string, total int) error {
	const turn = 2 // each round adds it, and takes it back
	var reply gjson.Result
	call := func(method string, params object) func() error {
		return func() (err error) {
			params["sessionId"], params["turn"] = session, turn
			if method == "withdraw" {
				params["planId"] = reply.Get("planId").Str
			}
			reply, err = page.RPC(ctx, method, params)
			if method == "withdraw" {
				session = reply.Get("sessionId").Str
			}
			return err
		}
	}
	figures, err := timeSubjects(5,
		subject{"DSH's own session list", rest, func() error { _, err := page.DSH.Call("session.list", object{}); return err }},
		subject{"prompt accepted", rest, func() error { return page.Send(ctx, session, "run: echo 1 > a\nthink: 500") }},
		subject{"timeline during a turn", rest, call("timeline", object{})},
		subject{"preview", func() error { return errors.Join(page.DSH.WaitIdle(session), rest()) }, call("preview", object{})},
		subject{"withdraw with files", rest, call("withdraw", object{"keepSource": false})},
		subject{"DSH's bare fork", rest, func() error { _, err := page.DSH.Call("session.fork", object{"sessionId": session}); return err }},
	)
	for _, f := range figures {
		report(fmt.Sprintf("%s, %d sessions", f.name, total), seconds, figure{"ours", f.value})
	}
	return err
}
