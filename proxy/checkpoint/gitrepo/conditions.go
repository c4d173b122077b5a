package gitrepo

import (
	"cmp"
	"path/filepath"
	"regexp"
	"strings"
)

// meets evaluates a condition of includeIf, in the file from.
func (r Repository) meets(condition, from string) bool {
	if r.GitDir == "" {
		return false
	}
	switch kind, pattern, _ := strings.Cut(condition, ":"); kind {
	case "gitdir":
		return matches(folderPattern(pattern, from), filepath.ToSlash(r.GitDir))
	case "gitdir/i":
		return matches(strings.ToLower(folderPattern(pattern, from)), strings.ToLower(filepath.ToSlash(r.GitDir)))
	case "onbranch":
		branch, ok := strings.CutPrefix(r.Head().Ref, "refs/heads/")
		return ok && matches(pattern, branch)
	case "hasconfig":
		pattern, ok := strings.CutPrefix(pattern, "remote.*.url:")
		return ok && r.hasRemote(pattern)
	}
	return false
}

func (r Repository) hasRemote(pattern string) bool {
	for key, url := range Settings(ReadFile(filepath.Join(r.CommonDir, "config"))) {
		if strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".url") && matches(pattern, url) {
			return true
		}
	}
	return false
}

func folderPattern(pattern, from string) string {
	first, rest, hasSlash := strings.Cut(pattern, "/")
	folder := namedFolder(first)
	if first == "." {
		folder = filepath.Dir(from)
	}
	if hasSlash && folder != "" {
		resolved, _ := filepath.EvalSymlinks(folder)
		return filepath.ToSlash(cmp.Or(resolved, folder)) + "/" + rest
	}
	if !filepath.IsAbs(pattern) {
		return "**/" + pattern
	}
	return pattern
}

// wildcards turns a quoted pattern into a regular expression.
var wildcards = strings.NewReplacer(`\*\*/`, `(.*/)?`, `\*\*`, `.*`, `\*`, `[^/]*`, `\?`, `[^/]`, `\[!`, `[^`, `\[`, `[`, `\]`, `]`)

// matches takes a pattern that ends in a slash for all that is below it. A
// matcher of ignore rules would also take in what is below any other match.
func matches(pattern, text string) bool {
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	matched, _ := regexp.MatchString("^"+wildcards.Replace(regexp.QuoteMeta(pattern))+"$", text)
	return matched
}
