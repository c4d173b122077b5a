package tree

import "dsh-rollback/proxy/checkpoint/pack"

// Change is a path whose state differs between two snapshots.
type Change struct {
	Path     string
	Old, New Entry
}

// IsKnown reports whether both states were captured.
func (c Change) IsKnown() bool { return c.Old.Kind != Unknown && c.New.Kind != Unknown }

// Compare lists the differences between two snapshots, parents first. It reads
// only the folders that differ, and none that is Unknown on the other side.
func (r *Reader) Compare(from, to pack.Hash) ([]Change, error) {
	var changes []Change
	err := r.compare(&changes, Change{"", Root(from), Root(to)})
	return changes, err
}

func (r *Reader) compare(changes *[]Change, pair Change) error {
	if pair.Old == pair.New {
		return nil
	}
	if !pair.Old.Same(pair.New) {
		*changes = append(*changes, pair)
	}
	if !pair.IsKnown() {
		return nil
	}
	before, err := r.Children(pair.Old)
	if err != nil {
		return err
	}
	after, err := r.Children(pair.New)
	for err == nil && len(before)+len(after) > 0 {
		var old, current Child
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Name < after[0].Name:
			old, before = before[0], before[1:]
			current.Name = old.Name
		case len(before) == 0 || after[0].Name < before[0].Name:
			current, after = after[0], after[1:]
		default:
			old, current, before, after = before[0], after[0], before[1:], after[1:]
		}
		if old.Entry != current.Entry {
			err = r.compare(changes, Change{Join(pair.Path, current.Name), old.Entry, current.Entry})
		}
	}
	return err
}
