package harness_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"conform/backend"
	"conform/backend/mock"
	"conform/harness"
	"conform/harness/check"
	"conform/results"
)

func TestOutcomesDoNotDependOnSelectionOrJobs(t *testing.T) {
	const wrong, crashing = "toy/xor/uint3/buffer", "toy/not/ushort8/buffer"
	// How often the first operand is zero depends on the random inputs.
	inject(t, mock.Fault{Kind: mock.WrongLane, Case: wrong, Operands: []uint64{0}}, mock.Fault{Kind: mock.Crash, Case: crashing})
	config := harness.Config{Tier: check.Full, Seed: 7}
	want := run(t, config, "toy", "tiny")
	want.expect(t, statuses{wrong: results.Fail, crashing: results.Crash})
	for _, c := range []struct {
		jobs     int
		patterns []string
	}{{3, []string{"tiny", "toy"}}, {1, []string{wrong}}, {2, []string{crashing, "toy/*/*3", "tiny/add/3"}}} {
		config.Jobs = c.jobs
		for name, o := range run(t, config, c.patterns...) {
			if diff := cmp.Diff(want[name], o); diff != "" {
				t.Errorf("%s with %d jobs and %v:\n%s", name, c.jobs, c.patterns, diff)
			}
		}
	}
	config.Seed++
	if cmp.Equal(want[wrong], run(t, config, wrong)[wrong]) {
		t.Error("another seed gave the same inputs")
	}
}

func TestMissingFeatureSkipsWithTheReason(t *testing.T) {
	const lacking, having = "conversions/convert_int/double/buffer", "conversions/convert_int/float/buffer"
	mock.Use(t, mock.Script{Lacks: []string{"cl_khr_fp64"}, Faults: []mock.Fault{{Kind: mock.Crash, At: mock.Build, Case: lacking}}})
	got := run(t, harness.Config{}, lacking, having)
	if got.expect(t, statuses{lacking: results.Skip}); !strings.Contains(got[lacking].Message, "cl_khr_fp64") {
		t.Errorf("the reason is %q", got[lacking].Message)
	}
}

func TestPassingShortageOfMemoryCostsNoCase(t *testing.T) {
	for _, fault := range []mock.Fault{
		{Kind: mock.OutOfMemory, At: mock.Allocate}, {Kind: mock.OutOfMemory, At: mock.Build}, {Kind: mock.OutOfMemory, Case: tiny(8)},
		{Kind: mock.Killed, At: mock.Allocate}, {Kind: mock.Killed, At: mock.Build}, {Kind: mock.Killed, Case: tiny(8)}, {Kind: mock.Killed, At: mock.Release},
	} {
		t.Run(string(fault.Kind)+" "+string(fault.At), func(t *testing.T) {
			fault.Times = 1
			driver := inject(t, fault)
			if run(t, harness.Config{Jobs: 2}, "tiny").expect(t, nil); driver.Strikes() != 1 {
				t.Errorf("the fault struck %d times", driver.Strikes())
			}
		})
	}
}

func TestLastingShortageOfMemoryGivesNoVerdict(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.OutOfMemory, At: mock.Allocate})
	got, err := try(t.Context(), t, harness.Config{Jobs: 2}, "tiny")
	if err == nil || !strings.Contains(err.Error(), "too little memory") || len(got) > 0 {
		t.Errorf("got %d outcomes and the error %v", len(got), err)
	}
}

func TestCompilerThatEatsAllMemoryIsTheDriversFault(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.Killed, At: mock.Build, Case: tiny(8)})
	run(t, harness.Config{Jobs: 2}, tiny(7), tiny(8), tiny(9)).expect(t, statuses{tiny(8): results.Crash})
}

func TestDeviceThatTakesOneProcess(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.Refuse, At: mock.Open, After: 1})
	run(t, harness.Config{Jobs: 3}, "tiny").expect(t, nil)
}

func TestNoUsableDeviceGivesNoVerdict(t *testing.T) {
	bigEndian := mock.Device()
	bigEndian.LittleEndian = false
	for message, script := range map[string]mock.Script{
		"install a driver":   {Devices: []backend.Facts{}},
		"big-endian":         {Devices: []backend.Facts{bigEndian}},
		"cannot open":        {Faults: []mock.Fault{{Kind: mock.Refuse, At: mock.Open}}},
		"segmentation fault": {Faults: []mock.Fault{{Kind: mock.Crash, At: mock.Open}}},
	} {
		mock.Use(t, script)
		if got, err := try(t.Context(), t, harness.Config{Jobs: 2}, "tiny"); err == nil || !strings.Contains(err.Error(), message) || len(got) > 0 {
			t.Errorf("got %d outcomes and the error %v, want none and %q", len(got), err, message)
		}
	}
}

func TestDefaultJobsSuitTheDevicesMemory(t *testing.T) {
	small := mock.Device()
	small.GlobalMemory = 1 << 29
	mock.Use(t, mock.Script{Devices: []backend.Facts{small}, GPU: true})
	if jobs := start(t, harness.Config{}).Jobs(); jobs != 1 {
		t.Errorf("a GPU with 512 MiB gets %d jobs", jobs)
	}
}

func start(t *testing.T, config harness.Config) *harness.Pool {
	t.Helper()
	pool, err := harness.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

// untilStruck returns a context that ends once faults have struck so many times.
func untilStruck(t *testing.T, driver *mock.Session, times int) context.Context {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		eventually(func() bool { return ctx.Err() != nil || driver.Strikes() >= times })
		cancel()
	}()
	return ctx
}

func TestCancelKeepsWhatWasFinished(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.Hang, Case: tiny(60)}, mock.Fault{Kind: mock.WrongLane, Case: tiny(8)})
	ctx, cancel := context.WithCancel(t.Context())
	got := outcomes{}
	err := start(t, harness.Config{Jobs: 1}).Run(ctx, selected(t, check.Quick, "tiny/add/0"), func(o results.Outcome) error {
		if got[o.Name] = o; o.Name == tiny(59) {
			cancel()
		}
		return nil
	})
	if cancel(); !errors.Is(err, context.Canceled) || len(got) != 60 {
		t.Errorf("got %d outcomes and the error %v, want the 60 before the hang", len(got), err)
	}
	got.expect(t, statuses{tiny(8): results.Fail})
}

// A run that is resumed does not repeat the cases that have an outcome.
func TestCancelDuringAnInquiryClearsNoSuspect(t *testing.T) {
	driver := inject(t, mock.Fault{Kind: mock.Crash, Case: tiny(6), With: tiny(11)}, mock.Fault{Kind: mock.Hang, Case: tiny(11)})
	got, err := try(untilStruck(t, driver, 2), t, harness.Config{}, tiny(6), tiny(11))
	if !errors.Is(err, context.Canceled) || len(got) > 0 {
		t.Errorf("got %+v and the error %v, want no outcome", got, err)
	}
}

func TestFailureToReportStopsTheRun(t *testing.T) {
	inject(t)
	pool, full, reports := start(t, harness.Config{Jobs: 2}), errors.New("the disk is full"), 0
	err := pool.Run(t.Context(), selected(t, check.Quick, "tiny"), func(results.Outcome) error {
		reports++
		return full
	})
	if !errors.Is(err, full) || reports != 1 {
		t.Errorf("got the error %v after %d reports", err, reports)
	}
	reports = 0
	err = pool.Run(t.Context(), selected(t, check.Quick, "tiny"), func(results.Outcome) error {
		reports++
		return nil
	})
	if err != nil || reports != tinyCount {
		t.Errorf("a second run gave the error %v after %d reports", err, reports)
	}
}
