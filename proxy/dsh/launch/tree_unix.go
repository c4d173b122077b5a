//go:build unix

package launch

import (
	"os/exec"
	"syscall"
)

// processTree is DSH's process group.
type processTree int

func startTree(cmd *exec.Cmd) (processTree, error) {
	cmd.SysProcAttr = groupAttributes()
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return processTree(cmd.Process.Pid), nil
}

// Signalling fails only when the group has ended already.

func (t processTree) interrupt() { _ = syscall.Kill(-int(t), syscall.SIGTERM) }

func (t processTree) kill() { _ = syscall.Kill(-int(t), syscall.SIGKILL) }
