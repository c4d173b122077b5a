package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/spf13/cobra"
)

func TestListShowsTurnsAndRestores(t *testing.T) {
	d := newDesk(t, gitRepository+`mkdir -p src/deep`)
	before, after := d.turn("添加\n一个文件", `echo b >b; echo more >>a`)
	commit := d.Sh(`git for-each-ref --format='%(objectname)' refs/dsh-rollback`)
	rescue := d.undoOf(d.run("restore", before))[2]
	open := d.OpenTurn("still going")
	t.Chdir("src/deep")
	d.shows(d.run("list"), "Workspace "+d.dir, before+" "+after+" 2 "+commit[:10]+" 01234567 turn 1 添加 一个文件",
		rescue, "restore to "+before, "rescue copy: "+rescue, shortID(open.Before)+" (open)", "turn 2 still going")

	var listed struct{ Checkpoints []listedSpan }
	d.runJSON(&listed, "list")
	if first := listed.Checkpoints[0]; len(listed.Checkpoints) != 3 || first.Label != "添加\n一个文件" || d.Sh("git rev-parse "+first.GitRef) != commit {
		t.Errorf("listed %+v", listed)
	}
	d.turn("latest", `echo c >c`)
	if d.runJSON(&listed, "list", "-n", "1"); listed.Checkpoints[0].GitCommit == "" || listed.Checkpoints[0].GitCommit == commit {
		t.Errorf("listed %+v", listed)
	}
	if output := d.run("list", "-n", "2"); strings.Contains(output, "turn 1") || !strings.Contains(output, "turn 2") {
		t.Errorf("the last two:\n%s", output)
	}
}

func TestDiff(t *testing.T) {
	d := newDesk(t, `mkdir src; printf 'one\ntwo\n' >src/a; echo gone >gone`)
	before, after := d.turn("edit", `printf 'one\n2\n' >src/a; rm gone; printf '\0' >blob`)
	d.shows(d.run("diff", before, strings.ToUpper(after[:5])),
		"create blob (binary) delete gone (+0 -1)", "-gone", "modify src/a (+1 -1) @@ -1 +1 @@ one -two +2 3 files changed, +1 -2")
	d.shows(d.run("diff", after), "0 files changed")

	d.Sh(`echo three >>src/a; echo x >src2`)
	t.Chdir("src")
	if got := oneLine(d.run("diff", after, "--stat", "--", ".")); got != "modify src/a (+1 -0) 1 file changed, +1 -0" {
		t.Errorf("a folder against now: %s", got)
	}
	var diff struct{ Files []fileDiff }
	d.runJSON(&diff, "diff", after, "--", "../src2")
	if len(diff.Files) != 1 || diff.Files[0].Path != "src2" || diff.Files[0].Hunks[0].Lines[0] != "+x" {
		t.Errorf("diff %+v", diff)
	}
}

func TestEscapesStayText(t *testing.T) {
	const hostile = "\x1b]0;title\a\u009b2J\u202e\x7f\r"
	d := newDesk(t, `true`)
	d.Check(os.Mkdir("in"+hostile, 0o700))
	d.enter("in" + hostile)
	before, after := d.turn("say "+hostile+"!", "echo '"+hostile+"!' >'name"+hostile+"\nline'")
	_, err := d.try("diff", hostile)
	outputs := []string{err.Error(), d.run("__complete", "diff", "")}
	for _, args := range [][]string{{"list"}, {"diff", before, after}, {"restore", before, "--dry-run"}, {"usage"}, {"verify"}} {
		outputs = append(outputs, d.run(args...), d.run(append(args, "--json")...))
	}
	for _, output := range outputs {
		if strings.ContainsAny(output, "\x1b\a\u009b\u202e\x7f\r") || strings.Contains(output, "\nline") || !strings.Contains(output, "]0;title") {
			t.Errorf("printed %q", output)
		}
	}
	var diff struct{ Files []fileDiff }
	if d.runJSON(&diff, "diff", before, after); diff.Files[0].Path != "name"+hostile+"\nline" {
		t.Errorf("JSON changed the name to %q", diff.Files[0].Path)
	}
}

func TestCompletionOffersCheckpoints(t *testing.T) {
	d := newDesk(t, `true`)
	first, _ := d.turn("first prompt", `echo 1 >a`)
	_, last := d.turn("second prompt", `echo 2 >a`)
	t.Chdir(t.TempDir())
	d.shows(d.run("__complete", "restore", "-C", d.dir, ""), last+" after turn 2 second prompt", first+" before turn 1 first prompt")
	for want, args := range map[string][]string{
		first + " before turn 1 first prompt :36": {"diff", "-C", d.dir, last, first[:6]},
		":0":  {"restore", "-C", d.dir, first, ""},
		":36": {"restore", ""},
	} {
		if got := oneLine(d.run(append([]string{"__complete"}, args...)...)); got != want {
			t.Errorf("%q offers %q, want %q", args, got, want)
		}
	}
}

func TestCheckpointCommandsNameTheCauseOfBadInput(t *testing.T) {
	d := newDesk(t, `mkdir node_modules; echo a >a`)
	before, _ := d.turn("edit", `echo b >a`)
	missing := filepath.Join(t.TempDir(), "missing")
	for phrase, args := range map[string][]string{
		"no checkpoint store at":                 {"list", "--state-dir", missing},
		"no checkpoint store at " + d.dir:        {"prune", "--state-dir", d.dir},
		"-C names no folder":                     {"forget", "--yes", "-C", ""},
		"is in no workspace":                     {"list", "-C", t.TempDir()},
		"no such file":                           {"list", "-C", missing},
		"usage: dsh-rollback restore CHECKPOINT": {"restore"},
		"usage: dsh-rollback diff FROM":          {"diff", "--", "a"},
		`has no checkpoint "1111"`:               {"restore", "1111"},
		"at least 4 characters":                  {"restore", before[:2]},
		`Paths go after "--"`:                    {"diff", before, "a"},
		`has no "typo"`:                          {"restore", before, "a", "typo"},
		"scope: ignored":                         {"restore", before, "node_modules/x"},
		`"../a" is not a path in`:                {"restore", before, "../a"},
		`"" is not a path in`:                    {"restore", before, ""},
		"not the rescue copy":                    {"restore", "--undo", before},
		`--max-age "7" is not`:                   {"prune", "--max-age", "7"},
		`--max-age "-1h" is not`:                 {"prune", "--max-age=-1h"},
		`--max-size "5" is not`:                  {"prune", "--max-size", "5"},
	} {
		d.expectFailure(1, phrase, args...)
	}
	d.Expect("cat a; ls; test ! -e "+missing, "b a node_modules")
}

func TestProgressAppearsOnlyOnLongWork(t *testing.T) {
	shown := func(duration time.Duration) (output string) {
		synctest.Test(t, func(t *testing.T) {
			var stderr strings.Builder
			c := console{cmd: &cobra.Command{}}
			c.cmd.SetErr(&stderr)
			if err := c.during("Working", func(p *progress) error { p.countOf(1, 4); time.Sleep(duration); return nil }); err != nil {
				t.Error(err)
			}
			output = stderr.String()
		})
		return output
	}
	if quick, long := shown(time.Second), shown(6*time.Second); quick != "" || long != "Working: 25%, 5 s\n" {
		t.Errorf("a log got %q and %q", quick, long)
	}
	pretendTerminal(t)
	if quick, long := shown(time.Millisecond), shown(400*time.Millisecond); quick != "" || long != "Working: 25%, 0 s\r                 \r" {
		t.Errorf("a terminal got %q and %q", quick, long)
	}
}
