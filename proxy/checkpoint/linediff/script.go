package linediff

import (
	"time"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// patience is spent on finding the shortest diff. After it the diff is still
// right, but longer.
const patience = 250 * time.Millisecond

// editScript lists every line of both texts in order, with its sign.
func editScript(before, after []string) []line {
	script := make([]line, 0, max(len(before), len(after)))
	add := func(sign byte, texts []string) {
		for _, text := range texts {
			script = append(script, line{sign, text})
		}
	}
	head, tail := sameEnds(before, after)
	add(' ', before[:head])
	ending := before[len(before)-tail:]
	before, after = before[head:len(before)-tail], after[head:len(after)-tail]

	oldShared, newShared := shared(before, after)
	oldLines, newLines := oldShared.lines, newShared.lines
	oldAt, newAt := 0, 0
	for _, run := range align(oldShared.symbols, newShared.symbols) {
		for range run.Text {
			if run.Type == diffmatchpatch.DiffEqual {
				add('-', before[oldAt:oldLines[0]])
				add('+', after[newAt:newLines[0]])
				add(' ', before[oldLines[0]:][:1])
				oldAt, newAt = oldLines[0]+1, newLines[0]+1
			}
			if run.Type != diffmatchpatch.DiffInsert {
				oldLines = oldLines[1:]
			}
			if run.Type != diffmatchpatch.DiffDelete {
				newLines = newLines[1:]
			}
		}
	}
	add('-', before[oldAt:])
	add('+', after[newAt:])
	add(' ', ending)
	return script
}

// sameEnds counts the lines that both texts start with, and those that they end with.
func sameEnds(before, after []string) (head, tail int) {
	shorter := min(len(before), len(after))
	for head < shorter && before[head] == after[head] {
		head++
	}
	for head+tail < shorter && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	return head, tail
}

// align avoids the differ's shortcuts. They pay no heed to its deadline, and take
// hours on a large file of equal lines.
func align(before, after []rune) []diffmatchpatch.Diff {
	differ := diffmatchpatch.New()
	differ.DiffTimeout = 0
	if min(len(before), len(after)) < 2 { // too short to bisect
		return differ.DiffMainRunes(before, after, false)
	}
	return differ.DiffBisect(string(before), string(after), time.Now().Add(patience))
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
