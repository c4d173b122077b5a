package checkpoint

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// tempPrefix tells our folders from those of a user who named a state folder that was in use.
const tempPrefix = "dsh-rollback-"

func (s *Store) tempDir() string { return filepath.Join(s.dir, "tmp") }

// TempDir makes an empty folder in the store, which unlike the system's
// temporary folder is out of the agent's reach. The caller removes it.
func (w *Workspace) TempDir() (string, error) {
	if err := os.MkdirAll(w.store.tempDir(), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(w.store.tempDir(), tempPrefix)
}

// sweepTemp removes what killed processes left. What it cannot, the next prune tries.
func (s *Store) sweepTemp() {
	const abandonedAfter = 24 * time.Hour
	folders, _ := os.ReadDir(s.tempDir())
	for _, folder := range folders {
		if info, err := folder.Info(); err == nil && strings.HasPrefix(folder.Name(), tempPrefix) && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(s.tempDir(), folder.Name()))
		}
	}
}
