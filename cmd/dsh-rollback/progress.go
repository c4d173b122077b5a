package main

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
)

// progress counts work. Its methods may be called from any goroutine.
type progress struct{ done, total atomic.Int64 }

func (p *progress) count(done int) { p.done.Store(int64(done)) }

func (p *progress) countOf(done, total int) {
	p.count(done)
	p.total.Store(int64(total))
}

func (p *progress) String() string {
	switch done, total := p.done.Load(), p.total.Load(); {
	case total > 0:
		return fmt.Sprintf(" %d%%,", 100*done/total)
	case done > 0:
		return " " + humanize.Comma(done) + ","
	}
	return ""
}

// during shows how work is going, once it has taken long enough to wonder. A
// terminal gets one line that is redrawn and then wiped, and a log a line now and then.
func (c *console) during(activity string, work func(*progress) error) error {
	stderr := c.cmd.ErrOrStderr()
	interval, layout := 5*time.Second, "%-*s\n"
	if isTerminal(stderr) {
		interval, layout = 300*time.Millisecond, "%-*s\r"
	}
	var p progress
	var drawing sync.WaitGroup
	finished := make(chan struct{})
	drawing.Go(func() {
		width := 0
		for start := time.Now(); ; {
			select {
			case <-time.After(interval):
				text := fmt.Sprintf("%s:%s %.0f s", activity, &p, time.Since(start).Seconds())
				fmt.Fprintf(stderr, layout, width, text)
				width = utf8.RuneCountInString(text)
			case <-finished:
				if width > 0 && isTerminal(stderr) {
					fmt.Fprintf(stderr, layout, width, "")
				}
				return
			}
		}
	})
	defer drawing.Wait()
	defer close(finished)
	return work(&p)
}
