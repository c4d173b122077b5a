// Package linediff compares two texts line by line.
package linediff

import (
	"slices"
	"strings"
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"
)

const (
	contextLines = 3
	maxLines     = 5000 // shown in one diff; the counts go on
	maxLineBytes = 2000
	// patience is spent on finding the shortest diff. After it the diff is
	// still right, but longer.
	patience = 250 * time.Millisecond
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
		text, r.Truncated = text[:maxLineBytes]+"…", true
	}
	hunk := &r.Hunks[len(r.Hunks)-1]
	hunk.Lines = append(hunk.Lines, string(l.sign)+strings.ToValidUTF8(text, "\uFFFD"))
}

// editScript lists every line of both texts in order, with its sign.
func editScript(before, after []string) []line {
	oldShared, newShared := shared(before, after)
	differ := diffmatchpatch.New()
	differ.DiffTimeout = patience
	script := make([]line, 0, max(len(before), len(after)))
	oldAt, newAt := 0, 0
	advance := func(oldTo, newTo int) {
		for ; oldAt < oldTo; oldAt++ {
			script = append(script, line{'-', before[oldAt]})
		}
		for ; newAt < newTo; newAt++ {
			script = append(script, line{'+', after[newAt]})
		}
	}
	oldLines, newLines := oldShared.lines, newShared.lines
	for _, run := range differ.DiffMainRunes(oldShared.symbols, newShared.symbols, false) {
		for range run.Text {
			if run.Type == diffmatchpatch.DiffEqual {
				advance(oldLines[0], newLines[0])
				script = append(script, line{' ', before[oldAt]})
				oldAt, newAt = oldAt+1, newAt+1
			}
			if run.Type != diffmatchpatch.DiffInsert {
				oldLines = oldLines[1:]
			}
			if run.Type != diffmatchpatch.DiffDelete {
				newLines = newLines[1:]
			}
		}
	}
	advance(len(before), len(after))
	return script
}

// sequence is some of a text's lines, each as a rune, which the differ works on.
type sequence struct {
	symbols []rune
	lines   []int
}

// shared keeps the lines that occur in both texts. No other line can be matched,
// and without them a rewritten file takes no time.
func shared(before, after []string) (oldShared, newShared sequence) {
	const firstSymbol, lastSymbol = 0x10000, 0x10ffff // clear of surrogates and U+FFFD
	symbols := make(map[string]rune, len(before))
	for _, text := range before {
		symbols[text] = 0
	}
	next := rune(firstSymbol)
	for _, text := range after {
		if symbol, inBoth := symbols[text]; inBoth && symbol == 0 && next <= lastSymbol {
			symbols[text], next = next, next+1
		}
	}
	keep := func(lines []string) (kept sequence) {
		for i, text := range lines {
			if symbol := symbols[text]; symbol != 0 {
				kept.symbols, kept.lines = append(kept.symbols, symbol), append(kept.lines, i)
			}
		}
		return kept
	}
	return keep(before), keep(after)
}
