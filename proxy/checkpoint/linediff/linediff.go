// Package linediff compares two texts line by line.
package linediff

import (
	"slices"
	"strings"
)

const (
	contextLines = 3
	maxLines     = 5000 // shown in one diff; the counts go on
	maxLineBytes = 2000
)

// Hunk is a run of changed lines with their neighbours. Lines count from 1, and
// each starts with a space, + or -.
type Hunk struct {
	OldStart int      `json:"oldStart"`
	NewStart int      `json:"newStart"`
	Lines    []string `json:"lines"`
}

// Result is the difference between two texts.
type Result struct {
	Added, Removed int
	Hunks          []Hunk
	Truncated      bool
}

type line struct {
	sign byte
	text string
}

// Compare finds what turns before into after.
func Compare(before, after string) Result {
	script := editScript(slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after)))
	var result Result
	oldLine, newLine, shown, lastShown := 1, 1, 0, -2
	for i, current := range script {
		nearby := script[max(i-contextLines, 0):min(i+contextLines+1, len(script))]
		switch {
		case !slices.ContainsFunc(nearby, func(l line) bool { return l.sign != ' ' }):
		case shown == maxLines:
			result.Truncated = true
		default:
			if lastShown != i-1 {
				result.Hunks = append(result.Hunks, Hunk{OldStart: oldLine, NewStart: newLine})
			}
			result.show(current)
			shown, lastShown = shown+1, i
		}
		switch current.sign {
		case '+':
			result.Added, newLine = result.Added+1, newLine+1
		case '-':
			result.Removed, oldLine = result.Removed+1, oldLine+1
		default:
			oldLine, newLine = oldLine+1, newLine+1
		}
	}
	return result
}

func (r *Result) show(l line) {
	text := strings.TrimSuffix(strings.TrimSuffix(l.text, "\n"), "\r")
	if len(text) > maxLineBytes {
		text, r.Truncated = strings.ToValidUTF8(text[:maxLineBytes], "")+"…", true
	}
	hunk := &r.Hunks[len(r.Hunks)-1]
	hunk.Lines = append(hunk.Lines, string(l.sign)+strings.ToValidUTF8(text, "\uFFFD"))
}
