package gitrefs

import (
	"context"
	"errors"
	"path/filepath"
	"strings"

	"dsh-rollback/proxy/checkpoint/gitrepo"
)

var errUntrusted = errors.New(`git refuses to use the repository, as it does with one that another user owns: "git status" there says why`)

// settings is the part of the user's configuration that shapes a commit.
type settings struct {
	sha256, precompose bool
	// fileMode and symlinks say whether the disk can hold such things.
	fileMode, symlinks bool
	// options give the workshop the user's way with line ends, attributes and ignored files.
	options []string
}

// readSettings runs the only command that git is given on the user's repository.
// It reads no object and no index, and so has no cause to start another program.
func readSettings(ctx context.Context, repo *repository) (settings, error) {
	// Git checks who owns a repository only if it has to find it by itself.
	env := append(environment("GIT_DIR=", "GIT_COMMON_DIR=", "GIT_OBJECT_DIRECTORY=", "GIT_WORK_TREE=", "GIT_CONFIG="),
		"GIT_CEILING_DIRECTORIES="+filepath.Dir(repo.WorkTree))
	output, err := runGit(ctx, repo.WorkTree, env, nil, []string{"--no-pager", "config", "--list", "-z"})
	if err != nil {
		return settings{}, err
	}
	values := map[string]string{"core.filemode": "true", "core.symlinks": "true", "core.autocrlf": "false", "core.ignorecase": "false"}
	files := map[string]string{"core.attributesfile": gitrepo.UserFile("attributes"), "core.excludesfile": gitrepo.UserFile("ignore")}
	for _, record := range records(output) {
		key, value, hasValue := strings.Cut(record, "\n")
		if values[key] = value; !hasValue {
			values[key] = "true"
		}
		if _, isFile := files[key]; isFile {
			if path, ok := gitrepo.Path(repo.WorkTree, value); ok {
				files[key] = path
			}
		}
	}
	if values["core.repositoryformatversion"] == "" {
		return settings{}, errUntrusted
	}
	options := []string{"-c", "core.autocrlf=" + values["core.autocrlf"], "-c", "core.ignorecase=" + values["core.ignorecase"]}
	for key, path := range files {
		options = append(options, "-c", key+"="+path)
	}
	return settings{
		sha256: values["extensions.objectformat"] == "sha256", precompose: gitrepo.IsTrue(values["core.precomposeunicode"]),
		fileMode: gitrepo.IsTrue(values["core.filemode"]), symlinks: gitrepo.IsTrue(values["core.symlinks"]), options: options,
	}, nil
}
