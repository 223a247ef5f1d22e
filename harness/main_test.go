package harness_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"testing"
	"time"

	"conform/backend/mock"
	"conform/class"
	"conform/harness"
	"conform/harness/catalog"
	"conform/harness/check"
	"conform/harness/op"
	"conform/results"
	"conform/suites"
	"conform/typeinfo"
)

func TestMain(m *testing.M) {
	mock.ServeIfAsked(testSuites)
	os.Exit(m.Run())
}

var testSuites = append(suites.All(),
	check.Suite{Name: "tiny", Cases: tinyCases}, op.Suite("toy", toyOps, 0),
	check.Suite{Name: "copy", Cases: copyingCases}, op.Suite("planted", plantedOps, 0))

// tinyCount cases fill several programs.
const tinyCount = 600

func tiny(n int) string { return fmt.Sprintf("tiny/add/%d/%d", n/100, n) }

// tinyCases cost next to nothing to run. Each six of them share their data, as the widths of an operation do.
func tinyCases() (cases []check.Case) {
	for n := range tinyCount {
		by := uint64(n / 6)
		data := check.Table([]typeinfo.Type{typeinfo.UInt}, typeinfo.UInt, func() check.Block {
			return check.Block{
				In:   []typeinfo.Column{typeinfo.ColumnOf(typeinfo.UInt, []uint64{0, 1, 2, 3})},
				Want: typeinfo.ColumnOf(typeinfo.UInt, []uint64{by, by + 1, by + 2, by + 3}),
			}
		})
		data.Key = fmt.Sprint("plus ", by)
		cases = append(cases, check.Case{Name: tiny(n), Group: data.Key, Make: func(*check.Env) *check.Check {
			return &check.Check{Expression: fmt.Sprint("a + ", by), Body: fmt.Sprintf("out[i] = in0[i] + %d;", by), Stride: 1, Data: data}
		}})
	}
	return cases
}

// toyOps have sweeps of a few blocks at the full tier.
func toyOps() []op.Op {
	not := op.Unary("not", func(a uint16) (uint16, class.Class) { return ^a, class.Defined })
	xor := op.Binary("xor", func(a, b uint32) (uint32, class.Class) { return a ^ b, class.Defined })
	and := op.Binary("and", func(a, b uint32) (uint32, class.Class) { return a & b, class.Defined })
	// The few undefined inputs leave most blocks of the sweep as they were generated.
	or := op.Binary("or", func(a, b uint32) (uint32, class.Class) {
		if a>>16 == 0x4d4b && b%2 == 0 {
			return 0, class.Undefined
		}
		return a | b, class.Defined
	})
	return []op.Op{
		{Name: "not", Expr: "~a", Ref: not, FullLanes: 1 << 18},
		{Name: "xor", Expr: "a ^ b", Ref: xor, FullLanes: 1 << 18},
		{Name: "or", Expr: "a | b", Ref: or, FullLanes: 1 << 18},
		{Name: "and", Expr: "a & b", Ref: and, FullLanes: 1 << 18},
	}
}

func selected(t *testing.T, tier check.Tier, patterns ...string) []check.Case {
	t.Helper()
	cases, err := testCatalog.Select(patterns, tier)
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

var testCatalog = catalog.New(testSuites)

// outcomes is the result of a run, by name.
type outcomes map[string]results.Outcome

// try runs the cases that match, with one job unless the configuration says otherwise.
func try(ctx context.Context, t *testing.T, config harness.Config, patterns ...string) (outcomes, error) {
	t.Helper()
	config.Jobs = max(1, config.Jobs)
	pool, err := harness.Start(ctx, config)
	if err != nil {
		return nil, err
	}
	defer pool.Close()
	got := outcomes{}
	return got, pool.Run(ctx, selected(t, config.Tier, patterns...), func(o results.Outcome) error {
		if _, twice := got[o.Name]; twice {
			t.Errorf("%s has two outcomes", o.Name)
		}
		o.Seconds = 0
		got[o.Name] = o
		return nil
	})
}

// run is try for a run that must give each case an outcome.
func run(t *testing.T, config harness.Config, patterns ...string) outcomes {
	t.Helper()
	got, err := try(t.Context(), t, config, patterns...)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range selected(t, config.Tier, patterns...) {
		if _, ok := got[c.Name]; !ok {
			t.Fatalf("%s has no outcome", c.Name)
		}
	}
	return got
}

// statuses gives the status of some cases, by name.
type statuses map[string]results.Status

// expect checks that the named cases have these statuses, and that all others passed.
func (got outcomes) expect(t *testing.T, want statuses) {
	t.Helper()
	for name := range want {
		if _, ok := got[name]; !ok {
			t.Errorf("%s did not run", name)
		}
	}
	reported := 0
	for _, name := range slices.Sorted(maps.Keys(got)) {
		status, ok := want[name]
		if !ok {
			status = results.Pass
		}
		if o := got[name]; o.Status != status {
			t.Errorf("%s: got %s, want %s: %s %v", name, o.Status, status, o.Message, o.Mismatches)
			if reported++; reported == 5 {
				return
			}
		}
	}
}

// faulty returns the outcomes that would fail a gate, in the order of their names.
func (got outcomes) faulty() (faulty []results.Outcome) {
	for _, name := range slices.Sorted(maps.Keys(got)) {
		if got[name].Status.Faulty() {
			faulty = append(faulty, got[name])
		}
	}
	return faulty
}

// inject scripts a sound CPU but for the given faults.
func inject(t *testing.T, faults ...mock.Fault) *mock.Session {
	t.Helper()
	return mock.Use(t, mock.Script{Faults: faults})
}

// eventually waits for something that must happen soon, and reports whether it did.
func eventually(happened func() bool) bool {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if happened() {
			return true
		}
	}
	return false
}
