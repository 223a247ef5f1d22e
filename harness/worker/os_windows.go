package worker

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// takeStdout returns the standard output, and sends whatever the driver prints there to the standard error.
func takeStdout() (*os.File, error) {
	return os.Stdout, windows.SetStdHandle(windows.STD_OUTPUT_HANDLE, windows.Stderr)
}

// detached keeps Ctrl-C for the parent.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
}

func killTree(p *os.Process) { _ = p.Kill() }

// wasKilled is false: Windows denies memory rather than killing for it.
func wasKilled(*os.ProcessState) bool { return false }

// preferThroughput has no counterpart on this system.
func preferThroughput() {}
