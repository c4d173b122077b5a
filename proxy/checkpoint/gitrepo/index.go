package gitrepo

import (
	"bytes"
	"encoding/hex"
	"errors"
	"path/filepath"
	"slices"
	"strings"
)

const sha1Size, sha256Size = 20, 32

var errBadIndex = errors.New("git's index is damaged, or of an unknown version")

// IndexEntry is a tracked path, from the top of the work tree. A submodule is one
// path. A folder left out of a sparse checkout ends in "/".
type IndexEntry struct {
	Path string
	// Frozen means that git does not look at the file: it is outside a sparse
	// checkout, or marked with --skip-worktree or --assume-unchanged.
	Frozen bool
}

// IndexPath is the file that Index reads.
func (r Repository) IndexPath() string { return filepath.Join(r.GitDir, "index") }

// Tracked lists the paths in the index, sorted.
func (r Repository) Tracked(config Config) ([]string, error) {
	entries, err := r.Index(config)
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = entry.Path
	}
	return paths, err
}

// Index lists the index, by path.
func (r Repository) Index(config Config) ([]IndexEntry, error) {
	hashSize := sha1Size
	if config.SHA256 {
		hashSize = sha256Size
	}
	data := ReadFile(r.IndexPath())
	if len(data) == 0 {
		return nil, nil
	}
	entries, link, err := parseIndex(data, hashSize)
	if err != nil {
		return nil, err
	}
	if base := link.take(hashSize); len(bytes.Trim(base, "\x00")) > 0 {
		shared, _, err := parseIndex(ReadFile(filepath.Join(r.GitDir, "sharedindex."+hex.EncodeToString(base))), hashSize)
		if err != nil {
			return nil, err
		}
		entries = mergeSplit(shared, entries, link)
	}
	return slices.CompactFunc(entries, func(a, b IndexEntry) bool { return a.Path == b.Path }), nil // A conflict has up to three.
}

// mergeSplit applies a split index to the shared one. Its first entries have no
// names, and replace shared ones.
func mergeSplit(shared, own []IndexEntry, link *fields) []IndexEntry {
	for _, deleted := range link.bitmap(len(shared)) {
		shared[deleted].Path = ""
	}
	for i, replaced := range link.bitmap(len(shared)) {
		shared[replaced].Frozen = i < len(own) && own[i].Frozen
	}
	entries := slices.DeleteFunc(append(shared, own...), func(entry IndexEntry) bool { return entry.Path == "" })
	slices.SortFunc(entries, func(a, b IndexEntry) int { return strings.Compare(a.Path, b.Path) })
	return entries
}

// parseIndex follows gitformat-index(5). It returns the entries in order, and the
// split index extension.
func parseIndex(data []byte, hashSize int) (entries []IndexEntry, link *fields, err error) {
	const statSize, maxPath = 40, 1 << 12
	const assumeValid, extended, skipWorktree = 0x8000, 0x4000, 0x4000
	file := fields{rest: data[:max(len(data)-hashSize, 0)]}
	magic, version, count := string(file.take(4)), file.number(4), file.number(4)
	if magic != "DIRC" || version < 2 || version > 4 || count > len(data)/statSize {
		return nil, nil, errBadIndex
	}
	entries = make([]IndexEntry, count)
	previous := ""
	for i := range entries {
		start := len(file.rest)
		file.take(statSize + hashSize)
		flags, moreFlags, kept := file.number(2), 0, 0
		if flags&extended != 0 {
			moreFlags = file.number(2)
		}
		if version == 4 {
			kept = len(previous) - file.varint()
		}
		name := file.take(bytes.IndexByte(file.rest, 0))
		if file.take(1); version < 4 {
			file.take((len(file.rest) - start) & 7) // pads the entry to a multiple of 8
		}
		if file.short || kept < 0 || kept > min(len(previous), maxPath) {
			return nil, nil, errBadIndex
		}
		previous = previous[:kept] + string(name)
		entries[i] = IndexEntry{previous, flags&assumeValid != 0 || moreFlags&skipWorktree != 0}
	}
	for len(file.rest) > 0 {
		if name, extension := string(file.take(4)), file.take(file.number(4)); name == "link" {
			return entries, &fields{rest: extension}, nil
		}
	}
	return entries, &fields{}, nil
}

// bitmap lists the set bits, below limit, of an EWAH bitmap: marker words, each
// giving a run of equal words and a count of the literal ones that follow.
func (f *fields) bitmap(limit int) (set []int) {
	f.take(4)
	words := fields{rest: f.take(8 * f.number(4))}
	f.take(4)
	at := 0
	add := func(word uint64) {
		for bit := 0; bit < 64 && at < limit; bit, at = bit+1, at+1 {
			if word>>bit&1 == 1 {
				set = append(set, at)
			}
		}
	}
	for len(words.rest) > 0 {
		marker := uint64(words.number(8))
		for run := marker >> 1 & 0xffffffff; run > 0 && at < limit; run-- {
			add(-(marker & 1))
		}
		for literals := marker >> 33; literals > 0 && len(words.rest) > 0; literals-- {
			add(uint64(words.number(8)))
		}
	}
	return set
}
