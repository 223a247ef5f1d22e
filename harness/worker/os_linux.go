package worker

import "syscall"

// detached keeps Ctrl-C for the parent, and has the kernel end the worker with it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}
