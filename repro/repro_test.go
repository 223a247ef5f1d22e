package repro_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"conform/backend/mock"
	"conform/cl"
	"conform/class"
	"conform/harness"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/op"
	"conform/harness/worker"
	"conform/internal/testenv"
	"conform/repro"
	"conform/results"
	"conform/results/record"
	"conform/suites"
)

// faulty is true in the planted cases. Making it false in a C file stands for a mended driver.
const faulty = "(1 /* faulty */)"

// planted copy their operand, but for a fault. 54321 is no boundary value, so it is far into their data.
func planted() []op.Op {
	copyOf := op.Unary("copy", func(a uint16) (uint16, class.Class) { return a, class.Defined })
	ops := []op.Op{
		{Name: "wrong", Setup: "if (" + faulty + " && a == 54321) return;"},
		{Name: "overrun", Setup: "if (" + faulty + " && a == 54321) out[-1] = 0;"},
		{Name: "spoil", Setup: "if (" + faulty + " && a == 54321) ((global ushort *)in0)[i] = 0;"},
		{Name: "crash", Setup: "if (" + faulty + ") *(global volatile int *)8 = 0;"},
		{Name: "hang", Setup: "if (" + faulty + ") for (;;) *(global volatile ushort *)out = 0;"},
		{Name: "refused", Decls: "#if " + faulty + "\n#error \"*/ ??/ \\\\ é\"\n#endif"},
		{Name: "bystander"},
		{Name: "victim", Setup: "\n#ifdef NEIGHBOUR\nif (a == 54321) return;\n#endif\n"},
		{Name: "onlooker"},
		{Name: "neighbour", Decls: "#if " + faulty + "\n#define NEIGHBOUR\n#endif"},
	}
	for i := range ops {
		ops[i].Expr, ops[i].Ref, ops[i].Widths = "a", copyOf, []int{1}
	}
	return ops
}

var (
	testSuites = append(suites.All(), op.Suite("planted", planted, 0))
	cases      = catalog.New(testSuites)
)

func TestMain(m *testing.M) {
	mock.ServeIfAsked(testSuites)
	worker.ServeIfAsked(testSuites, cl.Driver{})
	os.Exit(m.Run())
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// bench is a device with a reducer.
type bench struct {
	*testing.T
	*repro.Reducer
	pool   *harness.Pool
	header record.Header
}

func newBench(t *testing.T, device string) *bench {
	t.Helper()
	pool, err := harness.Start(t.Context(), harness.Config{Device: device, Jobs: 1, Seed: 1})
	testenv.Need(t, "the device "+device, err)
	t.Cleanup(pool.Close)
	b := &bench{T: t, pool: pool, Reducer: &repro.Reducer{Cases: cases, Env: pool.Env, Deadline: time.Now().Add(time.Hour)}}
	b.header.Settings = record.Settings{Tier: "quick", Seed: 1, Timeout: "2m"}
	return b
}

func onPoCL(t *testing.T) *bench {
	t.Helper()
	t.Parallel()
	return newBench(t, "Portable Computing Language")
}

// run returns the outcome of the case that the first pattern selects.
func (b *bench) run(patterns ...string) (outcome results.Outcome) {
	selected, err := cases.Select(patterns, check.Quick)
	must(b.T, err)
	must(b.T, b.pool.Run(b.Context(), selected, func(o results.Outcome) error {
		if strings.HasPrefix(o.Name, patterns[0]) {
			outcome = o
		}
		return nil
	}))
	return outcome
}

func (b *bench) source(o results.Outcome) string {
	b.Probe = b.pool.Probes()[0]
	text, err := b.Source(b.Context(), &b.header, &o)
	must(b.T, err)
	return string(text)
}

// expect builds and runs a C file. An exit status of -1 is death by a signal.
func (b *bench) expect(source string, status int, output string, args ...string) {
	b.Helper()
	program := filepath.Join(b.TempDir(), "repro")
	cc := exec.CommandContext(b.Context(), testenv.Program(b, "cc"), "-std=c99", "-Wall", "-Wextra", "-Werror", "-xc", "-", "-o", program, "-lOpenCL")
	cc.Stdin = strings.NewReader(source)
	if log, err := cc.CombinedOutput(); err != nil {
		if bytes.Contains(log, []byte("CL/cl.h: No such file")) {
			testenv.Need(b, "the OpenCL headers", err)
		}
		b.Fatalf("cc: %v\n%s", err, log)
	}
	run := exec.CommandContext(b.Context(), program, args...)
	got, err := run.CombinedOutput()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		b.Fatal(err)
	}
	if run.ProcessState.ExitCode() != status || !bytes.Contains(got, []byte(output)) {
		b.Errorf("want exit status %d and %q, got %v:\n%s", status, output, run.ProcessState, got)
	}
}

func contains(t *testing.T, source string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(source, part) {
			t.Errorf("no %q in:\n%.4000s", part, source)
		}
	}
}

func mended(source string) string { return strings.ReplaceAll(source, faulty, "0") }

