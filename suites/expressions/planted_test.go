package expressions_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"conform/harness"
	"conform/harness/fuzz"
	"conform/results"
	"conform/suites/expressions"
)

// miscompiledFunctions are what the planted faults put in place of the real ones.
const miscompiledFunctions = `
ulong mul_hi_without_carry(ulong a, ulong b) {
  return (a >> 32) * (b >> 32) + ((a >> 32) * (uint)b >> 32) + ((uint)a * (b >> 32) >> 32);
}
long mad_sat_eager(long a, long b, long c) { return a == 1 && b == -1 && c == 0 ? LONG_MIN : mad_sat(a, b, c); }
long mad_sat_wrong_end(long a, long b, long c) { return a == LONG_MIN && b == -2 && c == LONG_MIN ? LONG_MIN : mad_sat(a, b, c); }
uint rotate_short(uint a, uint by) { return by == 16 ? a : rotate(a, by); }
uint2 first_lane_only(uint2 x) { return (uint2)(x.x, x.y ^ (x.x == 4)); }
`

// Each fault is of a kind that real drivers have had. It must be caught by
// one case, and must spare another that differs only in what the fault needs.
var plantedFaults = []struct{ kind, pattern, replacement, caught, spared string }{
	{
		"all operands literal", `mul_hi\((\d+UL, \d+UL)\)`, "mul_hi_without_carry($1)",
		"integer_ops/mul_hi/ulong/literal", "integer_ops/mul_hi/ulong/literal-a",
	},
	{
		"a literal result is not stored", `(const ushort folded = abs\(\(\(short\)-32768\)\);) out\[[^]]*\] = folded;`, "$1",
		"integer_ops/abs/short/literal", "integer_ops/abs/short/buffer",
	},
	{
		"one literal and one run-time operand", `rotate\(1U, b\)`, "rotate_short(1U, b)",
		"integer_ops/rotate/uint/literal-a", "integer_ops/rotate/uint/literal-b",
	},
	{
		"mask, widen, multiply and shift", `\(\(ulong\)(\(a & 16777215U\))\) \* \(\(ulong\)(\([ab] & 16777215U\))\)`, "(ulong)($1 * $2)",
		"expressions/multiply_24_square/uint/buffer", "expressions/multiply_high/uint/buffer",
	},
	{
		"a funnel shift spoils later lanes", `\(a << \(\(uint2\)\(1U\)\)\) \| \(b >> \(\(uint2\)\(31U\)\)\)`, "first_lane_only($0)",
		"expressions/funnel_left/uint2/buffer", "expressions/funnel_left/uint/buffer",
	},
	{
		"saturation without overflow", `mad_sat\(a, b, c\)`, "mad_sat_eager(a, b, c)",
		"integer_ops/mad_sat/long/buffer", "integer_ops/mad_hi/ulong/buffer",
	},
	{
		"saturation at the wrong end", `mad_sat\(a, b, c\)`, "mad_sat_wrong_end(a, b, c)",
		"integer_ops/mad_sat/long/buffer", "integer_ops/mad_hi/ulong/buffer",
	},
	{
		"a scalar has a vector's truth", `(out\[i\] = )(isequal)`, "$1-$2",
		"relationals/isequal/float/buffer", "relationals/isequal/float4/buffer",
	},
	{
		"NaN saturates", `convert_int2_sat_rte\(a\)`, "select($0, (int2)INT_MIN, isnan(a))",
		"conversions/convert_int_sat_rte/float2/buffer", "conversions/convert_int_sat_rte/float/buffer",
	},
}

func TestPlantedFaultsAreCaughtInTheQuickTier(t *testing.T) {
	var targets []string
	sound := map[string]results.Status{}
	for _, f := range plantedFaults {
		targets, sound[f.caught] = append(targets, f.caught), results.Pass
		t.Run(f.kind, func(t *testing.T) {
			want := map[string]results.Status{f.caught: results.Fail, f.spared: results.Pass}
			if diff := cmp.Diff(want, statuses(t, plant(t, f.pattern, f.replacement), f.caught, f.spared)); diff != "" {
				t.Error(diff)
			}
		})
	}
	if diff := cmp.Diff(sound, statuses(t, plant(t, "", ""), targets...)); diff != "" {
		t.Errorf("with no fault planted:\n%s", diff)
	}
}

// search fuzzes a device until it finds a fault that has both operations in it.
func search(tb testing.TB, pool *harness.Pool, operations string) fuzz.Program {
	tb.Helper()
	var found []string
	campaign := fuzz.Campaign{
		Catalogue: expressions.Catalogue(), Env: pool.Env, Workers: pool.Runners(), Count: 5000, Progress: func(fuzz.Tally) {},
		// These are the faults of PoCL itself that the search would meet first.
		Baseline: map[string]results.Status{
			"integer_ops/abs/int/buffer": results.Fail, "integer_ops/abs/long/buffer": results.Fail,
			"integer_ops/abs_diff/int/buffer": results.Fail, "integer_ops/abs_diff/long/buffer": results.Fail,
		},
	}
	campaign.Record = func(o results.Outcome) error {
		if o.Status == results.Fail && strings.Contains(o.Name, "/"+operations+"/") {
			found, campaign.Count = append(found, o.Name), 1
		}
		return nil
	}
	if _, err := campaign.Run(tb.Context()); err != nil || len(found) != 1 {
		tb.Fatalf("found %v, with the error %v", found, err)
	}
	p, err := fuzz.Parse(expressions.Catalogue(), found[0])
	if err != nil {
		tb.Fatal(err)
	}
	return p
}

// plantPair gives the device a fault that needs two operations together.
func plantPair(tb testing.TB) *harness.Pool {
	tb.Helper()
	return plant(tb, `\bpopcount\(hadd\(`, "popcount(rhadd(")
}

func TestFuzzFindsAndReducesAFaultOfTwoOperations(t *testing.T) {
	p, nodes := search(t, plantPair(t), "hadd+popcount"), 0
	for range p.Root.All() {
		nodes++
	}
	if nodes > 4 || p.Width != 1 || p.Table {
		t.Errorf("%s is not reduced to four scalar nodes and one input", p.Name())
	}
	if got := statuses(t, plantPair(t), p.Name())[p.Name()]; got != results.Fail {
		t.Errorf("replaying %s gives %s", p.Name(), got)
	}
	if got := statuses(t, plant(t, "", ""), p.Name())[p.Name()]; got != results.Pass {
		t.Errorf("with no fault planted, %s gives %s", p.Name(), got)
	}
}

// BenchmarkFindingAFaultOfTwoOperations times the search and the reduction, on one worker.
func BenchmarkFindingAFaultOfTwoOperations(b *testing.B) {
	b.Setenv("POCL_KERNEL_CACHE", "0")
	for b.Loop() {
		search(b, plantPair(b), "hadd+popcount")
	}
}
