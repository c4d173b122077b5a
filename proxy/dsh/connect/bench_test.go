package connect_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/dshtest"
)

// BenchmarkRewindCalls times each call of a rewind on the real DSH, as medians in milliseconds.
func BenchmarkRewindCalls(b *testing.B) {
	for _, turns := range []int{10, 300} {
		b.Run(fmt.Sprint(turns, "turns"), func(b *testing.B) {
			s := newScene(b, dshtest.New(b, dshtest.Options{}))
			s.turns(slices.Repeat([]string{strings.Repeat("word ", 240)}, turns)...)
			history := must(s.host.History(s.ctx, s.session, -1))
			ends := slices.DeleteFunc(history.Events, func(e dsh.Event) bool { return e.Kind != dsh.TurnEnd })
			workspace := must(s.host.Sidebar(s.ctx)).Workspaces[0].ID
			s.watch()
			var setup dsh.Setup
			var child string
			steps := []struct {
				name string
				run  func()
			}{
				{"Admit", func() { s.ok(s.host.Admit(s.ctx)) }},
				{"Sessions", func() { must(s.host.Sessions(s.ctx)) }},
				{"Running", func() { must(s.host.Running(s.ctx)) }},
				{"Sidebar", func() { must(s.host.Sidebar(s.ctx)) }},
				{"History", func() { must(s.host.History(s.ctx, s.session, history.LastSeq)) }},
				{"Setup", func() { setup = must(s.host.Setup(s.ctx, s.session)) }},
				{"Fork", func() { child = must(s.host.Fork(s.ctx, s.session, ends[turns-2].Seq)) }},
				{"ClearQueue", func() { s.ok(s.host.ClearQueue(s.ctx, child)) }},
				{"Apply", func() { s.ok(s.host.Apply(s.ctx, child, setup)) }},
				{"Flush", func() { s.ok(s.host.Flush(s.ctx, child)) }},
				{"Place", func() { s.ok(s.host.Place(s.ctx, workspace, child, "")) }},
				{"Archive", func() { s.ok(s.host.Archive(s.ctx, child)) }},
			}
			times := map[string][]time.Duration{}
			for b.Loop() {
				for _, step := range steps {
					start := time.Now()
					step.run()
					times[step.name] = append(times[step.name], time.Since(start))
				}
			}
			for name, samples := range times {
				slices.Sort(samples)
				b.ReportMetric(samples[len(samples)/2].Seconds()*1000, name+"-ms")
			}
		})
	}
}
