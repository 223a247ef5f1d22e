package repro

import (
	"bufio"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"conform/results"
	"conform/results/atomicfile"
	"conform/results/report"
)

// folder is where an output folder keeps its reproducers.
const folder = "repro"

// fileName returns a name that no other case shares, even where letter case is ignored.
func fileName(name string) string {
	const longest = 100
	exact := len(name) <= longest
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == '/':
			return '.'
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9', r == '_', r == '-':
			return r
		}
		if exact = false; 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, name)
	if !exact {
		plain = fmt.Sprintf("%.*s+%.6x", longest, plain, sha256.Sum256([]byte(name)))
	}
	return plain + ".c"
}

func store(dir, name string, fill func(*bufio.Writer) error) error {
	if err := os.MkdirAll(filepath.Join(dir, folder), 0o777); err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, folder, name), fill)
}

// WriteAll gives each finding of a report a C file in an output folder, with
// the reducers side by side. It tells missed about each finding that it cannot
// give one; an error means that a file could not be stored.
func WriteAll(ctx context.Context, r *report.Report, dir string, reducers []*Reducer, missed func(error)) error {
	var next atomic.Int64
	var group errgroup.Group
	for _, reducer := range reducers {
		group.Go(func() error {
			for i := next.Add(1) - 1; i < int64(len(r.Findings)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				f := &r.Findings[i]
				text, err := reducer.Source(ctx, &r.Header, f.Example)
				if err != nil {
					missed(fmt.Errorf("no reproducer for %s: %w", f.Example.Name, err))
					continue
				}
				if err := store(dir, fileName(f.Example.Name), writing(text)); err != nil {
					return err
				}
				f.Reproducer = path.Join(folder, fileName(f.Example.Name))
			}
			return nil
		})
	}
	return group.Wait()
}

func writing(text []byte) func(*bufio.Writer) error {
	return func(w *bufio.Writer) error {
		_, err := w.Write(text)
		return err
	}
}

// Collect gives each finding of a report the C file that one of its cases has
// in any of the source folders, and copies that file into an output folder.
func Collect(r *report.Report, dir string, sources []string) error {
	stored := map[string]string{}
	for _, source := range sources {
		// A source may be a bare record, or a run without findings.
		entries, _ := os.ReadDir(filepath.Join(source, folder))
		for _, entry := range entries {
			stored[entry.Name()] = filepath.Join(source, folder, entry.Name())
		}
	}
	for i := 0; i < len(r.Findings) && len(stored) > 0; i++ {
		f := &r.Findings[i]
		cases := append([]*results.Outcome{f.Example}, f.Cases...)
		at := slices.IndexFunc(cases, func(o *results.Outcome) bool { return stored[fileName(o.Name)] != "" })
		if at < 0 {
			continue
		}
		name := fileName(cases[at].Name)
		if _, err := os.Stat(filepath.Join(dir, folder, name)); errors.Is(err, fs.ErrNotExist) {
			text, err := os.ReadFile(stored[name])
			if err == nil {
				err = store(dir, name, writing(text))
			}
			if err != nil {
				return err
			}
		}
		f.Reproducer = path.Join(folder, name)
	}
	return nil
}
