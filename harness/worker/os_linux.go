package worker

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// detached keeps Ctrl-C for the parent, and has the kernel end the worker with it.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// preferThroughput lets this thread, and those that it starts, wake each other
// without being preempted. A CPU driver's threads do so for every command.
func preferThroughput() {
	if policy, err := unix.SchedGetAttr(0, 0); err == nil && policy.Policy == unix.SCHED_NORMAL {
		policy.Policy = unix.SCHED_BATCH
		_ = unix.SchedSetAttr(0, policy, 0) // Only speed depends on it.
	}
}
