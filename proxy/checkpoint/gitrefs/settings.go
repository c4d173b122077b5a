package gitrefs

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// settings is the part of the user's configuration that shapes a commit.
type settings struct {
	sha256, sparse, precompose bool
	// fileMode and symlinks say whether the disk can hold such things.
	fileMode, symlinks bool
	// options give the workshop the user's way with line ends and ignored files.
	options []string
}

func readSettings(ctx context.Context, repo *repository) (settings, error) {
	output, err := repo.ask(ctx, "config", "--list", "-z")
	if err != nil {
		return settings{}, err
	}
	home, _ := os.UserHomeDir()
	home = cmp.Or(os.Getenv("HOME"), home)
	xdg := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	values := map[string]string{
		"core.filemode": "true", "core.symlinks": "true", "core.autocrlf": "false",
		"core.attributesfile": filepath.Join(xdg, "attributes"), "core.excludesfile": filepath.Join(xdg, "ignore"),
	}
	for _, record := range records(output) {
		key, value, hasValue := strings.Cut(record, "\n")
		if values[key] = value; !hasValue {
			values[key] = "true"
		}
	}
	isTrue := func(key string) bool {
		return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(values[key]))
	}
	pathOption := func(key string) string {
		path := values[key]
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			path = filepath.Join(home, rest)
		} else if path != "" && !filepath.IsAbs(path) {
			path = filepath.Join(repo.WorkTree, path)
		}
		return key + "=" + path
	}
	return settings{
		sha256: values["extensions.objectformat"] == "sha256", sparse: isTrue("core.sparsecheckout"),
		fileMode: isTrue("core.filemode"), symlinks: isTrue("core.symlinks"), precompose: isTrue("core.precomposeunicode"),
		options: []string{"-c", "core.autocrlf=" + values["core.autocrlf"], "-c", pathOption("core.attributesfile"), "-c", pathOption("core.excludesfile")},
	}, nil
}
