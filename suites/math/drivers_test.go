package math

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"conform/conversions"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/harness/ulp/ulptest"
	"conform/mathref/mpfrtest"
	"conform/typeinfo"
)

// TestResultsOfRealDrivers holds each wrong result that a baseline rests on against MPFR.
func TestResultsOfRealDrivers(t *testing.T) {
	const float, double = typeinfo.Float, typeinfo.Double
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	for _, c := range []struct {
		name, variant string
		typ           typeinfo.Type
		operands      values
		got           float64
	}{
		// PoCL
		{"sin", "", float, values{0x1p-149}, 0.0078124213},
		{"cos", "", float, values{0x1p-149}, 0.9999695},
		{"tan", "", float, values{0x1p-149}, 0.00781266},
		{"half_sin", "", float, values{0x1p-149}, 0.0078124213},
		{"tanh", "", float, values{inf}, 0.99999994},
		{"exp", "", double, values{709.782712893384}, inf},
		{"cosh", "", double, values{710.4758600739439}, nan},
		{"sinh", "", double, values{710.4758600739439}, nan},
		{"tgamma", "", double, values{171.6243769563027}, inf},
		{"tgamma", "", float, values{-36.00047}, -5.719457e-39},
		{"atanpi", "", double, values{minusZero}, 0},
		{"cospi", "", float, values{0.5}, minusZero},
		{"sinpi", "", float, values{1}, minusZero},
		{"ldexp", "", double, values{1 + 0x1p-52, -1075}, 0},
		{"pow", "", double, values{0x1p-1074, 1 + 0x1p-52}, 4.556951262222039e-305},
		{"pown", "", double, values{2.225073858507202e-308, 26}, inf},
		{"rootn", "", double, values{0x1p-1074, -2}, 1.4813674856420587e+152},
		{"fmod", "", double, values{1841.0686090103936, -56.16727176009836}, 0.8989592817433563},
		// NVIDIA
		{"tanpi", "", double, values{1}, 0},
		{"log", "relaxed", float, values{0.425799}, -0.85378766},
		// Oclgrind
		{"cos", "", double, values{2.050976287114484e+14}, 1.917727380822545e-17},
		{"cbrt", "", double, values{math.E}, 1.39561242508609},
		{"cospi", "", float, values{math.MaxFloat32}, -0.57467306},
		{"sinpi", "", double, values{1}, 1.2246467991473532e-16},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := find(c.name, c.variant, c.typ)
			l := evaluate(ulptest.IEEE, o, c.operands)
			for k, in := range l.In {
				c.operands[k] = ulptest.Decode(in.Type, in.At(0))
			}
			exact := mpfrtest.Func(t, computed(o), 200)(c.operands...)
			if want := ulptest.Round(c.typ, exact, conversions.RTE); l.Want.At(0) != want {
				t.Errorf("the reference is %s, and MPFR has %s", c.typ.Format(l.Want.At(0)), c.typ.Format(want))
			}
			got := ulptest.Encode(c.typ, c.got)
			l.Expect(t, got, false)
			if ulptest.Inexact(c.typ, exact) && finite(c.got) {
				distance := ulptest.Num(0).Sub(big.NewFloat(c.typ.Float64(got)), exact)
				if units, _ := distance.Quo(distance, ulptest.ULP(c.typ, exact)).Float64(); math.Abs(units) <= boundOf(computed(o), c.typ, false) {
					t.Errorf("by MPFR the error is only %g ULP", units)
				}
			}
		})
	}
}

func TestExhaustiveTakesEveryFloat(t *testing.T) {
	env := ulptest.Env(ulptest.IEEE, false)
	env.Tier = check.Exhaustive
	for _, o := range Ops() {
		if !slices.Equal(o.Ref.In, []typeinfo.Type{typeinfo.Float}) {
			continue
		}
		if parts := op.Cases("", []op.Op{o}, 0)[0].Make(env).Data.Parts(); !slices.ContainsFunc(parts, countsEveryFloat) {
			t.Errorf("%s %s is not given all 2^32 floats", o.Name, o.Variant)
		}
	}
}

// countsEveryFloat reports whether each block of a part starts where the one before ends, up to 2^32.
func countsEveryFloat(part check.Part) bool {
	if part.Sweep == nil || uint64(part.Blocks)*inputs.BlockLanes < 1<<32 {
		return false
	}
	last := make([]typeinfo.Column, 1)
	part.Sweep.Fill(part.Blocks-1, last)
	for i := range inputs.BlockLanes {
		if last[0].At(i) != uint64(uint32((part.Blocks-1)*inputs.BlockLanes+i)) {
			return false
		}
	}
	for block, key := range part.Sweep.Keys[0] {
		if key != uint64(block)*inputs.BlockLanes {
			return false
		}
	}
	return true
}
