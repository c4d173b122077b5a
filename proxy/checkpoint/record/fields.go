// Package record holds the store's file primitives: binary fields, append-only
// logs and files that are replaced whole.
package record

import (
	"encoding/binary"
	"errors"
)

// ErrMalformed means that bytes do not hold the record they should.
var ErrMalformed = errors.New("malformed record")

// Encoder appends fields to a record.
type Encoder []byte

// Uint appends a varint.
func (e *Encoder) Uint(v uint64) { *e = binary.AppendUvarint(*e, v) }

// Int appends a signed varint.
func (e *Encoder) Int(v int64) { *e = binary.AppendVarint(*e, v) }

// Raw appends bytes whose length the reader knows.
func (e *Encoder) Raw(b []byte) { *e = append(*e, b...) }

// Text appends a string after its length.
func (e *Encoder) Text(s string) {
	e.Uint(uint64(len(s)))
	*e = append(*e, s...)
}

// Bool appends one byte.
func (e *Encoder) Bool(v bool) {
	if v {
		e.Uint(1)
	} else {
		e.Uint(0)
	}
}

// Decoder reads what an Encoder wrote. After the first bad field every read
// gives a zero value, so callers check Err once.
type Decoder struct {
	rest   []byte
	failed bool
}

// Decode starts reading a record.
func Decode(data []byte) *Decoder { return &Decoder{rest: data} }

// More reports whether bytes remain.
func (d *Decoder) More() bool { return len(d.rest) > 0 }

// Rest returns the unread bytes.
func (d *Decoder) Rest() []byte { return d.rest }

// Fail marks the record as malformed.
func (d *Decoder) Fail() { d.rest, d.failed = nil, true }

// Err is ErrMalformed if any field was.
func (d *Decoder) Err() error {
	if d.failed {
		return ErrMalformed
	}
	return nil
}

// Uint reads a varint.
func (d *Decoder) Uint() uint64 {
	v, n := binary.Uvarint(d.rest)
	if n <= 0 {
		d.Fail()
		return 0
	}
	d.rest = d.rest[n:]
	return v
}

// UpTo reads a varint that may not exceed limit.
func (d *Decoder) UpTo(limit int64) int64 {
	v := d.Uint()
	if v > uint64(limit) {
		d.Fail()
		return 0
	}
	return int64(v)
}

// Int reads a signed varint.
func (d *Decoder) Int() int64 {
	v := d.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// Bool reads one byte.
func (d *Decoder) Bool() bool { return d.UpTo(1) == 1 }

// Raw fills into.
func (d *Decoder) Raw(into []byte) { copy(into, d.take(uint64(len(into)))) }

// Text reads a string.
func (d *Decoder) Text() string { return string(d.take(d.Uint())) }

func (d *Decoder) take(n uint64) []byte {
	if n > uint64(len(d.rest)) {
		d.Fail()
		return nil
	}
	taken := d.rest[:n]
	d.rest = d.rest[n:]
	return taken
}
