package scan

import (
	"encoding/binary"
	"math"
	"os"

	"dsh-rollback/proxy/checkpoint/record"
	"dsh-rollback/proxy/checkpoint/tree"
)

// cacheVersion seeds the checksum, so that a cache of another layout fails it.
const cacheVersion = 2

// Load reads what an earlier scan saw, unless that is in memory. A cache that is
// old, damaged or absent only makes the next scan read more.
func (s *Scanner) Load() {
	if s.root != nil {
		return
	}
	data, _ := os.ReadFile(s.CachePath)
	if s.root, s.stored = decodeCache(data); s.root == nil {
		s.root = &folder{stale: true}
	}
}

// Unsaved counts the files that were read since the cache was written.
func (s *Scanner) Unsaved() int { return s.unsaved }

// Save writes the cache, after a scan.
func (s *Scanner) Save() error {
	const typicalItemSize = 80
	out := make(record.Encoder, 0, s.root.weight.paths*typicalItemSize)
	out.Raw(s.stored.Generation[:])
	out.Int(s.stored.Offset)
	s.root.encode(&out)
	s.unsaved = 0
	return record.WriteFile(s.CachePath, binary.LittleEndian.AppendUint32(out, record.Checksum(cacheVersion, out)))
}

// Release frees the scanner's memory.
func (s *Scanner) Release() {
	s.root, s.unsaved = nil, 0
	s.indexes.byPath.Clear()
}

func (f *folder) encode(out *record.Encoder) {
	f.listed.encode(out)
	out.Raw(f.rules[:])
	out.Raw(f.hash[:])
	out.Bool(f.stale)
	out.Uint(uint64(len(f.items)))
	for i := range f.items {
		it := &f.items[i]
		out.Text(it.name)
		out.Raw([]byte{byte(it.kind), byte(it.skip), byte(it.verdict)})
		out.Uint(uint64(it.mode))
		if out.Bool(it.folder != nil); it.folder != nil {
			it.folder.encode(out)
			continue
		}
		out.Uint(uint64(it.size))
		out.Raw(it.hash[:])
		it.read.encode(out)
	}
}

func (s stamp) encode(out *record.Encoder) {
	out.Int(s.modified)
	out.Int(s.changed - s.modified)
	out.Uint(s.inode)
}

func decodeCache(data []byte) (root *folder, stored record.Position) {
	end := len(data) - 4
	if end < 0 || record.Checksum(cacheVersion, data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, stored
	}
	fields := record.Decode(data[:end])
	fields.Raw(stored.Generation[:])
	stored.Offset = fields.Int()
	if root = decodeFolder(fields); fields.Err() != nil {
		return nil, record.Position{}
	}
	return root, stored
}

func decodeFolder(fields *record.Decoder) *folder {
	const minItemSize = 40
	f := &folder{listed: decodeStamp(fields)}
	fields.Raw(f.rules[:])
	fields.Raw(f.hash[:])
	f.stale = fields.Bool()
	f.items = make([]item, fields.UpTo(int64(len(fields.Rest())/minItemSize)))
	for i := range f.items {
		it := &f.items[i]
		it.name = fields.Text()
		it.kind = tree.Kind(fields.UpTo(int64(tree.Unknown)))
		it.skip = tree.Reason(fields.UpTo(int64(tree.Reserved)))
		it.verdict = verdict(fields.UpTo(int64(matched)))
		it.mode = uint16(fields.UpTo(0o7777))
		if fields.Bool() {
			it.folder = decodeFolder(fields)
			continue
		}
		it.size = fields.UpTo(math.MaxInt64)
		fields.Raw(it.hash[:])
		it.read = decodeStamp(fields)
	}
	return f
}

func decodeStamp(fields *record.Decoder) stamp {
	modified := fields.Int()
	return stamp{modified, modified + fields.Int(), fields.Uint()}
}
