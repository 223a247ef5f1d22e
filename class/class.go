// Package class says how firmly the specification fixes a result.
package class

// Class is the standing of one lane's result. Of two classes, the greater is
// the one that a computation using both results has.
type Class uint8

const (
	// Defined results are fixed by the specification: a mismatch fails.
	Defined Class = iota
	// Customary results are left open by the specification but demanded by
	// the Khronos CTS: a mismatch warns.
	Customary
	// Unspecified results may be anything, and are never compared.
	Unspecified
	// Undefined inputs must never reach the device.
	Undefined
	// Untouched marks an output lane that the kernel must leave as it is.
	Untouched
)

// Compared reports whether a lane of class c is held to its expected value.
func (c Class) Compared() bool { return c != Unspecified && c != Undefined }
