package cl

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

// library calls into the ICD loader.
type library struct {
	find    func(name string) (uintptr, error)
	symbols map[string]uintptr
	trace   io.Writer
}

func openLibrary(trace io.Writer) (*library, error) {
	l := &library{symbols: map[string]uintptr{}, trace: trace}
	var err error
	if keepingFPMode(func() { l.find, err = load() }); err != nil {
		return nil, fmt.Errorf("no OpenCL loader (%w): install your driver's OpenCL runtime; on Debian, the loader is in ocl-icd-libopencl1", err)
	}
	return l, nil
}

// argument is one argument of a call: a word, or a pointer to Go memory.
type argument struct {
	// declaration is its C type and name.
	declaration string
	word        uintptr
	pointer     unsafe.Pointer
	// show renders it for the trace: before the call, or if written is set, after it.
	show    func() string
	written bool
}

// invoke calls a function and traces it. describe turns what it returned into
// a status and, if there is more to say, text.
func (l *library) invoke(function string, args []argument, describe func(uintptr) (status, string)) (result uintptr, err error) {
	address, ok := l.symbols[function]
	if !ok {
		if address, err = l.find(function); err != nil {
			return 0, fmt.Errorf("the OpenCL loader lacks %s: %w", function, err)
		}
		l.symbols[function] = address
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	words := make([]uintptr, len(args))
	for i, a := range args {
		if words[i] = a.word; a.pointer != nil {
			pinner.Pin(a.pointer)
			words[i] = uintptr(a.pointer)
		}
	}
	if l.trace != nil {
		// The first half goes out now, so that it shows a call that never returns.
		_, _ = fmt.Fprintf(l.trace, "%s(%s)", function, listInputs(args))
	}
	start := time.Now()
	keepingFPMode(func() { result, _, _ = purego.SyscallN(address, words...) })
	s, value := describe(result)
	if l.trace != nil {
		_, _ = fmt.Fprintf(l.trace, " = %s%s%s [%v]\n", value, s, listOutputs(args, s), time.Since(start))
	}
	if s != success {
		return 0, callError{function, s}
	}
	return result, nil
}

// call is for the functions that return a status.
func (l *library) call(function string, args ...argument) error {
	_, err := l.invoke(function, args, func(r uintptr) (status, string) { return status(int32(r)), "" })
	return err
}

// create is for the functions that return an object, and write a status to their last parameter.
func (l *library) create(function string, args ...argument) (uintptr, error) {
	s := new(status)
	args = append(args, argument{declaration: "cl_int *errcode_ret", pointer: unsafe.Pointer(s), written: true})
	return l.invoke(function, args, func(r uintptr) (status, string) {
		if l.trace == nil {
			return *s, ""
		}
		return *s, fmt.Sprintf("%#x, errcode_ret = ", r)
	})
}

func listInputs(args []argument) string {
	list := make([]string, len(args))
	for i, a := range args {
		if list[i] = a.declaration; !a.written {
			list[i] += " = " + a.show()
		}
	}
	return strings.Join(list, ", ")
}

func listOutputs(args []argument, s status) (list string) {
	for _, a := range args {
		if a.written && a.show != nil && s == success {
			list += ", " + a.declaration[strings.LastIndexAny(a.declaration, " *")+1:] + " = " + a.show()
		}
	}
	return list
}
