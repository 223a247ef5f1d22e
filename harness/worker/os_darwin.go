package worker

import "syscall"

// detached keeps Ctrl-C for the parent.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// preferThroughput has no counterpart on this system.
func preferThroughput() {}
