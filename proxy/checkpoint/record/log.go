package record

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"

	"dsh-rollback/proxy/checkpoint/fault"
)

const (
	generationSize = 16
	headerSize     = 12 // magic, length, checksum
)

var (
	magic      = []byte{0xff, 'r', 'b', 0xfe}
	castagnoli = crc32.MakeTable(crc32.Castagnoli)
)

// Checksum continues a CRC-32C.
func Checksum(seed uint32, data []byte) uint32 { return crc32.Update(seed, castagnoli, data) }

// Log is a file of checksummed records that one process appends to while
// others follow it. Readers need no lock; writers exclude each other.
// A Log value is one reader's position, and is not safe for concurrent use.
type Log struct {
	Path string
	// Damaged counts the stretches that Read had to pass over.
	Damaged int

	generation [generationSize]byte // random; tells a replaced file from a grown one
	end        int64                // just past the last good record
	lastAt     int64
	last       [headerSize]byte // tells that a failed append was taken back
}

// Position is a point in one generation of a log.
type Position struct {
	Generation [generationSize]byte
	Offset     int64
}

// Position is how far the log has been read.
func (l *Log) Position() Position { return Position{l.generation, l.end} }

// Rewind makes the next Read start from the beginning.
func (l *Log) Rewind() { *l = Log{Path: l.Path} }

// Read visits the records written since the last Read. If the file was replaced
// or removed, it calls reset and starts again.
func (l *Log) Read(reset func(), visit func(record []byte) error) error {
	var file *os.File
	err := RetryLocked(func() (err error) { // as it is while a writer replaces it
		file, err = os.Open(l.Path)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		l.Rewind()
		reset()
		return nil
	}
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !l.continues(file, info.Size()) {
		l.Rewind()
		reset()
	}
	data := make([]byte, info.Size()-l.end)
	n, err := file.ReadAt(data, l.end)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	data = data[:n]
	if l.end == 0 {
		if n < generationSize {
			return nil
		}
		l.end = int64(copy(l.generation[:], data))
		data = data[generationSize:]
	}
	l.parse(data, visit)
	return nil
}

func (l *Log) continues(file *os.File, size int64) bool {
	holds := func(want []byte, at int64) bool {
		got := make([]byte, len(want))
		_, err := file.ReadAt(got, at)
		return err == nil && bytes.Equal(got, want)
	}
	return l.end > 0 && size >= l.end && holds(l.generation[:], 0) && (l.lastAt == 0 || holds(l.last[:], l.lastAt))
}

// parse stops at a bad tail, which is an append in progress or cut short.
func (l *Log) parse(data []byte, visit func([]byte) error) {
	start := l.end
	for at := 0; at < len(data); {
		record, ok := unframe(data[at:])
		if !ok {
			next := bytes.Index(data[at+1:], magic)
			if next < 0 {
				return
			}
			at += 1 + next
			continue
		}
		if err := visit(record); err != nil || start+int64(at) != l.end {
			l.Damaged++
		}
		l.lastAt = start + int64(at)
		copy(l.last[:], data[at:])
		at += headerSize + len(record)
		l.end = start + int64(at)
	}
}

// Append adds records durably, or not at all. The caller holds the writers'
// lock and has called Read under it. The next Read visits the new records.
func (l *Log) Append(records ...[]byte) error {
	if l.end == 0 {
		return l.Replace(records...)
	}
	if err := fault.At("append record"); err != nil {
		return err
	}
	file, err := os.OpenFile(l.Path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // Sync reports what Close could.
	if size, _ := file.Seek(0, io.SeekEnd); size > l.end {
		if err := file.Truncate(l.end); err != nil {
			return err
		}
	}
	if _, err = file.WriteAt(frame(nil, records), l.end); err == nil {
		err = errors.Join(fault.At("sync record"), file.Sync())
	}
	if err != nil {
		_ = file.Truncate(l.end)
	}
	return err
}

// Replace swaps the file for one that holds only these records.
func (l *Log) Replace(records ...[]byte) error {
	generation := make([]byte, generationSize)
	_, _ = rand.Read(generation) // It never fails.
	return WriteFile(l.Path, frame(generation, records))
}

func frame(out []byte, records [][]byte) []byte {
	for _, record := range records {
		out = append(out, magic...)
		out = binary.LittleEndian.AppendUint32(out, uint32(len(record)))
		out = binary.LittleEndian.AppendUint32(out, Checksum(uint32(len(record))+1, record))
		out = append(out, record...)
	}
	return out
}

func unframe(data []byte) ([]byte, bool) {
	if len(data) < headerSize || !bytes.HasPrefix(data, magic) {
		return nil, false
	}
	length := binary.LittleEndian.Uint32(data[4:])
	if int64(length) > int64(len(data)-headerSize) {
		return nil, false
	}
	record := data[headerSize:][:length]
	return record, Checksum(length+1, record) == binary.LittleEndian.Uint32(data[8:])
}
