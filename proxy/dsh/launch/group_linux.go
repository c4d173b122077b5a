package launch

import "syscall"

// groupAttributes give DSH a group of its own, and end it if this process is killed.
func groupAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}
