package harness_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"conform/backend/mock"
	"conform/harness"
	"conform/results"
)

// brief is the timeout where a test waits for one. A sound step of the mock takes microseconds.
const brief = time.Second

func TestFaultCostsOnlyTheGuiltyCase(t *testing.T) {
	for _, c := range []struct {
		fault   mock.Fault
		status  results.Status
		message string
	}{
		{mock.Fault{Kind: mock.WrongLane, Lane: 3}, results.Fail, ""},
		{mock.Fault{Kind: mock.Unwritten, Lane: 3}, results.Fail, ""},
		{mock.Fault{Kind: mock.Dropped}, results.Fail, ""},
		{mock.Fault{Kind: mock.Overrun}, results.Fail, "past the end"},
		{mock.Fault{Kind: mock.Underrun}, results.Fail, "before the start"},
		{mock.Fault{Kind: mock.SpoilInput}, results.Fail, "changed its input"},
		{mock.Fault{Kind: mock.Refuse}, results.Fail, "mock refuses"},
		{mock.Fault{Kind: mock.Crash}, results.Crash, "segmentation fault"},
		{mock.Fault{Kind: mock.Hang}, results.Timeout, "no progress"},
		{mock.Fault{Kind: mock.Refuse, At: mock.Build}, results.Fail, "error: mock refuses"},
		{mock.Fault{Kind: mock.RefuseMutely, At: mock.Build}, results.Fail, "mock: refused"},
		{mock.Fault{Kind: mock.Crash, At: mock.Build}, results.Crash, "segmentation fault"},
		{mock.Fault{Kind: mock.Hang, At: mock.Build}, results.Timeout, "no progress"},
		{mock.Fault{Kind: mock.Chatter}, results.Pass, ""},
	} {
		t.Run(string(c.fault.Kind)+" "+string(c.fault.At), func(t *testing.T) {
			guilty, config, patterns := tiny(8), harness.Config{}, []string{"tiny/add/0"}
			if c.fault.Kind == mock.Hang {
				config.Timeout, patterns = brief, []string{tiny(8), tiny(9)}
			}
			c.fault.Case = guilty
			driver := inject(t, c.fault)
			got := run(t, config, patterns...)
			got.expect(t, statuses{guilty: c.status})
			if o := got[guilty]; !strings.Contains(o.Message, c.message) || o.Batch != nil || driver.Strikes() == 0 {
				t.Errorf("after %d strikes got %+v, want no batch and a message with %q", driver.Strikes(), o, c.message)
			}
		})
	}
}

func TestSeveralFaultsInOneProgram(t *testing.T) {
	inject(t,
		mock.Fault{Kind: mock.WrongLane, Case: tiny(0)},
		mock.Fault{Kind: mock.Crash, Case: tiny(1)},
		mock.Fault{Kind: mock.Refuse, At: mock.Build, Case: tiny(2)},
		mock.Fault{Kind: mock.RefuseMutely, At: mock.Build, Case: tiny(50)},
		mock.Fault{Kind: mock.Crash, At: mock.Build, Case: tiny(51)},
		mock.Fault{Kind: mock.Overrun, Case: tiny(98)},
		mock.Fault{Kind: mock.Crash, Case: tiny(99)},
	)
	run(t, harness.Config{Jobs: 2}, "tiny/add/0").expect(t, statuses{
		tiny(0): results.Fail, tiny(1): results.Crash, tiny(2): results.Fail, tiny(50): results.Fail,
		tiny(51): results.Crash, tiny(98): results.Fail, tiny(99): results.Crash,
	})
}

func TestFailureDescribesTheLane(t *testing.T) {
	const name = "integer_ops/mad_sat/long4/buffer"
	inject(t, mock.Fault{Kind: mock.WrongLane, Case: name, Operands: []uint64{1 << 63, 1<<64 - 2, 1 << 63}})
	got := run(t, harness.Config{}, "integer_ops/mad_sat/long*/buffer")
	got.expect(t, statuses{name: results.Fail})
	o, lanes := got[name], map[int]bool{}
	if o.Expression != "mad_sat(a, b, c)" || o.Wrong < 16 || o.Lanes < 1000*o.Wrong {
		t.Errorf("got %+v", o)
	}
	for _, m := range o.Mismatches {
		lanes[m.Lane] = true
		if m.Operands != "a = -9223372036854775808 (0x8000000000000000), b = -2 (0xfffffffffffffffe), c = -9223372036854775808 (0x8000000000000000)" ||
			m.Want != "9223372036854775807 (0x7fffffffffffffff)" || m.Got != "4611686018427387903 (0x3fffffffffffffff)" {
			t.Errorf("got %+v", m)
		}
	}
	if len(lanes) != 4 {
		t.Errorf("the input was tried in lanes %v, want all four", lanes)
	}
}

