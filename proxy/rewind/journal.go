package rewind

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"dsh-rollback/proxy/checkpoint/filelock"
)

// Journal is the durable record of rewinds: a file with an operation on each
// line, where a later line with the same id replaces an earlier one. Several
// proxies may share it.
type Journal struct {
	file *os.File
	// writing admits one rewind. Whoever holds it knows that every unsettled
	// operation has lost its owner.
	writing *filelock.Lock

	mu         sync.Mutex
	offset     int64 // of the first line not yet read
	operations history
	positions  map[string]int
}

// OpenJournal opens or creates the journal in a state folder.
func OpenJournal(stateDir string) (*Journal, error) {
	dir := filepath.Join(stateDir, "operations")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, "journal.jsonl"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	return &Journal{file: file, writing: filelock.New(filepath.Join(dir, "lock")), positions: map[string]int{}}, nil
}

// Close releases the journal's file.
func (j *Journal) Close() error { return j.file.Close() }

// write records an operation durably. The caller holds the lock.
func (j *Journal) write(op Operation) error {
	line, err := json.Marshal(op)
	if err != nil {
		return err
	}
	// The leading newline ends any line that a crash or a full disk cut short.
	_, err = j.file.Write(slices.Concat([]byte("\n"), line, []byte("\n")))
	if err = errors.Join(err, j.file.Sync()); err != nil {
		return fmt.Errorf("write the rewind journal: %w", err)
	}
	return nil
}

// read returns every operation, those of other processes included.
func (j *Journal) read() (history, error) {
	j.mu.Lock()
	defer j.mu.Unlock()
	const unbounded = 1 << 62
	tail, err := io.ReadAll(io.NewSectionReader(j.file, j.offset, unbounded))
	if err != nil {
		return nil, fmt.Errorf("read the rewind journal: %w", err)
	}
	tail = tail[:bytes.LastIndexByte(tail, '\n')+1]
	if len(tail) == 0 {
		return j.operations, nil
	}
	j.offset += int64(len(tail))
	j.operations = slices.Clone(j.operations) // earlier readers keep theirs
	for line := range bytes.Lines(tail) {
		var op Operation
		if json.Unmarshal(line, &op) != nil || op.ID == "" {
			continue // cut short, so its write never returned
		}
		if i, known := j.positions[op.ID]; known {
			j.operations[i] = op
		} else {
			j.positions[op.ID] = len(j.operations)
			j.operations = append(j.operations, op)
		}
	}
	return j.operations, nil
}
