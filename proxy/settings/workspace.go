package settings

import (
	"crypto/rand"
	"errors"
	"os"
	"path"
	"path/filepath"
)

// WorkspaceFile is where a workspace keeps its settings, relative to its root.
const WorkspaceFile = ".dsh-rollback/config.json"

// Workspace holds one workspace's settings.
type Workspace struct {
	// GitAutoCommit publishes each turn as a commit. It is on unless the file says otherwise.
	GitAutoCommit bool
}

// ReadWorkspace returns the settings of the workspace at dir. With ErrUnreadable
// GitAutoCommit is off, since that is what the file most likely meant to say.
func ReadWorkspace(dir string) (Workspace, error) {
	root, config, err := openConfig(dir)
	if err != nil {
		return Workspace{}, err
	}
	defer root.Close()
	return config.settings(), nil
}

// UpdateWorkspace changes the setting, and writes nothing if it has that value already.
func UpdateWorkspace(dir string, gitAutoCommit bool) (Workspace, error) {
	root, config, err := openConfig(dir)
	if err != nil {
		return Workspace{}, err
	}
	defer root.Close()
	if current := config.settings(); current.GitAutoCommit != gitAutoCommit {
		if err := replaceFile(root, WorkspaceFile, config.withGitAutoCommit(gitAutoCommit)); err != nil {
			return current, fileError(ErrWrite, filepath.Join(dir, WorkspaceFile), err)
		}
	}
	return Workspace{GitAutoCommit: gitAutoCommit}, nil
}

// openConfig goes through os.Root because the agent can put links in the workspace.
func openConfig(dir string) (root *os.Root, config *workspaceConfig, err error) {
	if root, err = os.OpenRoot(dir); err == nil {
		var content []byte
		if content, err = readFile(root.FS(), WorkspaceFile); err == nil {
			config, err = parseConfig(content)
		}
		if err == nil {
			return root, config, nil
		}
		_ = root.Close()
	}
	return nil, nil, fileError(ErrUnreadable, filepath.Join(dir, WorkspaceFile), err)
}

func replaceFile(root *os.Root, name string, content []byte) error {
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	mode := os.FileMode(0o666)
	if info, err := root.Stat(name); err == nil {
		mode = info.Mode().Perm()
	}
	temporary := name + "." + rand.Text() + ".tmp"
	file, err := root.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary)
	}
	return err
}
