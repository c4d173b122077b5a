package main

import (
	"testing"
	"time"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/proxy/dsh/dshtest"
)

func TestCommandsAndGitModeBesideARunningProxy(t *testing.T) {
	host := dshtest.New(t, dshtest.Options{})
	isolateServe(t)
	d := newDesk(t, gitRepository)
	address, _ := startServe(t, "--upstream", host.URL.String())
	page := drive.Page{URL: address, DSH: host}
	session, err := host.NewSession(d.dir)
	d.Check(err)
	await := func(turn int, ready func(listedSpan) bool) listedSpan {
		t.Helper()
		for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(50 * time.Millisecond) {
			var listed struct{ Checkpoints []listedSpan }
			d.runJSON(&listed, "list")
			for _, row := range listed.Checkpoints {
				if row.Turn == turn && ready(row) {
					return row
				}
			}
		}
		t.Fatalf("turn %d never got there:\n%s", turn, d.run("list"))
		return listedSpan{}
	}
	published := func(row listedSpan) bool { return row.GitCommit != "" }

	d.Check(page.Turn(t.Context(), session, "run: echo one >>a"))
	first := await(1, published)
	d.shows(d.Sh("git show --format=%s "+first.GitCommit), "rollback checkpoint ", "+one")

	d.Check(page.Send(t.Context(), session, "hold: second"))
	await(2, func(row listedSpan) bool { return row.After == "" })
	d.expectFailure(2, "turn 2 began", "restore", string(first.Before))
	host.Model.Release("second")
	await(2, published)
	undo := d.undoOf(d.run("restore", string(first.Before)))
	d.Expect("cat a", "a")
	d.run(undo...)
	d.Expect("cat a", "a one")

	d.run("forget", "--yes")
	d.Expect(countRefs, "0")
	d.Check(page.Turn(t.Context(), session, "run: echo three >>a"))
	d.shows(d.Sh("git show "+await(3, published).GitCommit), "one +three")
	d.run("verify")
}
