package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// doctorReport prints one line for each check.
type doctorReport struct {
	out           io.Writer
	total, failed int
}

func (r *doctorReport) add(topic, finding string, err error) {
	r.total++
	status := "ok"
	if err != nil {
		r.failed++
		status = "FAIL"
		finding = strings.TrimPrefix(finding+": "+err.Error(), ": ")
	}
	fmt.Fprintf(r.out, "%-4s  %-12s  %s\n", status, topic, fitToPaste(finding))
}

// fitToPaste hides the user's name in paths, and keeps DSH's messages to one line of plain text.
func fitToPaste(text string) string {
	const separator = string(filepath.Separator)
	if home, err := os.UserHomeDir(); err == nil {
		text = strings.ReplaceAll(text, home+separator, "~"+separator)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) {
			return r
		}
		return ' '
	}, text)
}
