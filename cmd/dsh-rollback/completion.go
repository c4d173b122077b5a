package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dsh-rollback/proxy/checkpoint"
)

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
