package scan

import (
	"cmp"
	"slices"

	"dsh-rollback/proxy/checkpoint/tree"
)

type weight struct{ paths, bytes int64 }

// fit leaves out the heaviest parts of a workspace until it is within limits,
// so that a data set costs its own checkpoints and not those of the code.
func (f *folder) fit(limits Limits) {
	f.weigh()
	if excess := f.weight.paths - limits.Paths; excess > 0 {
		f.shed(excess, func(w weight) int64 { return w.paths })
		f.weigh()
	}
	if excess := f.weight.bytes - limits.Bytes; excess > 0 {
		f.shed(excess, func(w weight) int64 { return w.bytes })
	}
}

func (f *folder) weigh() {
	f.weight = weight{}
	for i := range f.items {
		it := &f.items[i]
		if it.skip == 0 && it.kind == tree.Folder {
			it.folder.weigh()
		}
		w := it.weight()
		f.weight.paths += w.paths
		f.weight.bytes += w.bytes
	}
}

func (it *item) weight() weight {
	switch {
	case it.skip != 0:
		return weight{}
	case it.kind == tree.Folder:
		return weight{it.folder.weight.paths + 1, it.folder.weight.bytes}
	}
	return weight{1, it.size}
}

func (f *folder) shed(excess int64, measure func(weight) int64) {
	heaviest := make([]*item, len(f.items))
	for i := range f.items {
		heaviest[i] = &f.items[i]
	}
	slices.SortStableFunc(heaviest, func(a, b *item) int { return cmp.Compare(measure(b.weight()), measure(a.weight())) })
	for _, it := range heaviest {
		amount := measure(it.weight())
		if excess <= 0 {
			return
		}
		if it.kind == tree.Folder && amount > excess {
			it.folder.shed(excess, measure)
			return
		}
		it.leaveOut()
		excess, f.stale = excess-amount, true
	}
}

// leaveOut marks what is below too, so that none of it is read.
func (it *item) leaveOut() {
	if it.skip == 0 && it.kind == tree.Folder {
		it.folder.stale = true
		for i := range it.folder.items {
			it.folder.items[i].leaveOut()
		}
	}
	it.skip = cmp.Or(it.skip, tree.TooMany)
}
