package cl

import "runtime"

// fpMode and setFPMode read and write this thread's floating-point control register.
func fpMode() uint64
func setFPMode(mode uint64)

// keepingFPMode runs foreign code, and then undoes any change that it made to
// rounding or flushing on this thread, where references may be computed next.
func keepingFPMode(foreign func()) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer setFPMode(fpMode())
	foreign()
}
