package gitrefs

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
)

const packedRefs = "packed-refs"

var objectIDSyntax = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

// refFiles is git's usual ref store: a file for each ref, which `git gc` moves
// into packed-refs. See gitrepository-layout(5).
type refFiles struct{ root *os.Root }

func (r refFiles) list(folder, from string) (map[string]string, error) {
	// Loose refs come first, as a ref that is being packed leaves there last.
	commits, err := r.listLoose(folder, from)
	if err != nil {
		return nil, err
	}
	packed, err := readFile(r.root, packedRefs)
	prefix := []byte(folder + "/")
	for line := range bytes.Lines(packed) {
		commit, name, _ := bytes.Cut(bytes.TrimSpace(line), []byte(" "))
		if bytes.HasPrefix(name, prefix) && commits[string(name)] == "" && objectIDSyntax.Match(commit) {
			commits[string(name)] = string(commit)
		}
	}
	return commits, err
}

func (r refFiles) listLoose(folder, from string) (map[string]string, error) {
	commits := map[string]string{}
	dir, err := openFolder(r.root, folder, false)
	if errors.Is(err, fs.ErrNotExist) {
		return commits, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	listing, err := dir.Open(".")
	if err != nil {
		return nil, err
	}
	defer listing.Close()
	files, err := listing.Readdirnames(0) // In a Root, ReadDir would stat each.
	for _, file := range files {
		name := folder + "/" + file
		if name < from || strings.HasSuffix(name, lockSuffix) {
			continue
		}
		data, _ := readFile(dir, file) // What cannot be read is no ref of ours.
		if commit := bytes.TrimSpace(data); objectIDSyntax.Match(commit) {
			commits[name] = string(commit)
		}
	}
	return commits, err
}

func (r refFiles) set(ctx context.Context, name, commit string) error {
	dir, err := openFolder(r.root, path.Dir(name), true)
	if err != nil {
		return err
	}
	defer dir.Close()
	return replaceLocked(ctx, dir, path.Base(name), func(to io.Writer) error {
		_, err := io.WriteString(to, commit+"\n")
		return err
	})
}

// remove takes sorted names from one folder.
func (r refFiles) remove(ctx context.Context, names []string) error {
	// The lock also keeps `git gc` from packing a ref that is about to go.
	err := replaceLocked(ctx, r.root, packedRefs, func(to io.Writer) error {
		if err := r.removeLoose(names); err != nil {
			return err
		}
		packed, err := readFile(r.root, packedRefs)
		if err != nil {
			return err
		}
		kept := withoutRefs(packed, names)
		if len(kept) == len(packed) {
			return errUnchanged
		}
		_, err = to.Write(kept)
		return err
	})
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}

var errUnchanged = errors.New("nothing to change")

func withoutRefs(packed []byte, names []string) (kept []byte) {
	dropped := false
	for line := range bytes.Lines(packed) {
		if line[0] != '^' { // Such a line belongs to the one before.
			_, name, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
			_, dropped = slices.BinarySearch(names, name)
		}
		if !dropped {
			kept = append(kept, line...)
		}
	}
	return kept
}

func (r refFiles) removeLoose(names []string) error {
	folder := path.Dir(names[0])
	dir, err := openFolder(r.root, folder, false)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	for _, name := range names {
		if failure := dir.Remove(path.Base(name)); !errors.Is(failure, fs.ErrNotExist) {
			err = errors.Join(err, failure)
		}
	}
	err = errors.Join(err, dir.Close())
	if r.root.Remove(folder) == nil { // Only an empty folder goes.
		_ = r.root.Remove(path.Dir(folder))
	}
	return err
}
