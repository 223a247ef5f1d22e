// Package atomicfile replaces files so that a crash or a full disk leaves
// either the old contents or the new.
package atomicfile

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
)

// Suffix ends the name of a file while it is being written.
const Suffix = ".partial"

// Write replaces the file at path with what fill writes. A bufio.Writer
// remembers its first error, so fill need not check each write.
func Write(path string, fill func(*bufio.Writer) error) error {
	if err := write(path+Suffix, fill); err != nil {
		_ = os.Remove(path + Suffix)
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	if err := os.Rename(path+Suffix, path); err != nil {
		return err
	}
	// Syncing the folder makes the rename durable. Not every system allows it.
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
	return nil
}

func write(path string, fill func(*bufio.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	out := bufio.NewWriterSize(file, 1<<16)
	return cmp.Or(fill(out), out.Flush(), file.Sync(), file.Close())
}
