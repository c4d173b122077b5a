package settings

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/natefinch/atomic"
)

const (
	outlineFile  = "settings.yaml"
	importedFile = outlineFile + ".imported"
)

// OutlineState is the outline setting at one moment.
type OutlineState struct {
	Outline bool
	// Revision counts as DSH's does: from 0 at start, and up by one whenever
	// our section of the file has changed, by whatever hand.
	Revision int64
}

// Outline is the switch for the outline rail. It is safe for concurrent use.
type Outline struct {
	home string

	mu       sync.Mutex
	last     *document // as last read, or nil before the first time
	revision int64
}

// NewOutline returns the setting that is kept in settings.yaml in DSH's home.
func NewOutline(dshHome string) *Outline {
	return &Outline{home: dshHome}
}

// Get reads the file, so it sees hand edits. With ErrUnreadable the outline is on.
func (o *Outline) Get() (OutlineState, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	_, state, err := o.load(o.path())
	return state, err
}

// Update changes the setting, unless expectedRevision is given and out of
// date. ErrConflict comes with the current state.
func (o *Outline) Update(ctx context.Context, outline bool, expectedRevision *int64) (OutlineState, error) {
	unlock, err := lockFile(ctx, filepath.Join(o.home, outlineFile))
	if err != nil {
		state, _ := o.Get()
		return state, fileError(ErrWrite, o.path(), err)
	}
	defer unlock()
	o.mu.Lock()
	defer o.mu.Unlock()

	path := o.path()
	doc, state, err := o.load(path)
	switch {
	case err != nil:
		return state, err
	case expectedRevision != nil && *expectedRevision != state.Revision:
		return state, ErrConflict
	case doc.section[outlineKey] == outline:
		return state, nil
	}
	next, err := doc.withOutline(outline)
	if err == nil {
		err = writeThrough(path, next.content)
	}
	if err != nil {
		return state, fileError(ErrWrite, path, err)
	}
	return o.observe(next), nil
}

// path follows the file. From 0.1.7 on DSH renames it at every start, so a new
// settings.yaml would replace the user's backup, and our section with it.
func (o *Outline) path() string {
	usual, imported := filepath.Join(o.home, outlineFile), filepath.Join(o.home, importedFile)
	if _, err := os.Lstat(usual); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Lstat(imported); err == nil {
			return imported
		}
	}
	return usual
}

func (o *Outline) load(path string) (*document, OutlineState, error) {
	doc := o.last
	content, err := readFile(os.DirFS(o.home), filepath.Base(path))
	// The file is polled, and a long list of models is slow to parse.
	if err == nil && (doc == nil || !bytes.Equal(content, doc.content)) {
		doc, err = parseDocument(content)
	}
	if err != nil {
		return nil, OutlineState{Outline: true, Revision: o.revision}, fileError(ErrUnreadable, path, err)
	}
	return doc, o.observe(doc), nil
}

func (o *Outline) observe(doc *document) OutlineState {
	if o.last != nil && fingerprint(o.last.section) != fingerprint(doc.section) {
		o.revision++
	}
	o.last = doc
	return OutlineState{Outline: doc.section[outlineKey] != false, Revision: o.revision}
}

// writeThrough keeps the file's mode, and a link to it from a dotfiles folder. A new file is private.
func writeThrough(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}
