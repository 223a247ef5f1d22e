package finding_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"conform/results"
	"conform/results/finding"
	"conform/results/gate"
	"conform/results/internal/sample"
	"conform/typeinfo"
)

func check(t *testing.T, outcomes []results.Outcome, baseline map[string]results.Status, want ...string) {
	t.Helper()
	run := sample.Run(outcomes...)
	run.Expected.Baseline = baseline
	verdict, err := gate.Judge(run)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, f := range finding.Group(verdict) {
		got = append(got, fmt.Sprintf("%d %s %s [%s]", len(f.Cases), f.Status, f.Title(), f.Example.Name))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestConversionsWrongOnNaNAreOneFinding(t *testing.T) {
	var outcomes []results.Outcome
	for _, to := range typeinfo.Integers {
		for _, mode := range []string{"", "_rte", "_rtz", "_rtp", "_rtn"} {
			for _, width := range typeinfo.Widths {
				name := fmt.Sprintf("conversions/convert_%s_sat%s/%s/buffer", to, mode, typeinfo.Double.Vector(width))
				outcomes = append(outcomes, sample.Wrong(name, "a is NaN", "the result is always "+to.Format(to.SignBit())))
			}
		}
	}
	outcomes = append(outcomes, sample.Wrong("conversions/convert_float_rtp/long/buffer", "a is negative"))
	check(t, outcomes, nil,
		"240 Fail conversions/convert_int_sat, convert_char_sat and 38 more: wrong value where a is NaN [conversions/convert_int_sat/double/buffer]",
		"1 Fail conversions/convert_float_rtp: wrong value where a is negative [conversions/convert_float_rtp/long/buffer]")
}

func TestUnrelatedFailuresStayApart(t *testing.T) {
	refused := func(name, log string) results.Outcome {
		return results.Outcome{Name: name, Status: results.Fail, Message: "refused:\n" + log}
	}
	check(t, []results.Outcome{
		sample.Wrong("s/abs/int/buffer", "a is negative"),
		sample.Wrong("s/hadd/int/buffer", "a is negative"),
		sample.Wrong("s/hadd/int4/buffer", "a is negative"),
		sample.Wrong("s/hadd/long/buffer", "a is negative"),
		{Name: "s/hadd/char/buffer", Status: results.Crash},
		refused("s/ctz/int/buffer", "/tmp/a.cl:3:4: error: no overload for 'int'"),
		refused("s/ctz/long/buffer", "/tmp/b.cl:13:9: error: no overload for 'long'"),
		refused("s/ctz/char/buffer", "error: out of registers"),
	}, map[string]results.Status{"s/hadd/long/buffer": results.Fail},
		"2 Fail s/ctz: error [s/ctz/int/buffer]",
		"2 Fail s/hadd: wrong value where a is negative [s/hadd/int/buffer]",
		"1 Fail s/abs: wrong value where a is negative [s/abs/int/buffer]",
		"1 Fail s/ctz: error [s/ctz/char/buffer]",
		"1 Crash s/hadd: crash [s/hadd/char/buffer]",
		"1 ExpectedFail s/hadd: wrong value where a is negative [s/hadd/long/buffer]")
}

func TestOneBrokenWidthIsOneFinding(t *testing.T) {
	var outcomes []results.Outcome
	for _, operation := range []string{"abs", "min"} {
		for _, width := range typeinfo.Widths {
			o := sample.Wrong(fmt.Sprintf("s/%s/%s/buffer", operation, typeinfo.Int.Vector(width)))
			if width != 3 {
				o = results.Outcome{Name: o.Name, Status: results.Pass}
			}
			outcomes = append(outcomes, o)
		}
	}
	// Nothing shows that clz works at other widths.
	outcomes = append(outcomes, sample.Wrong("s/clz/int3/buffer"))
	check(t, outcomes, nil, "2 Fail s/abs, min: wrong value [s/abs/int3/buffer]", "1 Fail s/clz: wrong value [s/clz/int3/buffer]")
}

func TestOneBrokenRangeIsOneFinding(t *testing.T) {
	var outcomes []results.Outcome
	for _, operation := range []string{"id", "size"} {
		outcomes = append(outcomes,
			sample.Wrong("w/"+operation+"/1d-high/buffer"), sample.Wrong("w/"+operation+"/3d-high/buffer"),
			results.Outcome{Name: "w/" + operation + "/1d/buffer", Status: results.Pass},
			results.Outcome{Name: "w/" + operation + "/3d/buffer", Status: results.Pass})
	}
	check(t, outcomes, nil, "4 Fail w/id, size: wrong value [w/id/1d-high/buffer]")
}

func TestADeadDriverIsOneFindingOfEachKind(t *testing.T) {
	var outcomes []results.Outcome
	for _, operation := range []string{"abs", "min", "max"} {
		outcomes = append(outcomes,
			results.Outcome{Name: "s/" + operation + "/int/buffer", Status: results.Crash},
			results.Outcome{Name: "s/" + operation + "/int/literal", Status: results.Fail, Message: "error: no compiler"})
	}
	const errors = "3 Fail s/abs, max, min: error [s/abs/int/literal]"
	check(t, outcomes, nil, "3 Crash s/abs, max, min: crash [s/abs/int/buffer]", errors)
	check(t, append(outcomes, results.Outcome{Name: "s/clz/int/buffer", Status: results.Pass}), nil, errors,
		"1 Crash s/abs: crash [s/abs/int/buffer]", "1 Crash s/max: crash [s/max/int/buffer]", "1 Crash s/min: crash [s/min/int/buffer]")
}

func TestTheExampleNeedsNoRareExtension(t *testing.T) {
	check(t, []results.Outcome{sample.Wrong("s/clamp/half/buffer"), sample.Wrong("s/clamp/float2/buffer"), sample.Wrong("s/clamp/float4/buffer")}, nil,
		"3 Fail s/clamp: wrong value [s/clamp/float2/buffer]")
}
