package checkpoint

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Usage is what is stored for a workspace.
type Usage struct {
	Bytes     int64 `json:"bytes"`
	Spans     int   `json:"spans"`
	Snapshots int   `json:"snapshots"`
}

// Usage measures what is stored for the workspace.
func (w *Workspace) Usage() (Usage, error) {
	defer w.use()()
	usage := Usage{Bytes: totalSize([]*Workspace{w})}
	err := w.ledger.view(func() error {
		usage.Spans, usage.Snapshots = len(w.ledger.spans), len(w.ledger.snapshots)
		return nil
	})
	return usage, err
}

// totalSize passes over files that another process removes meanwhile.
func totalSize(workspaces []*Workspace) (bytes int64) {
	for _, w := range workspaces {
		_ = filepath.WalkDir(w.home, func(path string, _ fs.DirEntry, _ error) error {
			bytes += fileSize(path)
			return nil
		})
	}
	return bytes
}

// fileSize takes a file that is gone for an empty one.
func fileSize(path string) int64 {
	if info, err := os.Lstat(path); err == nil && !info.IsDir() {
		return info.Size()
	}
	return 0
}
