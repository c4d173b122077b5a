package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// A subject is one way to do a row's work: ours, or a peer's.
type subject struct {
	name    string
	prepare func() error // optional; runs before each round, and is not timed
	work    func() error
}

// compare times the subjects and prints their medians. Ours comes first.
func compare(row string, rounds int, subjects ...subject) error {
	figures, err := timeSubjects(rounds, subjects...)
	if err != nil {
		return fmt.Errorf("%s: %w", row, err)
	}
	report(row, seconds, figures...)
	return nil
}

// timeSubjects returns each subject's median in seconds. The subjects take
// turns, so that other load on the machine falls on all alike.
func timeSubjects(rounds int, subjects ...subject) ([]figure, error) {
	samples := make([][]float64, len(subjects))
	for range rounds {
		for i, s := range subjects {
			if s.prepare != nil {
				if err := s.prepare(); err != nil {
					return nil, fmt.Errorf("%s: %w", s.name, err)
				}
			}
			start := time.Now()
			if err := s.work(); err != nil {
				return nil, fmt.Errorf("%s: %w", s.name, err)
			}
			samples[i] = append(samples[i], time.Since(start).Seconds())
		}
	}
	figures := make([]figure, len(subjects))
	for i, s := range subjects {
		figures[i] = figure{s.name, median(samples[i])}
	}
	return figures, nil
}

func median(samples []float64) float64 {
	return slices.Sorted(slices.Values(samples))[len(samples)/2]
}

// A figure is one subject's result.
type figure struct {
	name  string
	value float64
}

// report prints a row: our figure first, then each peer's with its ratio to ours.
func report(row string, unit func(float64) string, figures ...figure) {
	cells := make([]string, len(figures))
	for i, f := range figures {
		cells[i] = f.name + " " + unit(f.value)
		if ours := figures[0].value; i > 0 && ours > 0 {
			cells[i] += fmt.Sprintf(" (%.2f×)", f.value/ours)
		}
	}
	fmt.Printf("  %-40s %s\n", row, strings.Join(cells, " | "))
}

func seconds(value float64) string   { return humanize.SIWithDigits(value, 2, "s") }
func byteSize(value float64) string  { return humanize.IBytes(uint64(value)) }
func count(value float64) string     { return humanize.Comma(int64(value)) }
func perSecond(value float64) string { return count(value) + "/s" }
