//go:build unix && !linux

package launch

import "syscall"

// groupAttributes give DSH a group of its own.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true}
}
