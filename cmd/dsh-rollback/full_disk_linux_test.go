package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"dsh-rollback/cmd/internal/drive"
	"dsh-rollback/proxy/dsh/dshtest"
)

const (
	megabyte = 1 << 20
	// allFiles tells any two states of a workspace apart.
	allFiles = `find . -printf '%p %y %m\n' | sort; find . -type f -exec cksum {} + | sort`
)

func writeNoise(name string, kilobytes int) string {
	return fmt.Sprintf("head -c %dk /dev/urandom >%s;", kilobytes, name)
}

// chat is a session in the real DSH, behind a running proxy.
type chat struct {
	*desk
	page    drive.Page
	session string
}

func (d *desk) startChat() *chat {
	d.Helper()
	host := dshtest.New(d.T, dshtest.Options{})
	return d.startChatThrough(host, host.URL.String())
}

func (d *desk) startChatThrough(host *dshtest.DSH, upstream string) *chat {
	d.Helper()
	address, _ := startServe(d.T, "--upstream", upstream)
	session, err := host.NewSession(d.dir)
	d.Check(err)
	return &chat{d, drive.Page{URL: address, DSH: host}, session}
}

// say runs a turn, and returns the timeline once no checkpoint is pending.
func (c *chat) say(prompt string) (timeline gjson.Result) {
	c.Helper()
	c.Check(c.page.Turn(c.Context(), c.session, prompt))
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(20 * time.Millisecond) {
		if timeline = c.call("timeline", map[string]any{}); !timeline.Get(`turns.#(checkpoint=="pending")`).Exists() {
			return timeline
		}
	}
	c.Fatalf("still pending: %s", timeline.Raw)
	return timeline
}

// call returns a refusal like any other reply, and follows a rewind.
func (c *chat) call(method string, params map[string]any) gjson.Result {
	c.Helper()
	params["sessionId"] = c.session
	reply, err := c.page.RPC(c.Context(), method, params)
	if !reply.Exists() {
		c.Check(err)
	}
	if successor := reply.Get("sessionId").Str; successor != "" {
		c.session = successor
	}
	return reply
}

func (c *chat) withdraw(turn int) gjson.Result {
	c.Helper()
	return c.call("withdraw", map[string]any{"turn": turn})
}

// refusesToWithdraw also checks that neither files nor sessions change.
func (c *chat) refusesToWithdraw(turn int, phrases ...string) {
	c.Helper()
	state := func() string {
		sessions, err := c.page.DSH.Sessions()
		c.Check(err)
		return fmt.Sprint(c.Sh(allFiles), c.session, len(sessions))
	}
	before := state()
	reply := c.withdraw(turn)
	c.shows(reply.Get("[ok,code,message]").Raw, append([]string{"false"}, phrases...)...)
	if after := state(); after != before {
		c.Errorf("before:\n%s\nafter:\n%s", before, after)
	}
}

func TestTheStatesDiskFillsUnderTheProxy(t *testing.T) {
	withOwnMounts(t, func() {
		disk := mountDisk(t, 16)
		d := newDeskWithHome(t, disk.newFolder(), `true`)
		c := d.startChat()
		c.say("run: echo 1 >a")
		c.say("run: echo 2 >a")

		disk.fill(0)
		d.Sh(writeNoise("mine", 64))
		c.refusesToWithdraw(2, "restore-failed", "no space left")
		timeline := c.say("run: echo 3 >a")
		d.Expect("cat a", "3")
		d.shows(timeline.Get("[turns.#.checkpoint,warning]").Raw, `["exact","exact","missing"]`, "checkpoint-failed", "no space left")
		c.refusesToWithdraw(3, "no-checkpoint")

		disk.empty()
		timeline = c.say("run: echo 4 >a; rm mine")
		d.shows(timeline.Get("[turns.#.checkpoint,warning]").Raw, `[["exact","exact","missing","exact"]]`)
		d.shows(c.withdraw(4).Raw, `"ok":true`)
		d.Expect("cat a; wc -c <mine", "3 65536")
		d.run("verify")

		disk.fill(0) // The proxy has set aside what pruning needs.
		d.run("prune", "--max-age", "0", "--include-recent")
		d.shows(d.run("list"), "No turn")
	})
}

