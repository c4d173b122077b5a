package gitrepo

// fields reads one of git's binary files. Past the end it gives zeros, and is short.
type fields struct {
	rest  []byte
	short bool
}

func (f *fields) take(size int) []byte {
	if size < 0 || size > len(f.rest) {
		f.rest, f.short = nil, true
		return nil
	}
	taken := f.rest[:size]
	f.rest = f.rest[size:]
	return taken
}

// number reads a big-endian number.
func (f *fields) number(size int) (value int) {
	for _, b := range f.take(size) {
		value = value<<8 | int(b)
	}
	return value
}

// varint reads git's own variable-length number.
func (f *fields) varint() int {
	b := f.number(1)
	value := b & 0x7f
	for b&0x80 != 0 {
		b = f.number(1)
		value = (value+1)<<7 | b&0x7f
	}
	return value
}
