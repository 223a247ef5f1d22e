package mock

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"conform/backend"
	"conform/cl"
	"conform/harness/check"
	"conform/harness/worker"
)

// Variable names the environment variable that holds a [Script] as JSON, such
// as {"Faults":[{"Kind":"crash","Case":"integer_ops/abs"}]}.
const Variable = "CONFORM_MOCK"

// ServeIfAsked is [worker.ServeIfAsked] on the mock. It returns at once if there is no script.
func ServeIfAsked(suites []check.Suite) {
	text := os.Getenv(Variable)
	if text == "" {
		return
	}
	var script Script
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&script); err != nil {
		panic(fmt.Errorf("%s: %w", Variable, err))
	}
	marks := registry{}
	d := &driver{script: script, marks: marks, inner: cl.Driver{}, chances: map[string]int{}}
	if !script.Real {
		if script.Devices == nil {
			script.Devices = []backend.Facts{Device()}
		}
		d.inner = simulator{script.Devices, marks}
	}
	worker.ServeIfAsked(marks.marking(suites), d)
}

// Session tells a test what its workers did.
type Session struct {
	t      testing.TB
	folder string
}

// Use gives the script, and an empty digest cache, to each worker that the test starts from now on.
func Use(tb testing.TB, script Script) *Session {
	tb.Helper()
	script.Folder = tb.TempDir()
	text, err := json.Marshal(script)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Setenv(Variable, string(text))
	if cache, err := os.UserCacheDir(); err == nil && os.Getenv("POCL_CACHE_DIR") == "" {
		// PoCL's compiled kernels stay where they are.
		tb.Setenv("POCL_CACHE_DIR", filepath.Join(cache, "pocl", "kcache"))
	}
	tb.Setenv("XDG_CACHE_HOME", tb.TempDir())
	return &Session{tb, script.Folder}
}

// Builds returns how many programs the driver has been asked to build.
func (s *Session) Builds() int { return len(s.entries(string(Build))) }

// Launches returns how often a kernel, [Fill] or [Digest], has been launched.
func (s *Session) Launches(kernel string) int { return len(s.entries(kernel)) }

// Strikes returns how many times faults have struck.
func (s *Session) Strikes() int { return len(s.entries(strikes)) }

// Workers returns the ids of the processes that have opened a device.
func (s *Session) Workers() []int {
	return slices.Compact(slices.Sorted(slices.Values(s.entries(string(Open)))))
}

const strikes = "strikes"

// A journal is a file with one process id, of entrySize bytes, for each event.
const entrySize = 12

func (s *Session) entries(journal string) (pids []int) {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(s.folder, journal))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		s.t.Fatal(err)
	}
	for field := range strings.FieldsSeq(string(text)) {
		pid, _ := strconv.Atoi(field)
		pids = append(pids, pid)
	}
	return pids
}

// note adds an event to a journal, and returns how many came before it.
func (d *driver) note(journal string) int {
	if d.script.Folder == "" {
		d.chances[journal]++
		return d.chances[journal] - 1
	}
	f, err := os.OpenFile(filepath.Join(d.script.Folder, journal), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		panic(err)
	}
	_, err = fmt.Fprintf(f, "%*d\n", entrySize-1, os.Getpid())
	end, err2 := f.Seek(0, io.SeekCurrent)
	if err := errors.Join(err, err2, f.Close()); err != nil {
		panic(err)
	}
	return int(end/entrySize) - 1
}
