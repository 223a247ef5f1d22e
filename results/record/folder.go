package record

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"conform/results/atomicfile"
)

const lockName = ".lock"

// Folder is an output folder that this process alone may write to.
type Folder struct {
	Path string
	lock *flock.Flock
}

// Claim makes an output folder, or takes one that is empty. With reuse it also
// takes one that holds a run.
func Claim(path string, reuse bool) (*Folder, error) {
	if err := os.MkdirAll(path, 0o777); err != nil {
		return nil, fmt.Errorf("cannot make the output folder: %w", err)
	}
	// The first look leaves no lock file among a stranger's files, and the
	// second settles a race with another conform.
	if err := vacant(path, reuse); err != nil {
		return nil, err
	}
	folder := &Folder{Path: path, lock: flock.New(filepath.Join(path, lockName), flock.SetPermissions(0o666))}
	locked, err := folder.lock.TryLock()
	switch {
	case errors.Is(err, errors.ErrUnsupported): // as on some cluster file systems
	case err != nil:
		return nil, fmt.Errorf("cannot lock the output folder: %w", err)
	case !locked:
		return nil, fmt.Errorf("another conform is writing to %s; give each run and each shard its own --output", path)
	}
	if err := vacant(path, reuse); err != nil {
		folder.Release()
		return nil, err
	}
	return folder, nil
}

// Release lets other processes claim the folder.
func (f *Folder) Release() { _ = f.lock.Close() }

// Save stores a finished run in the folder.
func (f *Folder) Save(run *Run) error { return save(f.record(), run) }

func (f *Folder) record() string { return filepath.Join(f.Path, FileName) }

func holdsRun(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, FileName))
	return err == nil
}

func vacant(dir string, reuse bool) error {
	if holdsRun(dir) {
		if reuse {
			return nil
		}
		return fmt.Errorf("%s holds an earlier run; choose another --output, or finish that run with conform run --resume", dir)
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		switch entry.Name() {
		case lockName, FileName + atomicfile.Suffix, "lost+found":
		default:
			return fmt.Errorf("%s holds other files, such as %q; choose a new or empty --output folder", dir, entry.Name())
		}
	}
	return nil
}
