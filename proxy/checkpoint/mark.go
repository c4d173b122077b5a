package checkpoint

import (
	"errors"

	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/tree"
)

// marker gathers the objects that snapshots need.
type marker struct {
	*pack.Marks
	trees *tree.Reader
	// entered is apart from Marks: a listing may be marked as the base of an
	// edit, or as a file with the same bytes, without its children being marked.
	entered map[pack.Hash]bool
}

func newMarker(trees *tree.Reader) *marker {
	return &marker{trees.Objects.NewMarks(), trees, map[pack.Hash]bool{}}
}

func (m *marker) keepSnapshots(snapshots []Snapshot) error {
	for _, snapshot := range snapshots {
		if err := m.keep(tree.Root(snapshot.tree)); err != nil {
			return err
		}
	}
	return nil
}

// keep passes over damage: what a lost listing referred to cannot be restored.
func (m *marker) keep(entry Entry) error {
	var children []tree.Child
	var chunks []pack.Hash
	var err error
	switch {
	case entry.HasContent():
		chunks, err = tree.Chunks(m.trees.Objects, entry)
	case entry.Kind != tree.Folder || m.entered[entry.Hash]:
		return nil
	default:
		m.entered[entry.Hash] = true
		children, err = m.trees.Children(entry)
	}
	if err != nil && !errors.Is(err, ErrMissing) {
		return err
	}
	m.Keep(entry.Hash)
	for _, chunk := range chunks {
		m.Keep(chunk)
	}
	for _, child := range children {
		if err := m.keep(child.Entry); err != nil {
			return err
		}
	}
	return nil
}
