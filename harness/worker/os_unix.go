//go:build !windows

package worker

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// takeStdout returns the standard output, and sends whatever the driver prints there to the standard error.
func takeStdout() (*os.File, error) {
	fd, err := unix.FcntlInt(1, unix.F_DUPFD_CLOEXEC, 3)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(fd), "events"), unix.Dup2(2, 1)
}

// killTree kills a worker's process group, which holds any linker that its driver started.
func killTree(p *os.Process) { _ = unix.Kill(-p.Pid, unix.SIGKILL) }

func wasKilled(state *os.ProcessState) bool {
	if state == nil {
		return false
	}
	status, ok := state.Sys().(syscall.WaitStatus)
	return ok && status.Signaled() && status.Signal() == unix.SIGKILL
}
