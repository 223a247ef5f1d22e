package harness_test

import (
	"strings"
	"testing"

	"conform/backend/mock"
	"conform/harness"
	"conform/harness/check"
	"conform/results"
)

func TestBrokenDriverNeedsFewBuilds(t *testing.T) {
	sound := inject(t)
	run(t, harness.Config{}, "tiny").expect(t, nil)
	for _, fault := range []mock.Fault{
		{Kind: mock.WrongLane}, {Kind: mock.Dropped}, {Kind: mock.Overrun}, {Kind: mock.Crash}, {Kind: mock.Refuse},
		{Kind: mock.Refuse, At: mock.Build}, {Kind: mock.RefuseMutely, At: mock.Build}, {Kind: mock.Crash, At: mock.Build},
		{Kind: mock.Crash, At: mock.Compute}, {Kind: mock.Refuse, At: mock.Compute},
	} {
		t.Run(string(fault.Kind)+" "+string(fault.At), func(t *testing.T) {
			broken := inject(t, fault)
			faulty := run(t, harness.Config{}, "tiny").faulty()
			t.Logf("%d builds, against %d", broken.Builds(), sound.Builds())
			if len(faulty) != tinyCount || broken.Builds() > 5*sound.Builds() {
				t.Errorf("%d of %d cases were faulty, after %d builds; a sound driver needs %d", len(faulty), tinyCount, broken.Builds(), sound.Builds())
			}
		})
	}
}

func TestDriverThatAlwaysHangsIsWaitedForOnlyTwice(t *testing.T) {
	for _, step := range []mock.Step{mock.Build, mock.Compute} {
		driver := inject(t, mock.Fault{Kind: mock.Hang, At: step})
		for name, o := range run(t, harness.Config{Timeout: brief}, "tiny") {
			if o.Status != results.Timeout {
				t.Fatalf("%s: %s got %s", step, name, o.Status)
			}
		}
		if driver.Strikes() != 2 {
			t.Errorf("%s: waited for %d hangs", step, driver.Strikes())
		}
	}
}

func TestOptionThatAlwaysHangsCostsOnlyItsCases(t *testing.T) {
	driver := inject(t, mock.Fault{Kind: mock.Hang, At: mock.Build, Options: "-cl-opt-disable"})
	got := run(t, harness.Config{Timeout: brief, Tier: check.Full}, "conversions/convert_*/char*/noopt", "tiny")
	for name, o := range got {
		if hung := o.Status == results.Timeout; hung != strings.HasSuffix(name, "noopt") || !hung && o.Status != results.Pass {
			t.Fatalf("%s got %s", name, o.Status)
		}
	}
	if len(got) < 1000 || driver.Strikes() != 2 {
		t.Errorf("waited for %d hangs in %d cases", driver.Strikes(), len(got))
	}
}

// The cases that never ran must stay without an outcome, for a resumed run.
func TestDeviceThatStopsWorkingEndsTheRun(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.Hang, At: mock.Compute, After: 250})
	got, err := try(t.Context(), t, harness.Config{Timeout: brief}, "tiny")
	if err == nil || !strings.Contains(err.Error(), "stopped working") {
		t.Errorf("got the error %v", err)
	}
	if hung := len(got.faulty()); hung == 0 || hung > 6 || len(got)-hung != 246 {
		t.Errorf("%d cases have an outcome and %d hung; want the 246 that had finished, and those in progress", len(got), hung)
	}
}

func TestOneCrashOfTheTrivialKernelCondemnsNobody(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.Crash, At: mock.Compute, After: 8, Times: 2})
	if faulty := run(t, harness.Config{}, "tiny").faulty(); len(faulty) != 1 || faulty[0].Status != results.Flake {
		t.Errorf("%d cases were faulty, want one flake", len(faulty))
	}
}
