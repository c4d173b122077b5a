package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
)

const (
	shortIDLength = 8
	// minIDLength keeps a slip of the finger from naming a checkpoint.
	minIDLength = 4
)

func shortID(id checkpoint.ID) string { return string(id[:min(len(id), shortIDLength)]) }

// findCheckpoint takes an id, or the start of one.
func findCheckpoint(workspace *checkpoint.Workspace, text string) (checkpoint.Snapshot, error) {
	snapshots, err := workspace.Snapshots()
	if err != nil {
		return checkpoint.Snapshot{}, err
	}
	prefix := strings.ToLower(text)
	snapshots = slices.DeleteFunc(snapshots, func(s checkpoint.Snapshot) bool { return !strings.HasPrefix(string(s.ID), prefix) })
	switch {
	case len(snapshots) == 0 || len(text) < minIDLength:
		return checkpoint.Snapshot{}, fmt.Errorf(`%s has no checkpoint %q. Give at least %d characters of an id from "dsh-rollback list"`,
			workspace.Dir(), text, minIDLength)
	case len(snapshots) > 1:
		return checkpoint.Snapshot{}, fmt.Errorf("%q could be %s or %s: give more of it", text, snapshots[0].ID, snapshots[1].ID)
	}
	return snapshots[0], nil
}

// completeCheckpoints offers ids, newest first, for the first few arguments, and files after them.
func (in *invocation) completeCheckpoints(arguments int) {
	const maxOffers = 100
	in.cmd.ValidArgsFunction = func(_ *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) >= arguments {
			return nil, cobra.ShellCompDirectiveDefault
		}
		var offers []cobra.Completion
		offered := map[checkpoint.ID]bool{"": true}
		for _, span := range slices.Backward(in.spansToComplete()) {
			for i, id := range []checkpoint.ID{span.After, span.Before} {
				if !offered[id] && strings.HasPrefix(shortID(id), typed) && len(offers) < maxOffers {
					offered[id] = true
					about := []string{"after ", "before "}[i] + strings.TrimSpace(spanName(span)+" "+oneLine(span.Label))
					offers = append(offers, cobra.CompletionWithDesc(shortID(id), plain(about)))
				}
			}
		}
		return offers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
	}
}

// spansToComplete keeps quiet about errors, which the command itself will report.
func (in *invocation) spansToComplete() []checkpoint.Span {
	if in.open() != nil {
		return nil
	}
	defer in.store.Close()
	workspace, err := in.workspace()
	if err != nil {
		return nil
	}
	spans, _ := workspace.Spans()
	return spans
}

func spanName(span checkpoint.Span) string {
	if span.Kind == checkpoint.KindTurn {
		return fmt.Sprint("turn ", span.Turn)
	}
	return cmp.Or(string(span.Kind), "?")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
