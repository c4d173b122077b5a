package main

import (
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
)

// restoreReport is what a restore did, or would do.
type restoreReport struct {
	Workspace  string               `json:"workspace"`
	Checkpoint checkpoint.ID        `json:"checkpoint"`
	DryRun     bool                 `json:"dryRun"`
	Files      []restoredFile       `json:"files"`
	Skipped    []checkpoint.Skipped `json:"skipped"`
	HeadMoved  bool                 `json:"headMoved"`
	Warnings   []string             `json:"warnings"`
	Rescue     checkpoint.ID        `json:"rescue,omitempty"`
	Undo       string               `json:"undo,omitempty"`

	taken time.Time
}

type restoredFile struct {
	Path   string            `json:"path"`
	Action checkpoint.Action `json:"action"`
}

func newRestoreReport(workspace *checkpoint.Workspace, target checkpoint.Snapshot, plan *checkpoint.Plan, files []checkpoint.PlannedFile, filter pathFilter) restoreReport {
	report := restoreReport{
		Workspace: workspace.Dir(), Checkpoint: target.ID, HeadMoved: plan.HeadMoved, taken: target.Finished,
		Files: make([]restoredFile, len(files)),
		Skipped: slices.DeleteFunc(append([]checkpoint.Skipped{}, plan.Skipped...), func(skipped checkpoint.Skipped) bool {
			return !filter.passes(checkpoint.Change{RawPath: skipped.Path})
		}),
	}
	for i, file := range files {
		report.Files[i] = restoredFile{file.Path, file.Action}
	}
	return report
}

func (r restoreReport) print(in *invocation) {
	const maxSkipped = 5
	for _, file := range r.Files {
		in.line("%-6s  %s", file.Action, file.Path)
	}
	for _, skipped := range r.Skipped[:min(len(r.Skipped), maxSkipped)] {
		in.line("leave   %s  (%s)", skipped.Path, skipped.Reason)
	}
	if len(r.Skipped) > maxSkipped {
		in.line("leave   %s out of scope, which --json lists", counted(len(r.Skipped)-maxSkipped, "more path"))
	}
	if r.HeadMoved {
		in.line("Git's HEAD has moved since the checkpoint. It stays where it is.")
	}
	target := shortID(r.Checkpoint) + " (" + r.taken.Local().Format(timeLayout) + ")"
	switch {
	case len(r.Files) == 0:
		in.line("Nothing to restore: the files are as they were at %s.", target)
	case r.DryRun:
		for _, warning := range r.Warnings {
			in.line("Warning: %s.", warning)
		}
		in.line("Would restore %s in %s to %s.", counted(len(r.Files), "file"), r.Workspace, target)
	default:
		in.line("Restored %s in %s to %s.", counted(len(r.Files), "file"), r.Workspace, target)
		in.line("To take this back: %s", r.Undo)
	}
}

// undoCommand repeats the flags that led to this store and workspace.
func undoCommand(cmd *cobra.Command, rescue checkpoint.ID) string {
	words := []string{cmd.CommandPath(), "--undo", shortID(rescue)}
	for _, name := range []string{workspaceFlag, "state-dir", "dsh-home"} {
		if flag := cmd.Flags().Lookup(name); flag.Changed {
			words = append(words, "--"+name, shellWord(flag.Value.String()))
		}
	}
	return strings.Join(words, " ")
}

var bareWord = regexp.MustCompile(`^[\pL\pN_./:-]+$`)

func shellWord(text string) string {
	switch {
	case bareWord.MatchString(text):
		return text
	case runtime.GOOS == "windows" && !strings.ContainsAny(text, "$`"):
		return `"` + strings.ReplaceAll(text, `\`, "/") + `"`
	case runtime.GOOS == "windows": // Only PowerShell's own quotes keep these plain.
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
