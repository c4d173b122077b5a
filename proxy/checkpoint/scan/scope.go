package scan

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"

	"dsh-rollback/proxy/checkpoint/gitrepo"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/checkpoint/tree"
)

// verdict caches whether the ignore rules match an item.
type verdict uint8

const (
	undecided verdict = iota
	unmatched
	matched
)

// isGenerated names the folders that are left out even if nothing ignores them.
func isGenerated(name string) bool {
	return name == "node_modules" || name == "dist" || name == "build"
}

// scope decides what is ignored in one folder.
type scope struct {
	// path is the folder's place in its work tree, or in the workspace if it has none.
	path string
	spelling
	rules   *rules
	tracked func() []string // sorted, and folded
	// ignored means that the folder is entered only for its tracked files.
	ignored bool
}

// rules is one ignore file, on top of those that it overrides.
type rules struct {
	outer    *rules
	patterns string
	folder   string
	id       pack.Hash
	// matcher is compiled only if some name has no verdict yet.
	matcher func() *gitignore.Matcher
}

// rootScope applies the rules of the folders above the workspace.
func (s *Scanner) rootScope(repository gitrepo.Repository, inRepository bool) scope {
	if !inRepository {
		return plainScope()
	}
	sc, dir := s.repositoryScope(repository), repository.WorkTree
	if dir == s.Dir {
		return sc
	}
	below, _ := filepath.Rel(dir, s.Dir) // Find climbed from one to the other.
	for name := range strings.SplitSeq(filepath.ToSlash(below), "/") {
		sc = sc.withRules(gitrepo.ReadFile(filepath.Join(dir, ".gitignore")))
		if sc.matches(name, true) {
			// The repository disowns this folder, as one that keeps dotfiles does
			// most of a home. To obey it would leave the workspace unprotected.
			plain := plainScope()
			plain.path, plain.tracked, plain.spelling = sc.fold(filepath.ToSlash(below)), sc.tracked, sc.spelling
			return plain
		}
		sc, dir = sc.enter(name, false), filepath.Join(dir, name)
	}
	return sc
}

func plainScope() scope { return configuredScope(gitrepo.UserConfig(), func() []string { return nil }) }

func configuredScope(config gitrepo.Config, tracked func() []string) scope {
	return scope{spelling: spellingOf(config), tracked: tracked}.withRules(gitrepo.ReadFile(config.ExcludesFile))
}

// repositoryScope starts afresh: the rules around a repository stop at its top.
func (s *Scanner) repositoryScope(repository gitrepo.Repository) scope {
	config := repository.Config()
	sc := configuredScope(config, sync.OnceValue(func() []string { return s.indexes.tracked(repository, config) }))
	return sc.withRules(gitrepo.ReadFile(filepath.Join(repository.CommonDir, "info", "exclude")))
}

// withRules adds the folder's own ignore file.
func (sc scope) withRules(patterns []byte) scope {
	if len(patterns) == 0 {
		return sc
	}
	added := &rules{outer: sc.rules, patterns: sc.fold(string(patterns)), folder: sc.path}
	if sc.foldCase {
		added.patterns = strings.ReplaceAll(added.patterns, "[:upper:]", "[:lower:]")
	}
	added.id = pack.Sum(fmt.Appendf(nil, "%x %v %q %s", sc.rulesID(), sc.spelling, added.folder, added.patterns))
	added.matcher = sync.OnceValue(func() *gitignore.Matcher {
		matcher := gitignore.New("")
		added.addTo(matcher)
		return matcher
	})
	sc.rules = added
	return sc
}

func (r *rules) addTo(matcher *gitignore.Matcher) {
	if r.outer != nil {
		r.outer.addTo(matcher)
	}
	matcher.AddPatterns([]byte(r.patterns), r.folder)
}

func (sc scope) rulesID() pack.Hash {
	if sc.rules == nil {
		return pack.Hash{}
	}
	return sc.rules.id
}

// verdictsID identifies all that a verdict depends on, besides the name.
func (sc scope) verdictsID() pack.Hash {
	id := sc.rulesID()
	return pack.Sum(append(id[:], sc.path...))
}

func (sc scope) enter(name string, ignored bool) scope {
	sc.path, sc.ignored = tree.Join(sc.path, sc.fold(name)), ignored
	return sc
}

func (sc scope) matches(name string, isFolder bool) bool {
	return sc.rules != nil && sc.rules.matcher().MatchPath(tree.Join(sc.path, sc.fold(name)), isFolder)
}

func (sc scope) ignores(it *item) bool {
	isFolder := it.kind == tree.Folder
	if sc.ignored || isFolder && isGenerated(it.name) {
		return true
	}
	if it.verdict == undecided {
		if it.verdict = unmatched; sc.matches(it.name, isFolder) {
			it.verdict = matched
		}
	}
	return it.verdict == matched
}

func (sc scope) tracks(name string) bool {
	return covers(sc.tracked(), tree.Join(sc.path, sc.fold(name)))
}

// covers reports whether sorted paths hold path, or anything below it.
func covers(paths []string, path string) bool {
	if _, found := slices.BinarySearch(paths, path); found {
		return true
	}
	i, _ := slices.BinarySearch(paths, path+"/")
	return i < len(paths) && strings.HasPrefix(paths[i], path+"/")
}
