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

const outlineFile = "settings.yaml"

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
	section  string // as last read, or "" before the first time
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
	_, state, err := o.load()
	return state, err
}

// Update changes the setting, unless expectedRevision is given and out of
// date. ErrConflict comes with the current state.
func (o *Outline) Update(ctx context.Context, outline bool, expectedRevision *int64) (OutlineState, error) {
	unlock, err := lockFile(ctx, o.path())
	if err != nil {
		state, _ := o.Get()
		return state, fileError(ErrWrite, o.path(), err)
	}
	defer unlock()
	o.mu.Lock()
	defer o.mu.Unlock()

	doc, state, err := o.load()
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
		err = o.write(next.content)
	}
	if err != nil {
		return state, fileError(ErrWrite, o.path(), err)
	}
	return o.observe(next), nil
}

func (o *Outline) path() string { return filepath.Join(o.home, outlineFile) }

func (o *Outline) load() (*document, OutlineState, error) {
	var doc *document
	content, err := readFile(os.DirFS(o.home), outlineFile)
	if err == nil {
		doc, err = parseDocument(content)
	}
	if err != nil {
		return nil, OutlineState{Outline: true, Revision: o.revision}, fileError(ErrUnreadable, o.path(), err)
	}
	return doc, o.observe(doc), nil
}

func (o *Outline) observe(doc *document) OutlineState {
	section := fingerprint(doc.section)
	if o.section != "" && o.section != section {
		o.revision++
	}
	o.section = section
	return OutlineState{Outline: doc.section[outlineKey] != false, Revision: o.revision}
}

// write keeps the file's mode, and a link to it from a dotfiles folder. A new file is private.
func (o *Outline) write(content []byte) error {
	path, err := filepath.EvalSymlinks(o.path())
	if errors.Is(err, fs.ErrNotExist) {
		path = o.path()
	} else if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(content))
}
