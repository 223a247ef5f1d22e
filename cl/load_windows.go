package cl

import "golang.org/x/sys/windows"

// load opens the ICD loader and returns a function that finds its symbols.
func load() (func(name string) (uintptr, error), error) {
	loader, err := windows.LoadLibraryEx("OpenCL.dll", 0, windows.LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)
	if err != nil {
		return nil, err
	}
	return func(name string) (uintptr, error) { return windows.GetProcAddress(loader, name) }, nil
}
