package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// withOwnMounts runs a test in a process with a user and a mount namespace of its
// own, where it can mount small disks without being root, and unseen by others.
func withOwnMounts(t *testing.T, test func()) {
	t.Helper()
	const inside = "DSH_ROLLBACK_TEST_MOUNTS"
	if os.Getenv(inside) != "" {
		test()
		return
	}
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.v", "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), inside+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		Pdeathsig:   syscall.SIGKILL,
	}
	if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
		t.Fatalf("in a user namespace, which this test needs: %v\n%s", err, output)
	}
}

// smallDisk is a real file system, which can be filled to the last byte.
type smallDisk struct {
	*testing.T
	dir string
}

func mountDisk(t *testing.T, megabytes int) smallDisk {
	t.Helper()
	s := smallDisk{t, t.TempDir()}
	s.check(syscall.Mount("small", s.dir, "tmpfs", 0, fmt.Sprintf("size=%dm", megabytes)))
	t.Cleanup(func() { s.check(syscall.Unmount(s.dir, syscall.MNT_DETACH)) })
	return s
}

func (s smallDisk) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s smallDisk) newFolder() string {
	s.Helper()
	dir, err := os.MkdirTemp(s.dir, "")
	s.check(err)
	return dir
}

// fill takes all the space that is left, but for some bytes.
func (s smallDisk) fill(leave int64) {
	s.Helper()
	filler := filepath.Join(s.dir, "filler")
	err := os.WriteFile(filler, make([]byte, s.stat().Blocks*uint64(s.stat().Bsize)), 0o600)
	if !errors.Is(err, syscall.ENOSPC) || s.free() != 0 {
		s.Fatalf("the disk did not fill: %v", err)
	}
	info, err := os.Stat(filler)
	s.check(err)
	s.check(os.Truncate(filler, info.Size()-leave))
}

func (s smallDisk) empty() {
	s.Helper()
	s.check(os.Remove(filepath.Join(s.dir, "filler")))
}

func (s smallDisk) free() int64 { return int64(s.stat().Bavail) * s.stat().Bsize }

func (s smallDisk) stat() (stat syscall.Statfs_t) {
	s.Helper()
	s.check(syscall.Statfs(s.dir, &stat))
	return stat
}
