package fuzz_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"conform/backend/mock"
	"conform/harness/check"
	"conform/harness/expr"
	"conform/harness/fuzz"
	"conform/results"
	"conform/suites/expressions"
	"conform/typeinfo"
)

func newEnv(seed uint64) *check.Env {
	device := mock.Device()
	return &check.Env{Device: &device, Seed: seed}
}

// compiler is a device that gives an outcome from the tree alone.
type compiler func(p fuzz.Program) results.Outcome

func (c compiler) workers(n int) []fuzz.Worker { return slices.Repeat([]fuzz.Worker{c.run}, n) }

func (c compiler) run(ctx context.Context, cases []check.Case, report func(results.Outcome) error) error {
	for _, each := range cases {
		p, err := fuzz.Parse(expressions.Catalogue(), each.Name)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		o := c(p)
		if o.Name = each.Name; o.Status != results.Pass && each.Make(newEnv(0)).Skip != "" {
			o.Status = results.Skip
		}
		if err := report(o); err != nil {
			return err
		}
	}
	return nil
}

var (
	pass  = results.Outcome{Status: results.Pass, Lanes: 1}
	wrong = results.Outcome{Status: results.Fail, Mismatches: make([]results.Mismatch, 1)}
	crash = results.Outcome{Status: results.Crash}
)

// failing returns a compiler that has an outcome for each program with a node that satisfies faulty.
func failing(o results.Outcome, faulty func(*expr.Node) bool, otherwise compiler) compiler {
	return func(p fuzz.Program) results.Outcome {
		if p.Root.Contains(faulty) {
			return o
		}
		return otherwise(p)
	}
}

func sound(fuzz.Program) results.Outcome { return pass }

func pair(outer, inner string) func(*expr.Node) bool {
	return func(n *expr.Node) bool { return n.Name() == outer && n.Args[0].Name() == inner }
}

func clzOf(t typeinfo.Type) func(*expr.Node) bool {
	return func(n *expr.Node) bool { return n.Name() == "clz" && n.Args[0].Type == t }
}

// search returns the tally of a campaign, and the status of each outcome that it recorded.
func search(t *testing.T, c fuzz.Campaign) (fuzz.Tally, map[string]results.Status) {
	t.Helper()
	recorded := map[string]results.Status{}
	c.Catalogue, c.Env, c.Progress = expressions.Catalogue(), newEnv(0), func(fuzz.Tally) {}
	c.Record = func(o results.Outcome) error {
		if _, twice := recorded[o.Name]; twice {
			t.Errorf("%s is recorded twice", o.Name)
		}
		recorded[o.Name] = o.Status
		return nil
	}
	tally, err := c.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if tally.Judged != tally.Passed+tally.Findings+tally.Duplicates+tally.Unreduced || c.Count > 0 && tally.Judged != c.Count {
		t.Errorf("the tally %+v does not add up to %d", tally, c.Count)
	}
	return tally, recorded
}

func expect(t *testing.T, got, want map[string]results.Status) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

const (
	countsOfHalf = "fuzz/hadd+popcount/uint/popcount.hadd.a-uint.b-uint@0x0.0x0"
	leadingZeros = "fuzz/clz/short/clz.a-short@0x0"
)

var twoFaults = failing(wrong, pair("popcount", "hadd"), failing(crash, clzOf(typeinfo.Short), sound))

func TestASoundCompilerHasNoFinding(t *testing.T) {
	_, recorded := search(t, fuzz.Campaign{Workers: compiler(sound).workers(3), Count: 100})
	expect(t, recorded, map[string]results.Status{fuzz.PassedName: results.Pass})
}

func TestEachFaultIsReducedAndReportedOnce(t *testing.T) {
	tally, recorded := search(t, fuzz.Campaign{Workers: twoFaults.workers(3), Count: 2000})
	expect(t, recorded, map[string]results.Status{countsOfHalf: results.Fail, leadingZeros: results.Crash, fuzz.PassedName: results.Pass})
	if tally.Duplicates == 0 {
		t.Error("no duplicate was merged")
	}
}