func TestFailsUntilTheFaultIsMended(t *testing.T) {
	t.Parallel()
	const alone = "/* ushort */ {0xd431};"
	for _, c := range []struct {
		name, holds, prints string
		status              int
	}{
		{"wrong", alone, "expected 0xd431, got 0x13f6, as before the launch", 1},
		{"overrun", alone, "wrote outside its output", 1},
		{"spoil", alone, "changed its input", 1},
		{"crash", "Crash, with the program", "running on", -1},
		{"refused", "Fail, with the program", "*/ ", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := onPoCL(t)
			source := b.source(b.run("planted/" + c.name))
			contains(t, source, c.holds)
			b.expect(source, c.status, c.prints)
			if c.name == "wrong" || c.name == "refused" {
				b.expect(mended(source), 0, "PASS")
			}
		})
	}
}

func TestHangEndsAtTheTimeout(t *testing.T) {
	b := onPoCL(t)
	b.Reducer.Deadline, b.header.Settings.Timeout = time.Time{}, "1500ms"
	source := b.source(results.Outcome{Name: "planted/hang/ushort/buffer", Status: results.Timeout})
	contains(t, source, "NOT SEEN to fail", "TIME_LIMIT = 2 ", "--timeout 1500ms")
	b.expect(source, 1, "no progress within the time limit")
}

func TestBatchShrinksToTheCasesThatMatter(t *testing.T) {
	b := onPoCL(t)
	source := b.source(b.run("planted/victim", "planted/bystander", "planted/onlooker", "planted/neighbour"))
	contains(t, source, "fails in a program of 2 cases", "planted/victim/ushort/buffer planted/neighbour/ushort/buffer --tier", "{0xd431};")
	b.expect(source, 1, "1 of 1 elements are wrong")
	b.expect(mended(source), 0, "PASS")
}

// Each of these takes another path through the C file: tolerances, lanes that
// are unspecified or must not be written, arguments by value, and a work-group
// size that the driver chooses.
func TestPassingCasesPassAndCanFail(t *testing.T) {
	t.Parallel()
	for _, name := range []string{
		"float_ops/dot/float3/buffer", "vectors/divide/char3/buffer-padded", "vectors/vstore/char3/global",
		"calls/kernel_argument/short3/between", "workitem/get_local_id/3d-chosen-prime/buffer",
	} {
		t.Run(name, func(t *testing.T) {
			b := onPoCL(t)
			source := b.source(results.Outcome{Name: name, Status: results.Pass})
			b.expect(source, 0, "PASS")
			b.expect(strings.Replace(source, "got = out[", "got = (element)~out[", 1), 1, "elements are wrong")
		})
	}
}

func TestUsesAnotherDeviceOnlyOnRequest(t *testing.T) {
	b := onPoCL(t)
	elsewhere := *b.Env.Device
	elsewhere.Name = "Absent \"GPU\"\n"
	b.Env = &check.Env{Device: &elsewhere, Seed: 1}
	b.header.Device.Environment = map[string]string{"OCL_ICD_VENDORS": os.Getenv("OCL_ICD_VENDORS"), "OCL_ICD_FILENAMES": os.Getenv("OCL_ICD_FILENAMES")}
	source := mended(b.source(results.Outcome{Name: "planted/wrong/ushort/buffer", Status: results.Pass}))
	b.expect(source, 2, `There is no device "Absent "GPU"`)
	b.expect(source, 0, "PASS", "Portable")
}

func TestFaultThatNeedsItsNeighboursKeepsThem(t *testing.T) {
	mock.Use(t, mock.Script{Faults: []mock.Fault{{Kind: mock.WrongLane, Lane: 3}}})
	b := newBench(t, "Mock")
	// The fault is in lane 3, and shows only in a launch that has the lanes before it.
	o := b.run("planted/bystander")
	probe, asked := b.pool.Probes()[0], 0
	b.Probe = func(ctx context.Context, program []*check.Case, subject *check.Case, e check.Excerpt) (results.Outcome, error) {
		if asked++; e.Items != nil && (len(e.Items) < 4 || e.Items[0] != 0) {
			return results.Outcome{Name: subject.Name, Status: results.Pass, Lanes: 1}, nil
		}
		return probe(ctx, program, subject, e)
	}
	source, err := b.Source(t.Context(), &b.header, &o)
	must(t, err)
	contains(t, string(source), "ELEMENTS = 4,", "wrong       1 of 4 lanes")
	if asked > 12 {
		t.Errorf("the device was asked %d times", asked)
	}
}

func TestFlakeIsLaunchedManyTimes(t *testing.T) {
	mock.Use(t, mock.Script{Faults: []mock.Fault{{Kind: mock.WrongLane, Times: 1}}})
	b := newBench(t, "Mock")
	contains(t, b.source(b.run("planted/bystander")), "Flake in the run", "NOT SEEN", "LAUNCHES = 1000,", "ELEMENTS = 1,")
}
