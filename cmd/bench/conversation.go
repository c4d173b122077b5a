package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tidwall/gjson"
)

var mostTurns = flag.Int("turns", 300, "turns in the long session of the conversation group")

func init() {
	groups["conversation"] = group{"rewinds of a session, through the endpoints, beside DSH's own calls", benchConversation}
}

func benchConversation(ctx context.Context, b *bench) error {
	for _, turns := range []int{10, *mostTurns} {
		if err := benchSession(ctx, b, turns); err != nil {
			return err
		}
	}
	return nil
}

func benchSession(ctx context.Context, b *bench, turns int) error {
	const rounds = 31
	page, err := b.startFronted(ctx)
	if err != nil {
		return err
	}
	defer page.stop()
	dir := filepath.Join(b.dir, fmt.Sprint("session-", turns))
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	session, err := page.DSH.NewSession(dir)
	for turn := 1; turn <= turns && err == nil; turn++ {
		err = page.Turn(ctx, session, fmt.Sprintf("Prompt %d, about as long as one that somebody would type.", turn))
	}
	if err != nil {
		return err
	}

	var timeline, last gjson.Result
	readTimeline := func() (err error) {
		timeline, err = page.RPC(ctx, "timeline", object{"sessionId": session})
		return err
	}
	if err := compare(fmt.Sprintf("timeline, %d turns", turns), rounds, subject{name: "ours", work: readTimeline}); err != nil {
		return err
	}
	// Each rewind drops the last turn, and the undo that follows brings it back.
	cut := timeline.Get(fmt.Sprintf("turns.%d.endSeq", turns-2)).Int()
	rewind := func(request object) func() error {
		return func() (err error) {
			request["sessionId"] = session
			last, err = page.Plugin(ctx, request)
			session = last.Get("sessionId").Str
			return err
		}
	}
	undo := func() error {
		reply, err := page.RPC(ctx, "undo", object{"undoId": last.Get("undoId").Str})
		session = reply.Get("sessionId").Str
		return err
	}
	afterTurn := func() error {
		if err := page.DSH.WaitIdle(session); err != nil {
			return err
		}
		return rest()
	}
	figures, err := timeSubjects(rounds,
		subject{"bare fork", rest, func() error {
			_, err := page.DSH.Call("session.fork", object{"sessionId": session, "atSeq": cut})
			return err
		}},
		subject{"rollback", rest, rewind(object{"atSeq": cut})},
		subject{"undo", rest, undo},
		subject{"edit", rest, rewind(object{"operation": "edit", "turn": turns, "text": "Another try."})},
		subject{"undo of an edit", afterTurn, undo},
	)
	if err != nil {
		return err
	}
	for _, ours := range figures[1:] {
		report(fmt.Sprintf("%s, %d turns", ours.name, turns), seconds, figure{"ours", ours.value}, figures[0])
	}
	return nil
}