func TestListedFaultsAreReplayedAndAvoided(t *testing.T) {
	const mended = "fuzz/clz/uint/clz.a-uint@0x1"
	tally, recorded := search(t, fuzz.Campaign{Workers: twoFaults.workers(3), Count: 2000, Baseline: map[string]results.Status{
		countsOfHalf: results.Fail, "integer_ops/clz/short4/buffer": results.Crash, mended: results.Fail, "no/such/case": results.Fail,
	}})
	expect(t, recorded, map[string]results.Status{countsOfHalf: results.Fail, mended: results.Pass, fuzz.PassedName: results.Pass})
	if tally.Findings > 0 {
		t.Errorf("%d findings, want none", tally.Findings)
	}
}

func TestAListedFaultHidesNoOther(t *testing.T) {
	for _, listed := range []string{"integer_ops/clz/short/literal", "integer_ops/clz/short/noopt", "integer_ops/clz/int/buffer", "integer_ops/popcount/short/buffer"} {
		_, recorded := search(t, fuzz.Campaign{
			Workers: failing(crash, clzOf(typeinfo.Short), sound).workers(1), Count: 600, Baseline: map[string]results.Status{listed: results.Crash},
		})
		if recorded[leadingZeros] != results.Crash {
			t.Errorf("with %s listed, got %v", listed, recorded)
		}
	}
}

func TestEveryKindOfNodeReducesToOneOperation(t *testing.T) {
	for _, kind := range []expr.Kind{expr.Turn, expr.Let, expr.If, expr.Switch, expr.Loop} {
		// The device refuses a candidate whose name does not parse.
		_, recorded := search(t, fuzz.Campaign{Count: 100, Workers: failing(wrong, func(n *expr.Node) bool { return n.Kind == kind }, sound).workers(1)})
		delete(recorded, fuzz.PassedName)
		for name := range recorded {
			if p, _ := fuzz.Parse(expressions.Catalogue(), name); p.Root.Kind != kind || p.Root.Operations() > 1 {
				t.Errorf("%s is not reduced", name)
			}
		}
		if len(recorded) == 0 {
			t.Errorf("no finding for the kind %d", kind)
		}
	}
}

func TestAFaultThatShowsUnderAnyOperationIsNotReportedForEach(t *testing.T) {
	used := func(n *expr.Node) bool { return slices.ContainsFunc(n.Args, clzOf(typeinfo.UInt)) }
	tally, recorded := search(t, fuzz.Campaign{Count: 2000, Workers: failing(wrong, used, sound).workers(1)})
	if tally.Findings == 0 || tally.Findings > 2 || tally.Duplicates > 5 {
		t.Errorf("got %+v and %v, want a finding or two, and then no more failures", tally, recorded)
	}
	delete(recorded, fuzz.PassedName)
	if tally, _ = search(t, fuzz.Campaign{Count: 2000, Workers: failing(wrong, used, sound).workers(1), Baseline: recorded}); tally.Findings > 0 {
		t.Errorf("with those as the baseline, got %+v", tally)
	}
}

func TestTheOthersTakeOverFromARetiredWorker(t *testing.T) {
	retired := func(context.Context, []check.Case, func(results.Outcome) error) error { return nil }
	if tally, _ := search(t, fuzz.Campaign{Count: 500, Workers: append(compiler(sound).workers(1), retired)}); tally.Passed != 500 {
		t.Errorf("got %+v", tally)
	}
}

func TestAFlakeIsRecordedAsItIs(t *testing.T) {
	var flaked string
	_, recorded := search(t, fuzz.Campaign{Count: 10, Workers: compiler(func(p fuzz.Program) results.Outcome {
		if flaked != "" {
			return pass
		}
		flaked = p.Name()
		return results.Outcome{Status: results.Flake}
	}).workers(1)})
	expect(t, recorded, map[string]results.Status{flaked: results.Flake, fuzz.PassedName: results.Pass})
}

