package gitrepo

import (
	"bytes"
	"encoding/hex"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"strings"
)

// Where a repository keeps its refs if not in files. See git's technical/reftable.
const (
	TableFolder = "reftable"
	TableList   = "tables.list"
)

// HasRefTables reports whether the repository keeps its refs in tables.
func (r Repository) HasRefTables() bool {
	_, err := os.Lstat(filepath.Join(r.CommonDir, TableFolder, TableList))
	return err == nil
}

// TableRefs maps the refs whose names start with prefix to what their files
// would hold, in a repository that keeps them in tables.
func TableRefs(gitDir, prefix string) (refs map[string]string) {
	// A table is gone if git has just merged it into another.
	for attempts, complete := 3, false; attempts > 0 && !complete; attempts-- {
		refs, complete = readTables(filepath.Join(gitDir, TableFolder), []byte(prefix))
	}
	return refs
}

func readTableRef(gitDir, ref string) string { return TableRefs(gitDir, ref)[ref] }

func readTables(dir string, prefix []byte) (refs map[string]string, complete bool) {
	refs = map[string]string{}
	for file := range strings.FieldsSeq(string(ReadFile(filepath.Join(dir, TableList)))) { // oldest first
		table := ReadFile(filepath.Join(dir, filepath.Base(file)))
		if table == nil {
			return refs, false
		}
		for name, value := range tableRecords(table) {
			if bytes.HasPrefix(name, prefix) {
				refs[string(name)] = value
			} else if bytes.Compare(name, prefix) > 0 {
				break
			}
		}
	}
	maps.DeleteFunc(refs, func(_, value string) bool { return value == "" })
	return refs, true
}

// tableRecords yields a table's refs by name, with "" for one that it deletes. A name is
// valid until the next.
func tableRecords(table []byte) iter.Seq2[[]byte, string] {
	return func(yield func(name []byte, value string) bool) {
		file, hashSize := fields{rest: table}, sha1Size
		version := string(file.take(5))
		file.take(3 + 8 + 8) // the size of blocks, and when the table was written
		if version == "REFT\x02" && string(file.take(4)) == "s256" {
			hashSize = sha256Size
		}
		// The first block's length takes in the file's header.
		for header := len(table) - len(file.rest); file.number(1) == 'r'; header = 0 {
			block := file.take(file.number(3) - header - 4)
			restarts := (&fields{rest: block[max(len(block)-2, 0):]}).number(2)
			records := fields{rest: block[:max(len(block)-2-3*restarts, 0)]}
			for name := []byte{}; len(records.rest) > 0; {
				var value string
				if name, value = records.tableRecord(name, hashSize); records.short || !yield(name, value) {
					return
				}
			}
			file.rest = bytes.TrimLeft(file.rest, "\x00")
		}
	}
}

// tableRecord reuses the previous name, with which its own shares a start.
func (f *fields) tableRecord(previous []byte, hashSize int) (name []byte, value string) {
	const direct, peeled, symbolic = 1, 2, 3
	kept, lengthAndKind := f.varint(), f.varint()
	name = previous[:min(max(kept, 0), len(previous))]
	name = append(name, f.take(lengthAndKind>>3)...)
	f.varint() // when it was written
	switch kind := lengthAndKind & 7; kind {
	case direct, peeled:
		value = hex.EncodeToString(f.take(hashSize))
		f.take((kind - direct) * hashSize)
	case symbolic:
		value = symbolicPrefix + string(f.take(f.varint()))
	}
	return name, value
}
