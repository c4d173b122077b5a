package gitrepo

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"path/filepath"
	"slices"
)

var errBadIndex = errors.New("git's index is damaged, or of an unknown version")

// IndexPath is the file that Tracked reads.
func (r Repository) IndexPath() string { return filepath.Join(r.GitDir, "index") }

// Tracked lists the paths in the index, sorted and relative to the work tree.
// A submodule is one path. A folder left out of a sparse checkout ends in "/".
func (r Repository) Tracked(config Config) ([]string, error) {
	hashSize := 20
	if config.SHA256 {
		hashSize = 32
	}
	data := ReadFile(r.IndexPath())
	if len(data) == 0 {
		return nil, nil
	}
	paths, link, err := parseIndex(data, hashSize)
	if err != nil {
		return nil, err
	}
	// A split index holds only the difference from a shared one. Its entries
	// without a name replace shared entries, whose names stay.
	if len(link) >= hashSize && len(bytes.Trim(link[:hashSize], "\x00")) > 0 {
		shared, _, err := parseIndex(ReadFile(filepath.Join(r.GitDir, "sharedindex."+hex.EncodeToString(link[:hashSize]))), hashSize)
		if err != nil {
			return nil, err
		}
		clearDeleted(shared, link[hashSize:])
		paths = append(shared, paths...)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	slices.Sort(paths)
	return slices.Compact(paths), nil // A conflict lists a path up to three times.
}

// parseIndex follows gitformat-index(5). It returns the names in order, and the
// split index extension.
func parseIndex(data []byte, hashSize int) (paths []string, link []byte, err error) {
	const headerSize, statSize, extendedFlag, maxPath = 12, 40, 0x40, 1 << 12
	if len(data) < headerSize+hashSize || string(data[:4]) != "DIRC" {
		return nil, nil, errBadIndex
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 || int64(count) > int64(len(data)/statSize) {
		return nil, nil, errBadIndex
	}
	rest := data[headerSize : len(data)-hashSize]
	paths = make([]string, count)
	previous := ""
	for i := range paths {
		nameAt := statSize + hashSize + 2
		if len(rest) > nameAt && rest[nameAt-2]&extendedFlag != 0 {
			nameAt += 2
		}
		if len(rest) <= nameAt {
			return nil, nil, errBadIndex
		}
		kept := 0
		if version == 4 {
			dropped, size := offsetVarint(rest[nameAt:])
			kept, nameAt = len(previous)-dropped, nameAt+size
		}
		length := bytes.IndexByte(rest[nameAt:], 0)
		if length < 0 || kept < 0 || kept > maxPath {
			return nil, nil, errBadIndex
		}
		paths[i] = previous[:kept] + string(rest[nameAt:][:length])
		size := nameAt + length + 1
		if version < 4 {
			size = (size + 7) &^ 7
		}
		previous, rest = paths[i], rest[min(size, len(rest)):]
	}
	return paths, extension(rest, "link"), nil
}

func extension(data []byte, name string) []byte {
	for len(data) >= 8 {
		size := min(int64(binary.BigEndian.Uint32(data[4:])), int64(len(data)-8))
		if string(data[:4]) == name {
			return data[8:][:size]
		}
		data = data[8+size:]
	}
	return nil
}

// offsetVarint reads git's own variable-length number, of at most three bytes.
func offsetVarint(data []byte) (value, size int) {
	for _, b := range data[:min(len(data), 3)] {
		value, size = value|int(b&0x7f), size+1
		if b&0x80 == 0 {
			break
		}
		value = (value + 1) << 7
	}
	return value, size
}

// clearDeleted blanks the paths whose bits are set in an EWAH bitmap: marker
// words, each giving a run of equal words and a count of literal ones.
func clearDeleted(paths []string, bitmap []byte) {
	if len(bitmap) < 8 {
		return
	}
	words := bitmap[8:][:8*min(int64(binary.BigEndian.Uint32(bitmap[4:])), int64(len(bitmap)-8)/8)]
	var literals uint64
	for ; len(words) > 0; words = words[8:] {
		word := binary.BigEndian.Uint64(words)
		if literals == 0 {
			run := min((word>>1&0xffffffff)*64, uint64(len(paths)))
			if word&1 == 1 {
				clear(paths[:run])
			}
			paths, literals = paths[run:], word>>33
			continue
		}
		covered := min(64, len(paths))
		for bit := range covered {
			if word>>bit&1 == 1 {
				paths[bit] = ""
			}
		}
		paths, literals = paths[covered:], literals-1
	}
}
