// Package backend is what the harness needs from a device. Package cl
// implements it with real OpenCL, and package mock for the harness's own tests.
package backend

import (
	"errors"
	"io"
)

// Driver finds and opens devices. If trace is not nil, every call to the
// driver, then and later, is written to it.
type Driver interface {
	List(trace io.Writer) ([]Facts, error)
	Open(platform, device int, trace io.Writer) (Device, error)
}

// Device is one open device with one in-order queue. It is not safe for concurrent use.
type Device interface {
	Facts() *Facts
	// Build compiles OpenCL C. If the driver refuses it, the error is a *BuildError.
	Build(source, options string) (Program, error)
	NewBuffer(size int) (Buffer, error)
	// Finish waits for every launch so far.
	Finish() error
	Release()
}

// Program is compiled OpenCL C.
type Program interface {
	// Kernel returns the named kernel, which lives as long as the program.
	Kernel(name string) (Kernel, error)
	Release()
}

// Kernel is one kernel of a program.
type Kernel interface {
	// MaxGroupSize is the most work-items that a work-group of this kernel can have.
	MaxGroupSize() int
	// Launch queues the kernel without waiting for it.
	Launch(r Range, args []Arg) error
}

// Buffer is device memory. Its methods wait for earlier launches.
type Buffer interface {
	Write(offset int, data []byte) error
	Read(offset int, data []byte) error
	// Map lends use the first size bytes, in place if the device can.
	Map(size int, access Access, use func(data []byte)) error
	Release()
}

// Access says what is done with mapped bytes.
type Access uint8

// The kinds of access. With Write alone, the bytes start out unspecified.
const (
	Read Access = 1 << iota
	Write
)

// Range is an NDRange. A nil Local lets the driver choose; a nil Offset is zero.
type Range struct {
	Global, Local, Offset []int
}

// Arg is a kernel argument: a buffer, bytes passed by value, or else a size of
// local memory. The zero Arg is a null buffer.
type Arg struct {
	Buffer Buffer
	Value  []byte
	Local  int
}

// BuildError is a driver's refusal to compile a program.
type BuildError struct {
	Log string
}

func (e *BuildError) Error() string { return "the driver refused the program:\n" + e.Log }

// ErrMemory is wrapped by errors that say the host or the device ran out of memory.
var ErrMemory = errors.New("out of memory")