func TestWrongCustomaryLaneOnlyWarns(t *testing.T) {
	const name = "conversions/convert_char/short/buffer"
	wraps, fits := mock.Fault{Kind: mock.WrongLane, Operands: []uint64{300}}, mock.Fault{Kind: mock.WrongLane, Operands: []uint64{100}}
	inject(t, wraps)
	run(t, harness.Config{}, name).expect(t, statuses{name: results.Warn})
	inject(t, wraps, fits)
	run(t, harness.Config{}, name).expect(t, statuses{name: results.Fail})
}

func TestFlakeNeverPasses(t *testing.T) {
	for _, fault := range []mock.Fault{
		{Kind: mock.WrongLane}, {Kind: mock.Dropped}, {Kind: mock.Overrun}, {Kind: mock.SpoilInput},
		{Kind: mock.Refuse}, {Kind: mock.Crash}, {Kind: mock.Hang},
		{Kind: mock.RefuseMutely, At: mock.Build}, {Kind: mock.Crash, At: mock.Build}, {Kind: mock.Crash, At: mock.Release},
	} {
		for selection, pattern := range map[string]string{"alone": tiny(8), "in a batch": "tiny/add/0"} {
			config := harness.Config{}
			if fault.Kind == mock.Hang {
				// Long enough that the reruns do not look slow themselves.
				if config.Timeout = 3 * brief; selection == "alone" {
					continue
				}
			}
			t.Run(string(fault.Kind)+" "+string(fault.At)+" "+selection, func(t *testing.T) {
				fault.Case, fault.Times = tiny(8), 1
				inject(t, fault)
				// What happens once to several cases together cannot be put down to the right one.
				if faulty := run(t, config, pattern).faulty(); len(faulty) == 0 || len(faulty) > 6 || faulty[0].Status != results.Flake {
					t.Errorf("got %+v, want a flake", faulty)
				}
			})
		}
	}
}

func TestWrongLaneThatComesOnceIsPutDownToItsCase(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.WrongLane, Case: tiny(8), Times: 1})
	got := run(t, harness.Config{}, "tiny/add/0")
	if got.expect(t, statuses{tiny(8): results.Flake}); len(got[tiny(8)].Mismatches) != 1 {
		t.Errorf("got %+v, want the wrong lane kept", got[tiny(8)])
	}
}

func TestFaultThatNeedsTheBatch(t *testing.T) {
	for _, c := range []struct {
		fault  mock.Fault
		status results.Status
	}{
		{mock.Fault{Kind: mock.WrongLane}, results.Fail},
		{mock.Fault{Kind: mock.Crash}, results.Crash},
		{mock.Fault{Kind: mock.Crash, At: mock.Build}, results.Crash},
		{mock.Fault{Kind: mock.RefuseMutely, At: mock.Build}, results.Fail},
	} {
		t.Run(string(c.fault.Kind)+" "+string(c.fault.At), func(t *testing.T) {
			c.fault.Case, c.fault.With = tiny(8), tiny(90)
			inject(t, c.fault)
			faulty := run(t, harness.Config{}, "tiny/add/0").faulty()
			if len(faulty) != 1 || faulty[0].Status != c.status || !slices.Contains(faulty[0].Batch, tiny(8)) || !slices.Contains(faulty[0].Batch, tiny(90)) {
				t.Fatalf("got %+v, want one %s with both cases in its batch", faulty, c.status)
			}
			if c.fault.Kind == mock.WrongLane && faulty[0].Name != tiny(8) {
				t.Errorf("the wrong lane was put down to %s", faulty[0].Name)
			}
			if replayed := run(t, harness.Config{}, faulty[0].Batch...).faulty(); len(replayed) != 1 {
				t.Errorf("the batch gave %+v when it was replayed", replayed)
			}
			run(t, harness.Config{}, faulty[0].Name).expect(t, nil)
		})
	}
}

// A kernel that spoils the driver's heap often shows only when its program is freed.
func TestCrashInReleasingAProgramFailsTheRun(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.Crash, At: mock.Release, Case: tiny(8)})
	run(t, harness.Config{}, tiny(8)).expect(t, statuses{tiny(8): results.Crash})
	faulty := run(t, harness.Config{}, "tiny/add/0").faulty()
	if len(faulty) != 1 || faulty[0].Status != results.Crash || faulty[0].Name != tiny(8) && !slices.Contains(faulty[0].Batch, tiny(8)) {
		t.Errorf("got %+v, want one crash that leads to %s", faulty, tiny(8))
	}
}

// Only a run of its own shows that a case crashes, so no fixed number of builds will do.
func TestEachCrashNeedsFewBuilds(t *testing.T) {
	driver, patterns := inject(t, mock.Fault{Kind: mock.Crash, Case: "tiny"}), []string{"tiny/add/0/1*"}
	if faulty := run(t, harness.Config{}, patterns...).faulty(); len(faulty) != 11 || driver.Builds() > 3*len(faulty) {
		t.Errorf("%d of 11 cases crashed, after %d builds", len(faulty), driver.Builds())
	}
}
