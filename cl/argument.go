package cl

import (
	"fmt"
	"strconv"
	"unsafe"
)

// word is what the elements of an array argument can be.
type word interface {
	uint32 | uint64 | int | uintptr | handle
}

// handle is an OpenCL object.
type handle uintptr

func (h handle) String() string { return fmt.Sprintf("%#x", uintptr(h)) }

func object(declaration string, h handle) argument {
	return argument{declaration: declaration, word: uintptr(h), show: h.String}
}

func number(declaration string, n int) argument {
	return argument{declaration: declaration, word: uintptr(n), show: func() string { return strconv.Itoa(n) }}
}

// constant is a value that the OpenCL headers name.
type constant struct {
	name  string
	value uintptr
}

func named(declaration string, c constant) argument {
	return argument{declaration: declaration, word: c.value, show: func() string { return c.name }}
}

func null(declaration string) argument { return named(declaration, constant{"NULL", 0}) }

func array[T word](declaration string, values []T) argument {
	if len(values) == 0 {
		return null(declaration)
	}
	return argument{declaration: declaration, pointer: unsafe.Pointer(&values[0]), show: func() string { return fmt.Sprint(values) }}
}

// shownText and shownBytes bound what the trace prints of one argument.
const shownText, shownBytes = 200, 16

func quote(s string) string {
	if len(s) > shownText {
		return fmt.Sprintf("%q... (%d bytes)", s[:shownText], len(s))
	}
	return strconv.Quote(s)
}

func text(declaration, s string) argument {
	return argument{declaration: declaration, pointer: unsafe.Pointer(&[]byte(s + "\x00")[0]), show: func() string { return quote(s) }}
}

func memory(declaration string, data []byte) argument {
	if len(data) == 0 {
		return null(declaration)
	}
	return argument{declaration: declaration, pointer: unsafe.Pointer(&data[0]), show: func() string {
		if len(data) > shownBytes {
			return fmt.Sprintf("{% x ...}", data[:shownBytes])
		}
		return fmt.Sprintf("{% x}", data)
	}}
}

// out marks an argument as one that the call writes to.
func out(a argument) argument {
	a.written = a.pointer != nil
	return a
}

// noEvents ends the arguments of a command that waits for nothing but the queue.
var noEvents = []argument{number("cl_uint num_events_in_wait_list", 0), null("cl_event *event_wait_list"), null("cl_event *event")}
