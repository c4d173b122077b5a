package pack

import (
	"bytes"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"dsh-rollback/proxy/checkpoint/record"
)

const (
	// maxObjectSize is above the listing of the largest folder that is captured.
	maxObjectSize = 512 << 20
	// maxChain bounds how many stored pieces one object is rebuilt from.
	maxChain = 50
	// minEditSize is the size below which an edit saves less than it costs.
	minEditSize = 1 << 10
)

// The first stored byte says how the rest is encoded.
const (
	plain byte = iota
	compressed
)

// Pools, unlike shared coders, give their memory back when idle. The options
// are constant and valid, so the constructors cannot fail.
var (
	encoders = sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithEncoderCRC(false), zstd.WithWindowSize(1<<20))
		return encoder
	}}
	decoders = sync.Pool{New: func() any {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxObjectSize))
		return decoder
	}}
	scratch = sync.Pool{New: func() any { return new([]byte) }}
)

func compress(room, data []byte) []byte {
	encoder := encoders.Get().(*zstd.Encoder)
	defer encoders.Put(encoder)
	stored := encoder.EncodeAll(data, append(room[:0], compressed))
	if len(stored) > len(data) {
		return append(append(stored[:0], plain), data...)
	}
	return stored
}

func decompress(room, stored []byte) ([]byte, error) {
	switch {
	case len(stored) > 0 && stored[0] == plain:
		return append(room[:0], stored[1:]...), nil
	case len(stored) > 0 && stored[0] == compressed:
		decoder := decoders.Get().(*zstd.Decoder)
		defer decoders.Put(decoder)
		return decoder.DecodeAll(stored[1:], room[:0])
	}
	return nil, record.ErrMalformed
}

// checksum covers the name too, so that bytes found at a stale location fail it.
func checksum(hash Hash, stored []byte) uint32 {
	return record.Checksum(binary.LittleEndian.Uint32(hash[:]), stored)
}

// makeEdit describes data as base with one stretch replaced.
func makeEdit(base, data []byte) []byte {
	const stride = 64
	shorter := min(len(base), len(data))
	head, tail := 0, 0
	for head+stride <= shorter && bytes.Equal(base[head:][:stride], data[head:][:stride]) {
		head += stride
	}
	for head+tail+stride <= shorter && bytes.Equal(base[len(base)-tail-stride:][:stride], data[len(data)-tail-stride:][:stride]) {
		tail += stride
	}
	var edit record.Encoder
	edit.Uint(uint64(head))
	edit.Uint(uint64(tail))
	edit.Raw(data[head : len(data)-tail])
	return edit
}

// applyEdit reuses base's memory.
func applyEdit(base, edit []byte) ([]byte, error) {
	fields := record.Decode(edit)
	head := fields.UpTo(int64(len(base)))
	tail := fields.UpTo(int64(len(base)) - head)
	return slices.Replace(base, int(head), len(base)-int(tail), fields.Rest()...), fields.Err()
}
