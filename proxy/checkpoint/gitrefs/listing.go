package gitrefs

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
)

const (
	modeFile       = "100644"
	modeExecutable = "100755"
	modeSymlink    = "120000"
	modeSubmodule  = "160000"
)

// A blob is what a commit holds at a path. The zero blob is nothing.
type blob struct{ mode, id string }

// A listing maps paths, from the top of the work tree, to blobs.
type listing map[string]blob

// parseListing reads ls-tree, or ls-files --stage. They differ in where the id is.
func parseListing(output string, idField int) listing {
	lines := records(output)
	files := make(listing, len(lines))
	for _, line := range lines {
		about, path, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about)
		files[path] = blob{fields[0], fields[idField]}
	}
	return files
}

// list returns what a commit holds at or below some paths, and maybe more.
func (w *workshop) list(ctx context.Context, commit string, paths []string) (listing, error) {
	const maxArguments = 16 << 10 // half of Windows' limit
	if commit == "" || len(paths) == 0 {
		return listing{}, nil
	}
	if len(terminated(paths)) > maxArguments {
		paths = nil
	}
	output, err := w.git(ctx, "", append([]string{"ls-tree", "-r", "-z", "--full-tree", commit, "--"}, paths...)...)
	return parseListing(output, 2), err
}

// differences maps the paths that differ between two commits to A, D, M or T.
func (w *workshop) differences(ctx context.Context, from, to string) (map[string]string, error) {
	output, err := w.git(ctx, "", "diff-tree", "-r", "-z", "--name-status", "--no-renames", from, to)
	statuses := map[string]string{}
	for pair := range slices.Chunk(records(output), 2) {
		statuses[pair[1]] = pair[0]
	}
	return statuses, err
}

// add stores files of the work tree as `git add` would. What that does to line
// ends depends on the blob that it replaces, which files gives with the new mode.
func (w *workshop) add(ctx context.Context, files listing) (listing, error) {
	if len(files) == 0 {
		return files, nil
	}
	paths := slices.Sorted(maps.Keys(files))
	var index strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&index, "%s %s\t%s\x00", files[path].mode, files[path].id, path)
	}
	if _, err := w.git(ctx, index.String(), "update-index", "-z", "--index-info"); err != nil {
		return nil, err
	}
	if _, err := w.git(ctx, terminated(paths), "update-index", "-z", "--stdin"); err != nil {
		return nil, err
	}
	output, err := w.git(ctx, "", "ls-files", "-z", "--stage")
	return parseListing(output, 1), err
}

// addBlob stores content along with the next commit.
func (w *workshop) addBlob(data []byte) error {
	_, err := fmt.Fprintf(w.imports, "blob\ndata %d\n%s\n", len(data), data)
	return err
}

// A draft is a commit to be made. Its edits hold the zero blob for a deletion.
type draft struct {
	message string
	time    time.Time
	edits   listing
}

// commit makes a line of commits on a parent, or on none, and returns the last.
// fast-import reads only the folders that change, whereas an index holds all.
func (w *workshop) commit(ctx context.Context, parent string, drafts []draft) (string, error) {
	var stream strings.Builder
	for i, d := range drafts {
		fmt.Fprintf(&stream, "commit refs/turn\nmark :1\ncommitter dsh-rollback <dsh-rollback@localhost> %d %s\ndata %d\n%s\n",
			max(d.time.Unix(), 0), d.time.Format("-0700"), len(d.message)+1, d.message)
		if i == 0 && parent != "" {
			fmt.Fprintf(&stream, "from %s\n", parent)
		}
		// Deletions go first, as a file may take the place of a folder.
		var writes strings.Builder
		for _, path := range slices.Sorted(maps.Keys(d.edits)) {
			if file := d.edits[path]; file == (blob{}) {
				fmt.Fprintf(&stream, "D %s\n", quote(path))
			} else {
				fmt.Fprintf(&writes, "M %s %s %s\n", file.mode, file.id, quote(path))
			}
		}
		stream.WriteString(writes.String() + "\n")
	}
	if _, err := w.imports.Seek(0, io.SeekStart); err != nil {
		return "", err
	}
	input := io.MultiReader(w.imports, strings.NewReader(stream.String()+"get-mark :1\n"))
	output, err := runGit(ctx, w.dir, w.env, input, []string{"fast-import", "--quiet", "--depth=0"})
	return strings.TrimSpace(output), err
}
