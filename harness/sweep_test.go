package harness_test

import (
	"fmt"
	"strings"
	"testing"

	"conform/backend/mock"
	"conform/harness"
	"conform/harness/check"
	"conform/results"
)

// These tests are about how the harness deals with what its kernels return.
// Those in device_sweep_test.go are about the kernels themselves.

const (
	swept  = "toy/xor"
	victim = "toy/xor/uint4/buffer"
	// last is launched an extra time at the start of each span.
	last = "toy/xor/uint16/buffer"
)

var full = harness.Config{Tier: check.Full}

func onGPU(t *testing.T, faults ...mock.Fault) *mock.Session {
	t.Helper()
	return mock.Use(t, mock.Script{GPU: true, Faults: faults})
}

// inSweep returns a fault for the launches of a sweep, and those after: the first launch is for the boundary values.
func inSweep(kind mock.Kind, name string) mock.Fault {
	return mock.Fault{Kind: kind, Case: name, After: 1, Lane: 1000}
}

func TestSweepComparesAsManyLanesAsReadingBack(t *testing.T) {
	driver := onGPU(t)
	got := run(t, full, "toy")
	if got.expect(t, nil); driver.Launches(mock.Fill) == 0 || driver.Launches(mock.Digest) < len(got) {
		t.Errorf("there were %d fills and %d digests", driver.Launches(mock.Fill), driver.Launches(mock.Digest))
	}
	inject(t)
	for name, o := range run(t, full, "toy") {
		if got[name].Lanes != o.Lanes || got[name].Notes != nil {
			t.Errorf("%s: a sweep gave %+v, and reading back %d lanes", name, got[name], o.Lanes)
		}
	}
}

// Its extra launch has left the right answers on the device by then.
func TestLastCaseOfASweepMeetsPoisonToo(t *testing.T) {
	for _, kind := range []mock.Kind{mock.Unwritten, mock.Dropped} {
		fault := inSweep(kind, last)
		fault.After++
		onGPU(t, fault)
		run(t, full, swept).expect(t, statuses{last: results.Fail})
	}
}

func TestFaultInASweepCostsOnlyItsCase(t *testing.T) {
	for _, kind := range []mock.Kind{mock.WrongLane, mock.Unwritten, mock.Dropped, mock.Overrun, mock.Underrun, mock.SpoilInput} {
		for _, name := range []string{victim, last} {
			t.Run(string(kind)+" "+name, func(t *testing.T) {
				onGPU(t, inSweep(kind, name))
				// The second operation finds the first one's inputs on the device.
				run(t, full, swept, "toy/and").expect(t, statuses{name: results.Fail})
			})
		}
	}
}

func TestFlakeInASweepNeverPasses(t *testing.T) {
	for _, kind := range []mock.Kind{mock.WrongLane, mock.Unwritten, mock.Dropped, mock.Overrun, mock.SpoilInput, mock.Crash} {
		for _, name := range []string{victim, last} {
			t.Run(string(kind)+" "+name, func(t *testing.T) {
				fault := inSweep(kind, name)
				fault.Times = 1
				onGPU(t, fault)
				if faulty := run(t, full, swept).faulty(); len(faulty) == 0 || faulty[0].Status != results.Flake {
					t.Errorf("got %+v, want a flake", faulty)
				}
			})
		}
	}
}

func TestCrashInASweepIsNotPutDownToTheDigest(t *testing.T) {
	onGPU(t)
	// Each worker gets through the boundary values, since it counts the launches for itself.
	t.Setenv(mock.Variable, `{"GPU": true, "Faults": [{"Kind": "crash", "Case": "`+victim+`", "After": 1}]}`)
	run(t, full, swept).expect(t, statuses{victim: results.Crash})
}

func TestDigestThatCrashesOnlyOnOutputs(t *testing.T) {
	onGPU(t)
	// Each worker gets through the digests of the two inputs.
	t.Setenv(mock.Variable, `{"GPU": true, "Faults": [{"Kind": "crash", "Case": "digest", "After": 2}]}`)
	run(t, full, swept).expect(t, nil)
}

func TestFaultyHelperKernelChangesNoVerdict(t *testing.T) {
	wrong := mock.Fault{Kind: mock.WrongLane, Case: victim, Operands: []uint64{0}}
	sound := onGPU(t, wrong)
	want := run(t, full, swept)
	for _, kernel := range []string{mock.Fill, mock.Digest} {
		faults := []mock.Fault{
			{Kind: mock.WrongLane}, {Kind: mock.Dropped}, {Kind: mock.Crash}, {Kind: mock.Refuse}, {Kind: mock.OutOfMemory},
			{Kind: mock.RefuseMutely, At: mock.Build}, {Kind: mock.Crash, At: mock.Build},
		}
		// Each single launch, too.
		for n := range sound.Launches(kernel) {
			faults = append(faults, mock.Fault{Kind: mock.Dropped, After: n, Times: 1}, mock.Fault{Kind: mock.WrongLane, After: n, Times: 1},
				mock.Fault{Kind: mock.Crash, After: n})
		}
		for _, fault := range faults {
			t.Run(fmt.Sprint(kernel, " ", fault.Kind, " ", fault.At, " ", fault.After, " ", fault.Times), func(t *testing.T) {
				fault.Case = kernel
				onGPU(t, wrong, fault)
				got := run(t, full, swept)
				got.expect(t, statuses{victim: results.Fail})
				if o := got[victim]; o.Wrong != want[victim].Wrong || o.Lanes != want[victim].Lanes || o.Message != "" {
					t.Errorf("got %d wrong of %d and %q, want %d of %d", o.Wrong, o.Lanes, o.Message, want[victim].Wrong, want[victim].Lanes)
				}
				if notes := strings.Join(got[last].Notes, ""); fault.Kind == mock.Dropped && !strings.Contains(notes, "kernel did not run") {
					t.Errorf("the dropped launch is not named in %q", notes)
				}
			})
		}
	}
}
