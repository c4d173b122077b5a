package main

import (
	"strings"
	"testing"
)

const countRefs = `git for-each-ref refs/dsh-rollback | wc -l`

func TestUsageAndPrune(t *testing.T) {
	d := newDesk(t, gitRepository)
	d.Age = 10 * day
	d.turn("old", `head -c 300000 /dev/urandom >noise`)
	d.turn("old too", `rm noise`)
	d.Age = 0
	d.turn("recent", `echo b >b`)
	var usage struct {
		Bytes      int64
		Workspaces []workspaceUsage
	}
	if d.runJSON(&usage, "usage"); usage.Bytes < 300000 || usage.Workspaces[0].Spans != 3 {
		t.Errorf("usage %+v", usage)
	}
	d.shows(d.run("usage"), sized(usage.Bytes)+" 6 "+d.dir)

	d.shows(d.run("prune"), "Dropped 0 checkpoints")
	d.Expect(countRefs, "3")
	d.shows(d.run("prune", "--max-size", "1KiB"), "add --include-recent")
	d.Expect(countRefs, "1")
	d.shows(d.run("prune", "--max-age", "7d", "--include-recent"), "Dropped 4 checkpoints")
	if d.runJSON(&usage, "usage"); usage.Bytes > 100000 || usage.Workspaces[0].Spans != 1 {
		t.Errorf("usage %+v", usage)
	}
	d.run("prune", "--max-age", "0", "--include-recent")
	d.Expect(countRefs, "0")
}

func TestVerifyFindsDamage(t *testing.T) {
	d := newDesk(t, `seq 1000 >a`)
	before, _ := d.turn("edit", `echo new >a`)
	d.shows(d.run("verify"), "ok "+d.dir+": 2 checkpoints")
	d.damagePacks()
	d.shows(d.expectFailure(3, "damaged", "verify"), "DAMAGED "+d.dir, "broken: "+before)
	d.shows(d.expectFailure(3, "damaged", "verify", "--json"), `{"ok":false`)
	d.expectFailure(3, "damaged", "restore", before)
	d.Expect("cat a", "new")
}

func TestForget(t *testing.T) {
	d := newDesk(t, gitRepository+`mkdir inner`)
	outer := d.dir
	d.turn("outer", `echo b >b`)
	d.enter("inner")
	d.turn("inner", `echo c >c`)

	d.expectFailure(2, "and 1 git ref of "+d.dir, "forget")
	d.Expect(countRefs, "2")
	d.shows(d.run("forget", "--yes"), "Removed 2 checkpoints")
	d.Expect(countRefs+"; cat c", "1 c")
	d.expectFailure(2, "--yes -C "+outer, "forget", "--yes")

	d.atTerminal("yes\n")
	d.run("forget")
	d.Expect(countRefs+"; ls ../.git/refs; ls "+d.state+"/workspaces", "0 heads tags")
	if output := d.run("usage"); strings.Contains(output, outer) {
		t.Errorf("still stored:\n%s", output)
	}
}
