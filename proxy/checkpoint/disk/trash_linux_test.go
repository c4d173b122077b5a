package disk

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestTheTrashGivesItsFilesBack(t *testing.T) {
	t.Setenv("TMPDIR", "/dev/shm") // a tmpfs, where a container's /tmp may be an overlay
	folder := t.TempDir()
	path := filepath.Join(folder, "old")
	if err := os.WriteFile(path, []byte("content"), 0o600); err != nil {
		t.Fatal(err)
	}
	dir, err := OpenRoot(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer dir.Close()
	isHeld := func() bool {
		descriptors, _ := filepath.Glob("/proc/self/fd/*")
		return slices.ContainsFunc(descriptors, func(descriptor string) bool {
			target, _ := os.Readlink(descriptor)
			return target == path+" (deleted)"
		})
	}

	var trash Trash
	trash.Hold(dir, "old")
	trash.Hold(dir, "never there")
	if err := dir.Remove("old"); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(folder); len(left) > 0 || !isHeld() {
		t.Fatalf("the folder has %v; held: %v", left, isHeld())
	}
	trash.Empty()
	for deadline := time.Now().Add(time.Minute); isHeld(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the file is still open")
		}
	}
}
