// Package tree is the shape of a snapshot: folders that list entries, and the
// content of files, all as objects in a pack store.
package tree

import (
	"math"
	"strings"

	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/record"
)

// Kind is what a path holds.
type Kind uint8

// The kinds. Their numbers are stored.
const (
	Absent Kind = iota
	File
	Folder
	Symlink
	// Unknown is a path that exists but was not captured. Nothing is known of
	// its content or of what lies below it.
	Unknown
)

// Reason says why a path is Unknown.
type Reason uint8

// The reasons. Their numbers are stored.
const (
	Ignored Reason = iota + 1
	TooLarge
	TooMany
	Special
	Unreadable
	// Reserved is a path that is not the user's work, such as .git.
	Reserved
)

func (r Reason) String() string {
	return [...]string{"", "ignored", "too-large", "too-many", "special", "unreadable", "ignored"}[r]
}

// Entry is the state of one path.
type Entry struct {
	Kind   Kind
	Reason Reason
	Mode   uint16 // Unix permission bits
	Size   int64  // of a file's content or a symlink's target
	Hash   pack.Hash
}

// HasContent reports whether the entry is a file or a symlink.
func (e Entry) HasContent() bool { return e.Kind == File || e.Kind == Symlink }

// Same compares two states of one path, leaving aside what a folder holds.
func (e Entry) Same(other Entry) bool {
	if e.Kind == Folder && other.Kind == Folder {
		return e.Mode == other.Mode
	}
	return e == other
}

// Child is a named entry of a folder.
type Child struct {
	Name string
	Entry
}

// Append adds a child to a folder's listing. Children come in byte order of name.
func Append(out *record.Encoder, child Child) {
	out.Text(child.Name)
	out.Uint(uint64(child.Kind))
	if child.Kind == Unknown {
		out.Uint(uint64(child.Reason))
		return
	}
	out.Uint(uint64(child.Mode))
	out.Uint(uint64(child.Size))
	out.Raw(child.Hash[:])
}

// Decode parses a listing. It refuses names that could lead out of the folder.
func Decode(data []byte) ([]Child, error) {
	const typicalChildSize = 44
	children := make([]Child, 0, len(data)/typicalChildSize+1)
	fields := record.Decode(data)
	for previous := ""; fields.More(); {
		child := Child{Name: fields.Text()}
		if child.Kind = Kind(fields.UpTo(int64(Unknown))); child.Kind == Unknown {
			child.Reason = Reason(fields.UpTo(int64(Reserved)))
		} else {
			child.Mode = uint16(fields.UpTo(0o7777))
			child.Size = fields.UpTo(math.MaxInt64)
			fields.Raw(child.Hash[:])
		}
		if child.Name <= previous || child.Kind == Absent || (child.Kind == Unknown) != (child.Reason != 0) || !isSafe(child) {
			fields.Fail()
		}
		children, previous = append(children, child), child.Name
	}
	return children, fields.Err()
}

func isSafe(child Child) bool {
	name := child.Name
	return name != "." && name != ".." && !strings.ContainsAny(name, "/\x00") && (child.Kind == Unknown || !IsGit(name))
}