func TestACompilerThatGetsNothingRightGivesFewFindings(t *testing.T) {
	tally, recorded := search(t, fuzz.Campaign{Count: 100, Workers: compiler(func(fuzz.Program) results.Outcome { return wrong }).workers(2)})
	expect(t, recorded, map[string]results.Status{fuzz.Simplest + "@0x0": results.Fail})
	if tally.Passed > 0 {
		t.Errorf("%d programs passed", tally.Passed)
	}
}

func TestTimeEndsTheSearchButLosesNoFailure(t *testing.T) {
	tally, _ := search(t, fuzz.Campaign{Duration: time.Nanosecond, Workers: failing(wrong, func(n *expr.Node) bool { return len(n.Args) == 2 }, sound).workers(1)})
	if tally.Findings != 1 || tally.Unreduced == 0 {
		t.Errorf("got %+v, want one finding and the rest of its round left", tally)
	}
}

func TestAnInterruptedReductionKeepsItsFailure(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var recorded []results.Status
	c := fuzz.Campaign{
		Catalogue: expressions.Catalogue(), Env: newEnv(0), Count: 10, Progress: func(fuzz.Tally) {},
		Record: func(o results.Outcome) error { recorded = append(recorded, o.Status); return nil },
		Workers: compiler(func(p fuzz.Program) results.Outcome {
			if p.Pinned != nil {
				interrupt()
			}
			return wrong
		}).workers(1),
	}
	if _, err := c.Run(ctx); !errors.Is(err, context.Canceled) || !slices.Equal(recorded, []results.Status{results.Fail}) {
		t.Errorf("got %v and the error %v", recorded, err)
	}
}

// only returns workers whose compiler has its faults only in programs of certain sizes.
func (c compiler) only(when func(cases int) bool) []fuzz.Worker {
	return slices.Repeat([]fuzz.Worker{func(ctx context.Context, cases []check.Case, report func(results.Outcome) error) error {
		if when(len(cases)) {
			return c.run(ctx, cases, report)
		}
		return compiler(sound).run(ctx, cases, report)
	}}, 2)
}

func TestListedFaultsAreReplayedAlone(t *testing.T) {
	listed := map[string]results.Status{countsOfHalf: results.Fail, leadingZeros: results.Crash}
	retired := func(context.Context, []check.Case, func(results.Outcome) error) error { return nil }
	workers := append([]fuzz.Worker{retired}, twoFaults.only(func(cases int) bool { return cases == 1 })...)
	_, recorded := search(t, fuzz.Campaign{Workers: workers, Count: 100, Baseline: listed})
	delete(recorded, fuzz.PassedName)
	expect(t, recorded, listed)
}

func TestAListedFaultThatPassesAloneHasOneResult(t *testing.T) {
	replayed := false
	workers := failing(crash, clzOf(typeinfo.Short), sound).only(func(int) bool {
		defer func() { replayed = true }()
		return replayed
	})[:1]
	_, recorded := search(t, fuzz.Campaign{Workers: workers, Count: 2000, Baseline: map[string]results.Status{leadingZeros: results.Crash}})
	expect(t, recorded, map[string]results.Status{leadingZeros: results.Pass, fuzz.PassedName: results.Pass})
}

func TestAFaultOfLongSwitchesIsNotReportedForEachChoiceOfArms(t *testing.T) {
	long := func(n *expr.Node) bool {
		return n.Kind == expr.Switch && len(n.Args) == 6 && n.Type == typeinfo.UInt && n.Args[0].Name() == "and"
	}
	tally, recorded := search(t, fuzz.Campaign{Count: 20000, Workers: failing(wrong, long, sound).workers(1)})
	if tally.Findings == 0 || tally.Findings > 2 {
		t.Errorf("got %+v and %v, want a finding or two", tally, recorded)
	}
}
