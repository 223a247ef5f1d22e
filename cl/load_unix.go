//go:build !windows

package cl

import (
	"runtime"

	"github.com/ebitengine/purego"
)

// load opens the ICD loader and returns a function that finds its symbols.
func load() (func(name string) (uintptr, error), error) {
	path := "libOpenCL.so.1"
	if runtime.GOOS == "darwin" {
		path = "/System/Library/Frameworks/OpenCL.framework/OpenCL"
	}
	if _, err := purego.Dlopen(path, purego.RTLD_NOW|purego.RTLD_GLOBAL); err != nil {
		return nil, err
	}
	// The global scope, not the loader's handle, so that a preloaded wrapper comes first.
	return func(name string) (uintptr, error) { return purego.Dlsym(purego.RTLD_DEFAULT, name) }, nil
}
