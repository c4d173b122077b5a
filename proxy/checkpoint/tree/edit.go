package tree

import (
	"fmt"
	"maps"
	"slices"

	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/record"
)

// Edits gives paths their new states. A folder that is to become Absent stays
// if anything is left in it.
type Edits map[string]Entry

// Edit stores the snapshot that results from edits, and returns its root. The
// edits must include any folder that has to be made.
func (r *Reader) Edit(put PutFunc, root pack.Hash, edits Edits) (pack.Hash, error) {
	e := editor{r, put, edits, map[string]map[string]bool{}}
	for path := range edits {
		for path != "" {
			folder, name := Split(path)
			if e.touched[folder] == nil {
				e.touched[folder] = map[string]bool{}
			}
			e.touched[folder][name], path = true, folder
		}
	}
	result, err := e.edit("", Root(root))
	return result.Hash, err
}

type editor struct {
	*Reader
	put     PutFunc
	edits   Edits
	touched map[string]map[string]bool // by folder, the names at or above an edit
}

func (e editor) edit(path string, old Entry) (Entry, error) {
	target, edited := e.edits[path]
	if !edited {
		target = old
	}
	children, err := e.editChildren(path, old)
	if err != nil {
		return Entry{}, err
	}
	if target.Kind == Absent && old.Kind == Folder && len(children) > 0 {
		target = old
	}
	if target.Kind != Folder {
		if len(children) > 0 {
			return Entry{}, fmt.Errorf("%q cannot be a file while %q is kept: select both, or neither", path, Join(path, children[0].Name))
		}
		return target, nil
	}
	var listing record.Encoder
	for _, child := range children {
		Append(&listing, child)
	}
	target.Hash, err = e.put(listing, old.Hash)
	return target, err
}

func (e editor) editChildren(path string, folder Entry) ([]Child, error) {
	before, err := e.Children(folder)
	if err != nil {
		return nil, err
	}
	var after []Child
	for _, name := range slices.Sorted(maps.Keys(e.touched[path])) {
		entry, err := e.edit(Join(path, name), childNamed(before, name))
		if err != nil {
			return nil, err
		}
		for ; len(before) > 0 && before[0].Name <= name; before = before[1:] {
			if before[0].Name < name {
				after = append(after, before[0])
			}
		}
		if entry.Kind != Absent {
			after = append(after, Child{name, entry})
		}
	}
	return append(after, before...), nil
}