func TestAnEditThatFillsTheDiskAfterItsPromptDoesNotClaimToHaveChangedNothing(t *testing.T) {
	withOwnMounts(t, func() {
		disk := mountDisk(t, 16)
		home := disk.newFolder()
		d := newDeskWithHome(t, home, `true`)
		host := dshtest.New(t, dshtest.Options{})
		var editing atomic.Bool
		relay := httputil.NewSingleHostReverseProxy(host.URL)
		between := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "session.prompt") && editing.CompareAndSwap(true, false) {
				// Else the journal's last block would have room for one more line.
				d.Sh("truncate -s %4096 " + filepath.Join(home, "rollback", "operations", "journal.jsonl"))
				disk.fill(0)
			}
			relay.ServeHTTP(w, r)
		}))
		t.Cleanup(between.Close)
		c := d.startChatThrough(host, between.URL)
		c.say("run: echo 1 >a")
		c.say("run: echo 2 >a")

		editing.Store(true)
		reply, _ := c.page.Plugin(t.Context(), map[string]any{"operation": "edit", "sessionId": c.session, "turn": 2, "text": "new", "files": true})
		d.shows(reply.Raw, `"code":"internal"`, "unfinished", "no space left")
		d.Expect("cat a", "1")

		disk.empty()
		d.Check(host.Model.WaitAsked("new"))
		c.withdraw(99) // Any rewind first settles what is unfinished.
		d.shows(c.call("timeline", map[string]any{}).Get("[turns.#,turns.1.prompts.0.text]").Raw, `[2,"new"]`)
	})
}

func TestTheWorkspacesDiskFillsDuringARestore(t *testing.T) {
	withOwnMounts(t, func() {
		d := newDesk(t, `true`)
		disk := mountDisk(t, 8)
		d.enter(disk.newFolder())
		d.Sh(`mkdir old; for i in 1 2 3 4; do ` + writeNoise("old/$i", 512) + `done; echo 1 >a`)
		original := d.Sh(allFiles)
		c := d.startChat()
		c.say("run: rm -r old; echo 2 >a; mkdir new; echo new >new/b")
		var listed struct{ Checkpoints []listedSpan }
		d.runJSON(&listed, "list")
		before := d.Sh(allFiles)

		// There is room for none of the files, for some, and for all but the last bytes.
		for _, room := range []int64{0, megabyte, 2 * megabyte} {
			disk.fill(room)
			c.refusesToWithdraw(1, "restore-failed", "no space left")
			d.expectFailure(1, "no space left", "restore", string(listed.Checkpoints[0].Before))
			if d.Expect(allFiles, before); disk.free() != room {
				t.Errorf("%d bytes are free, and %d were", disk.free(), room)
			}
		}
		disk.empty()
		d.shows(c.withdraw(1).Raw, `"ok":true`)
		d.Expect(allFiles, original)
		d.run("verify")
	})
}

// newCrowdedDesk has a repository and its store on one disk. Old turns' content
// lies between 8 MiB that the last turn needs, so no pack can simply be dropped.
func newCrowdedDesk(t *testing.T) (d *desk, disk smallDisk, kept string) {
	t.Helper()
	disk = mountDisk(t, 48)
	d = newDeskWithHome(t, disk.newFolder(), `true`)
	d.enter(disk.newFolder())
	d.Sh(gitRepository + `echo '* filter=large' >.git/info/attributes`)
	d.Age = 10 * day
	for i := range 8 {
		d.turn("old", writeNoise("scratch", 1024)+writeNoise(fmt.Sprint("kept", i), 1024))
	}
	d.Age = 0
	kept, _ = d.turn("recent", `rm kept*; git pack-refs --all`)
	return d, disk, kept
}

var pruneOldTurns = strings.Fields("prune --max-age 7d --include-recent")

func TestPruneOnAFullDisk(t *testing.T) {
	withOwnMounts(t, func() {
		d, disk, kept := newCrowdedDesk(t)
		d.Store.KeepReserve()
		disk.fill(0)
		d.shows(d.run(pruneOldTurns...), "Dropped 16 checkpoints and freed 7.0 MiB")
		if disk.free() < 6*megabyte {
			t.Errorf("only %d bytes are free", disk.free())
		}
		d.Expect(countRefs, "1")
		d.run("verify")

		disk.empty()
		d.run("restore", kept)
		d.Expect("cat kept* | wc -c", fmt.Sprint(8*megabyte))

		disk.fill(0)
		d.run("prune", "--max-age", "0", "--include-recent") // with the reserve that the last one put back
		d.Expect(countRefs, "0")
	})
}

func TestAPruneThatFoundNoRoomIsFinishedByTheNext(t *testing.T) {
	withOwnMounts(t, func() {
		d, disk, _ := newCrowdedDesk(t)
		disk.fill(64 << 10)
		d.expectFailure(1, "free a few megabytes", pruneOldTurns...)
		d.run("verify")
		disk.fill(3 * megabyte)
		d.shows(d.run("prune"), "Dropped 0 checkpoints and freed 7.0 MiB")
		d.run("verify")
	})
}

func TestForgetOnAFullDisk(t *testing.T) {
	withOwnMounts(t, func() {
		d, disk, _ := newCrowdedDesk(t)
		d.Store.KeepReserve()
		disk.fill(0)
		d.shows(d.run("forget", "--yes"), "Removed 18 checkpoints")
		if d.Expect(countRefs, "0"); disk.free() < 15*megabyte {
			t.Errorf("only %d bytes are free", disk.free())
		}
	})
}
