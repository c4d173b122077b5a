package rewind

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const lockRetry = 10 * time.Millisecond

// Journal is the durable record of rewinds: a file with an operation on each
// line, where a later line with the same id replaces an earlier one. Several
// proxies may share it.
type Journal struct {
	file *os.File
	// writer admits one rewind in this process, and fileLock one among processes.
	writer   chan struct{}
	fileLock *flock.Flock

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
	return &Journal{
		file: file, positions: map[string]int{},
		writer: make(chan struct{}, 1), fileLock: flock.New(filepath.Join(dir, "lock")),
	}, nil
}

// Close releases the journal's file.
func (j *Journal) Close() error { return j.file.Close() }

// lock waits for the right to write. Whoever holds it knows that every
// unsettled operation has lost its owner.
func (j *Journal) lock(ctx context.Context) (unlock func(), err error) {
	select {
	case j.writer <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if _, err := j.fileLock.TryLockContext(ctx, lockRetry); err != nil {
		<-j.writer
		return nil, fmt.Errorf("lock the rewind journal: %w", err)
	}
	return func() {
		_ = j.fileLock.Unlock() // at worst it lasts until this process ends
		<-j.writer
	}, nil
}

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
