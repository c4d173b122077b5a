package gitrefs

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/gitrepo"
)

var (
	errNoRepository = errors.New("the workspace is in no git repository")
	errForeign      = errors.New("its .git leads to a repository that does not name this folder as its work tree")
)

// repository is the user's git repository.
type repository struct {
	gitrepo.Repository
	workspace *checkpoint.Workspace
	// root is CommonDir. All writes go through it.
	root *os.Root
	refs refStore
	// prefix is the workspace's path in the work tree: "" or "sub/folder/".
	prefix string
}

func openRepository(workspace *checkpoint.Workspace) (*repository, error) {
	found, ok := workspace.Repository()
	if !ok {
		return nil, errNoRepository
	}
	root, err := openCommonDir(found)
	if err != nil {
		return nil, err
	}
	repo := &repository{Repository: found, workspace: workspace, root: root, refs: refFiles{root}}
	if found.HasRefTables() {
		repo.refs = refTables{repo}
	}
	if below, _ := filepath.Rel(found.WorkTree, workspace.Dir()); below != "." {
		repo.prefix = filepath.ToSlash(below) + "/"
	}
	return repo, nil
}

// openCommonDir opens git's data if it is inside the work tree, or else points
// back at it, as that of a linked worktree or a submodule does. A .git file or
// link alone proves nothing: the agent may have put it there.
func openCommonDir(found gitrepo.Repository) (*os.Root, error) {
	if below, err := filepath.Rel(found.WorkTree, found.CommonDir); err == nil && filepath.IsLocal(below) {
		workTree, err := os.OpenRoot(found.WorkTree)
		if err != nil {
			return nil, err
		}
		defer workTree.Close()
		root, err := openFolder(workTree, filepath.ToSlash(below), false)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errForeign, err)
		}
		return root, nil
	}
	root, err := os.OpenRoot(found.CommonDir)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errForeign, err)
	}
	if !isSameFolder(namedWorkTree(root, found), found.WorkTree) {
		return nil, errors.Join(errForeign, root.Close())
	}
	return root, nil
}

// namedWorkTree returns the work tree that the repository in root has on record
// for GitDir. What cannot be read names none.
func namedWorkTree(root *os.Root, found gitrepo.Repository) string {
	if found.GitDir == found.CommonDir {
		values := map[string]string{}
		for _, name := range []string{"config", "config.worktree"} { // A sparse checkout moves it to the second.
			data, _ := readFile(root, name)
			maps.Insert(values, gitrepo.Settings(data))
		}
		return ownPath(root, ".", found.GitDir, values["core.worktree"])
	}
	gitDir := filepath.Join("worktrees", filepath.Base(found.GitDir))
	data, _ := readFile(root, filepath.Join(gitDir, "gitdir"))
	return ownPath(root, gitDir, found.GitDir, strings.TrimSuffix(strings.TrimSpace(string(data)), "/.git"))
}

// ownPath resolves a path that was read in root's folder name. That must be
// gitDir, and its links are resolved first: were gitDir a link from a place of
// the agent's choosing, a relative path could be made to lead anywhere.
func ownPath(root *os.Root, name, gitDir, path string) string {
	resolved, err := filepath.EvalSymlinks(gitDir)
	opened, _ := root.Stat(name)
	if info, _ := os.Stat(resolved); err != nil || path == "" || !os.SameFile(opened, info) {
		return ""
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(resolved, path)
}

func isSameFolder(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
