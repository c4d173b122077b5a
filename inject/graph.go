package inject

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// replacedIDs are the plugins whose features the client provides.
var replacedIDs = []string{EntryID, "dsh-session-toc"}

// An object keeps the fields that we do not know.
type object = map[string]any

// Graph returns DSH's boot graph with the client in place of the plugins that
// it replaces. The page holds one graph, and each "graph" frame another.
func (c *Client) Graph(graphJSON []byte) ([]byte, error) {
	rewritten, _, err := c.rewriteGraph(graphJSON)
	return rewritten, err
}

// rewriteGraph also returns the URLs of the scripts that are no longer loaded.
func (c *Client) rewriteGraph(graphJSON []byte) (rewritten []byte, dropped []string, err error) {
	var graph object
	var lists struct{ Entries, Batches []object }
	if err := errors.Join(json.Unmarshal(graphJSON, &graph), json.Unmarshal(graphJSON, &lists)); err != nil {
		return nil, nil, fmt.Errorf("unknown boot graph: %w", err)
	}
	if len(lists.Entries) == 0 {
		return nil, nil, errors.New("the boot graph has no entries")
	}

	ours := object{"id": EntryID, "url": ScriptPath + "?rev=" + c.rev, "rev": c.rev}
	entries := slices.DeleteFunc(lists.Entries, func(entry object) bool { return isReplaced(entry["id"]) })
	graph["entries"] = append(entries, ours)

	if lists.Batches != nil {
		var batches []object
		for _, batch := range lists.Batches {
			ids, _ := batch["entries"].([]any)
			if !slices.ContainsFunc(ids, isReplaced) {
				batches = append(batches, batch)
				continue
			}
			// The batch's script would register the replaced plugin, and DSH serves
			// no combination but its own, so the other members load one by one.
			dropped = append(dropped, fmt.Sprint(batch["url"]))
			for _, entry := range entries {
				if id, ok := entry["id"].(string); ok && slices.Contains(ids, any(id)) {
					batches = append(batches, batchOf(entry, batch["phase"]))
				}
			}
		}
		graph["batches"] = append(batches, batchOf(ours, "application"))
	}

	// Marshal escapes "<", so the result is safe inside a script element.
	rewritten, err = json.Marshal(graph)
	return rewritten, dropped, err
}

func isReplaced(id any) bool {
	name, _ := id.(string)
	return slices.Contains(replacedIDs, name)
}

func batchOf(entry object, phase any) object {
	return object{"phase": phase, "url": entry["url"], "rev": entry["rev"], "entries": []any{entry["id"]}}
}
