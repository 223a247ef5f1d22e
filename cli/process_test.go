package cli_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"conform/backend/mock"
	"conform/internal/testenv"
	"conform/results"
	"conform/results/record"
)

func exitStatus(err error) int {
	if exit := new(exec.ExitError); errors.As(err, &exit) {
		return exit.ExitCode()
	}
	return -2
}

// process is one run of a command, with both of its outputs together.
type process struct {
	*exec.Cmd
	t      *testing.T
	output bytes.Buffer
}

func start(t *testing.T, command ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), command[0], command[1:]...), t: t}
	p.Stdout, p.Stderr = &p.output, &p.output
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	return p
}

// ends waits for an exit status, and for output that has each of the parts.
func (p *process) ends(status int, parts ...string) {
	p.t.Helper()
	_ = p.Wait() // The state says how it ended.
	for _, part := range append(parts, "") {
		if p.ProcessState.ExitCode() != status || !strings.Contains(p.output.String(), part) {
			p.t.Fatalf("want exit status %d and %q, got %v:\n%s", status, part, p.ProcessState, &p.output)
		}
	}
}

// awaitResults returns once the record in a folder holds so many results.
func awaitResults(t *testing.T, dir string, n int) {
	t.Helper()
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(200 * time.Microsecond) {
		if text, _ := os.ReadFile(filepath.Join(dir, record.FileName)); bytes.Count(text, []byte(`"status":`)) >= n {
			return
		}
	}
	t.Fatalf("%s never held %d results", dir, n)
}

func outcomes(t *testing.T, dir string) []results.Outcome {
	t.Helper()
	run, err := record.Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	return run.Outcomes
}

func sameOutcomes(t *testing.T, want, got string) {
	t.Helper()
	if diff := cmp.Diff(outcomes(t, want), outcomes(t, got), cmpopts.IgnoreFields(results.Outcome{}, "Seconds")); diff != "" {
		t.Errorf("the outcomes differ from those of one unbroken run:\n%s", diff)
	}
}

// unbroken sets up a driver with several faults, and returns the folder of a whole run on it.
func unbroken(t *testing.T) string {
	t.Helper()
	mock.Use(t, mock.Script{Faults: []mock.Fault{
		{Kind: mock.WrongLane, Case: "tiny/add7"}, {Kind: mock.Crash, Case: "tiny/add50/uint/3"}, {Kind: mock.Overrun, Case: "tiny/add99/uint/0"},
	}})
	dir := t.TempDir()
	start(t, "conform", "run", "tiny", "--output", dir).ends(1, "Gate failed on 12 of 1,200 cases")
	return dir
}

func TestKilledTwentyTimesAndResumed(t *testing.T) {
	whole, dir, random := unbroken(t), t.TempDir(), rand.New(rand.NewPCG(1, 2))
	command := []string{"conform", "run", "tiny", "--resume", "--output", dir}
	for kill := range 20 {
		p := start(t, command...)
		awaitResults(t, dir, kill*tinyCount/20)
		time.Sleep(time.Duration(random.IntN(20000)) * time.Microsecond)
		_ = p.Process.Kill() // It may have finished.
		_ = p.Wait()
	}
	start(t, command...).ends(1)
	sameOutcomes(t, whole, dir)
}

func TestSevenShardsMerged(t *testing.T) {
	whole, dir := unbroken(t), t.TempDir()
	merge := []string{"conform", "merge", "--output", filepath.Join(dir, "all")}
	for k := 1; k <= 7; k++ {
		shard := filepath.Join(dir, fmt.Sprint(k))
		_ = start(t, "conform", "run", "tiny", "--shard", fmt.Sprintf("%d/7", k), "--jobs", "1", "--output", shard).Wait()
		if n := len(outcomes(t, shard)); float64(n) > 1.1*tinyCount/7 {
			t.Errorf("shard %d has %d of %d equal cases", k, n, tinyCount)
		}
		merge = append(merge, shard)
	}
	start(t, merge...).ends(1, "Gate failed on 12 of 1,200 cases")
	sameOutcomes(t, whole, filepath.Join(dir, "all"))
	if files, _ := filepath.Glob(filepath.Join(dir, "all", "repro", "*.c")); len(files) != 3 {
		t.Errorf("want a reproducer for each of 3 findings, got %q", files)
	}
}

func TestInterruptKeepsWhatWasFinished(t *testing.T) {
	mock.Use(t, mock.Script{Faults: []mock.Fault{{Kind: mock.Hang, After: 600}}})
	dir := t.TempDir()
	command := []string{"conform", "run", "tiny", "--jobs", "1", "--resume", "--output", dir}
	p := start(t, command...)
	awaitResults(t, dir, 300)
	testenv.Need(t, "signals", p.Process.Signal(os.Interrupt))
	p.ends(2, " Missing, ", "No verdict: the run stopped early", "--resume")
	left := len(slices.DeleteFunc(outcomes(t, dir), func(o results.Outcome) bool { return o.Status == results.Pass }))
	if left == 0 || left > tinyCount-300 {
		t.Fatalf("%d cases are left", left)
	}
	start(t, "conform", "report", dir).ends(1, fmt.Sprintf("Gate failed on %d of 1,200 cases", left))
	mock.Use(t, mock.Script{})
	start(t, command...).ends(0, fmt.Sprintf("the last %d of 1,200 cases", left), "1,200 Pass")
}

func TestFullDiskGivesNoVerdict(t *testing.T) {
	whole, sh := unbroken(t), testenv.Program(t, "sh")
	// In blocks of 512 bytes: too little for the names, then for the results.
	for _, blocks := range []int{1, 100} {
		dir := t.TempDir()
		command := []string{"conform", "run", "tiny", "--resume", "--output", dir}
		p := start(t, append([]string{sh, "-c", fmt.Sprintf(`ulimit -f %d; exec "$@"`, blocks), "sh"}, command...)...)
		p.ends(2, "file too large")
		start(t, command...).ends(1)
		sameOutcomes(t, whole, dir)
	}
}

func TestBarOnATerminal(t *testing.T) {
	mock.Use(t, mock.Script{Faults: []mock.Fault{{Kind: mock.Hang, After: 5, Times: 1}}})
	t.Setenv("TERM", "xterm")
	command := "stty cols 100 rows 24; conform run tiny/add1 --timeout 1s"
	start(t, testenv.Program(t, "script"), "-qec", command, os.DevNull).ends(1, "=>--", "/10 cases, ", " left", "Flake: tiny/add1/uint/")
}
