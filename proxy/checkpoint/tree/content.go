package tree

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"dsh-rollback/proxy/checkpoint/pack"
)

// Content up to chunkSize is one object. Larger content is cut into chunks, and
// its entry names the list of their hashes, so no file is ever held whole.
const chunkSize = 1 << 20

var buffers = sync.Pool{New: func() any { return new([chunkSize]byte) }}

// PutFunc stores one object, as pack.Writer.Put does.
type PutFunc func(data []byte, similar pack.Hash) (pack.Hash, error)

// HashOnly is a PutFunc that stores nothing.
func HashOnly(data []byte, _ pack.Hash) (pack.Hash, error) { return pack.Sum(data), nil }

// ReadError is a failure of the source, as opposed to one of the store.
type ReadError struct{ Err error }

func (e ReadError) Error() string { return e.Err.Error() }
func (e ReadError) Unwrap() error { return e.Err }

// PutContent stores all of source. similar holds the chunks of an earlier version.
func PutContent(put PutFunc, source io.Reader, similar []pack.Hash) (hash pack.Hash, size int64, err error) {
	buffer := buffers.Get().(*[chunkSize]byte)
	defer buffers.Put(buffer)
	var list []byte
	for n := chunkSize; n == chunkSize; {
		n, err = io.ReadFull(source, buffer[:])
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return hash, 0, ReadError{err}
		}
		if n == 0 && size > 0 {
			break
		}
		var earlier pack.Hash
		if len(similar) > 0 {
			earlier, similar = similar[0], similar[1:]
		}
		if hash, err = put(buffer[:n], earlier); err != nil {
			return hash, 0, err
		}
		if size += int64(n); size >= chunkSize {
			list = append(list, hash[:]...)
		}
	}
	if size <= chunkSize {
		return hash, size, nil
	}
	hash, err = put(list, pack.Hash{})
	return hash, size, err
}

// Chunks returns the objects that hold an entry's content, in order.
func Chunks(objects *pack.Reader, entry Entry) ([]pack.Hash, error) {
	if entry.Size <= chunkSize {
		return []pack.Hash{entry.Hash}, nil
	}
	list, err := objects.Get(nil, entry.Hash)
	if err != nil {
		return nil, err
	}
	const hashSize = len(entry.Hash)
	if int64(len(list)) != ((entry.Size-1)/chunkSize+1)*int64(hashSize) {
		return nil, fmt.Errorf("%w: a list of chunks has the wrong length", pack.ErrMissing)
	}
	var chunks []pack.Hash
	for hash := range slices.Chunk(list, hashSize) {
		chunks = append(chunks, pack.Hash(hash))
	}
	return chunks, nil
}

// IsStored reports whether the index lists all of an entry's content.
func IsStored(objects *pack.Reader, entry Entry) bool {
	if listed := objects.Has(entry.Hash); !listed || entry.Size <= chunkSize {
		return listed
	}
	chunks, err := Chunks(objects, entry)
	return err == nil && !slices.ContainsFunc(chunks, func(hash pack.Hash) bool { return !objects.Has(hash) })
}

// CheckContent tests the checksums of all of an entry's stored content.
func CheckContent(objects *pack.Reader, entry Entry) error {
	chunks, err := Chunks(objects, entry)
	for _, hash := range chunks {
		err = errors.Join(err, objects.Check(hash))
	}
	return err
}

// WriteContent streams an entry's content. Each chunk is verified first.
func WriteContent(to io.Writer, objects *pack.Reader, entry Entry) error {
	chunks, err := Chunks(objects, entry)
	if err != nil {
		return err
	}
	buffer := buffers.Get().(*[chunkSize]byte)
	defer buffers.Put(buffer)
	for _, hash := range chunks {
		data, err := objects.Get(buffer[:0], hash)
		if err != nil {
			return err
		}
		if _, err := to.Write(data); err != nil {
			return err
		}
	}
	return nil
}
