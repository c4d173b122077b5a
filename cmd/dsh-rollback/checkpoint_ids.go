package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

func spanName(span checkpoint.Span) string {
	if span.Kind == checkpoint.KindTurn {
		return fmt.Sprint("turn ", span.Turn)
	}
	return cmp.Or(string(span.Kind), "?")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
