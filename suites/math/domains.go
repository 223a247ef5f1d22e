package math

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"conform/conversions"
	"conform/harness/inputs"
	"conform/harness/ulp"
	"conform/mathref"
	"conform/mathref/bigmath"
	"conform/mtrand"
	"conform/typeinfo"
)

// of returns the bits of the value of type t that is nearest to x.
func of(t typeinfo.Type, x float64) uint64 { return conversions.FromFloat64(t, x, conversions.RTE) }

var (
	// arguments suit most functions, and angles those that take radians.
	arguments = byType("argument", landmarks)
	angles    = byType("angle", func(t typeinfo.Type) []float64 { return append(landmarks(t), nearRightAngles(t)...) })
	// smallAngles are what the half_ functions accept.
	smallAngles = restricted("small angle", angles[typeinfo.Float], -12, 15, func(x float64) bool { return largeAngleIsUndefined(x).Compared() })
	// moderate values are in the range of any sensible native_ function.
	moderate = restricted("moderate", arguments[typeinfo.Float], -3, 0, func(x float64) bool { return onlyModerate(x).Compared() })
)

// byType returns a domain for each floating type: the usual one, with further
// edges and more values from where functions change fastest.
func byType(key string, more func(typeinfo.Type) []float64) map[typeinfo.Type]*inputs.Domain {
	domains := map[typeinfo.Type]*inputs.Domain{}
	for _, t := range typeinfo.Floats {
		domains[t] = &inputs.Domain{
			Key: t.String() + " " + key, Type: t,
			Edges: inputs.Edges(t, func() []uint64 {
				edges := slices.Clone(inputs.Of(t).Edges())
				for _, x := range more(t) {
					bits := of(t, x)
					edges = append(edges, inputs.BothSigns(t, []uint64{bits, bits - 1, bits + 1})...)
				}
				return edges
			}),
			Draw: func(r *mtrand.Rand) (uint64, uint64) { return drawArgument(t, r) },
		}
	}
	return domains
}

func drawArgument(t typeinfo.Type, r *mtrand.Rand) (bits, free uint64) {
	var centre float64
	switch r.IntN(8) {
	case 0, 1:
		return inputs.DrawBinade(t, r, -3, 10)
	case 2:
		return inputs.DrawBinade(t, r, -t.FractionBits()-8, t.FractionBits()+8)
	case 3:
		centre = 1
	case 4:
		centre = float64(1+r.IntN(1+r.IntN(400))) * [...]float64{0.5, math.Pi / 2}[r.IntN(2)]
	default:
		return inputs.Of(t).Draw(r)
	}
	// Any number of low bits differ from the centre, on either side of it.
	free = 1<<r.IntN(t.FractionBits()) - 1
	bits = of(t, centre) - uint64(r.IntN(2))
	return bits ^ r.Uint64()&(free|t.SignBit()), free
}

// landmarks are where some function overflows, underflows, saturates or is zero.
func landmarks(t typeinfo.Type) []float64 {
	marks := []float64{math.Sqrt2, math.Sqrt2 / 2, math.Ln2, 5, 6, 8, 27, 1000, largestHalfAngle, 1.4616321449683622, 2.4570247382208006}
	top, normal, precision := float64(t.Bias()+1), float64(t.Bias()-1), float64(t.FractionBits()+1)
	for _, bits := range []float64{top, top + 1, normal, normal + precision - 1, normal + precision, precision, precision / 2} {
		marks = append(marks, bits, bits*math.Ln2, bits*(math.Ln2/math.Ln10), math.Sqrt(bits*math.Ln2))
	}
	// The gamma function overflows just past the first, and underflows past the second.
	return append(marks, [...][]float64{{9.2, 11.5}, {35.04, 41.5}, {171.6243769563027, 183.5}}[t-typeinfo.Half]...)
}

// nearRightAngles returns, for each size of the last bit, a value that comes
// about as close to a multiple of π/2 as any: the hardest to reduce. Its
// significand is the last denominator that fits, in a continued fraction.
func nearRightAngles(t typeinfo.Type) (values []float64) {
	const digits = 160
	c := bigmath.For(uint(t.Bias() + digits))
	quarters := c.Quo(bigmath.Num(2), c.Pi())
	limit := big.NewInt(2 << t.FractionBits())
	for e := 1 - t.FractionBits(); e <= t.Bias()-t.FractionBits(); e++ {
		bottom := new(big.Int).Lsh(big.NewInt(1), digits)
		top, _ := bigmath.Shift(quarters, e+digits).Int(nil)
		top.Mod(top, bottom)
		before, last := new(big.Int), big.NewInt(1)
		for term := new(big.Int); top.Sign() != 0; {
			term.QuoRem(bottom, top, bottom)
			if before.Add(before, term.Mul(term, last)).Cmp(limit) >= 0 {
				break
			}
			top, bottom, before, last = bottom, top, last, before
		}
		values = append(values, mathref.Scale(float64(last.Int64()), e))
	}
	return values
}

// restricted returns the floats of base that keep accepts. It draws from the
// binades low to high, all of whose positive values keep must accept.
func restricted(key string, base *inputs.Domain, low, high int, keep func(float64) bool) *inputs.Domain {
	t := base.Type
	return &inputs.Domain{
		Key: key, Type: t,
		Edges: inputs.Edges(t, func() []uint64 {
			return slices.DeleteFunc(slices.Clone(base.Edges()), func(bits uint64) bool { return !keep(t.Float64(bits)) })
		}),
		Draw: func(r *mtrand.Rand) (uint64, uint64) {
			// Half of the values are near the top of the range, or near 1.
			from, to := low, high
			if r.IntN(2) == 0 {
				from, to = max(low, -4), min(high, 7)
			}
			bits, free := inputs.DrawBinade(t, r, from, to)
			if !keep(t.Float64(bits)) {
				bits &^= t.SignBit()
			}
			return bits, free
		},
	}
}

// between returns the floats whose magnitude is from low to high. Its top
// binade may reach further; those values are replaced before they are sent.
func between(low, high float64) *inputs.Domain {
	return restricted(fmt.Sprint(low, " to ", high), arguments[typeinfo.Float], math.Ilogb(low), math.Ilogb(math.Nextafter(high, 0)),
		func(x float64) bool { return low <= math.Abs(x) && math.Abs(x) <= high })
}

// exponents are the integer operands of ldexp, pown and rootn.
var exponents = &inputs.Domain{
	Key: "exponent", Type: typeinfo.Int,
	Edges: inputs.Edges(typeinfo.Int, func() []uint64 {
		edges := []uint64{0}
		for _, n := range []uint64{1, 2, 3, math.MaxInt32, 1 << 31, 4, 5, 1<<24 + 1, 1<<16 + 1, 2049} {
			edges = append(edges, n, -n)
		}
		for _, t := range typeinfo.Floats {
			bias, fraction := uint64(t.Bias()), uint64(t.FractionBits())
			for _, n := range []uint64{bias, bias + fraction, 2 * bias, 2*bias + fraction} {
				edges = append(edges, n, -n, n+1, -n-1, n-1, 1-n)
			}
		}
		return edges
	}),
	Draw: func(r *mtrand.Rand) (uint64, uint64) {
		if r.IntN(8) == 0 {
			return inputs.Of(typeinfo.Int).Draw(r)
		}
		free := uint64(2)<<r.IntN(11) - 1
		return r.Uint64()&free ^ -uint64(r.IntN(2)), free
	},
}

// powersInRange gives pairs whose power is anywhere from underflow to overflow,
// where an error in the logarithm is magnified most.
func powersInRange(in []typeinfo.Type) func() []typeinfo.Column {
	t := in[0]
	return ulp.Related("powers", in, 1, func(r *mtrand.Rand, v *ulp.Operands) {
		bits, _ := drawArgument(t, r)
		v.A[0], v.B[0] = t.Float64(bits), 1
		if r.IntN(4) > 0 {
			v.A[0] = math.Abs(v.A[0])
		}
		var size [1]mathref.Value
		mathref.Log2.Wide(size[:], []float64{math.Abs(v.A[0])}, nil)
		reach := float64(t.Bias()+t.FractionBits()+2) * float64(int32(r.Uint32())) * 0x1p-31
		if y := reach / size[0].Float64(); math.Abs(y) < math.MaxInt32 || in[1] == t && finite(y) {
			v.B[0] = y
		}
		if v.A[0] < 0 {
			v.B[0] = math.Trunc(v.B[0])
		}
	})
}

// shortDivisions gives pairs that any long division finishes in one step, with
// infinities and NaNs between them. A driver that lets those disturb their
// neighbours shows it here, and may loop for hours on the other inputs.
func shortDivisions(t typeinfo.Type) func() []typeinfo.Column {
	return ulp.Related("short", []typeinfo.Type{t, t}, 1, func(r *mtrand.Rand, v *ulp.Operands) {
		v.A[0], v.B[0] = ulp.Draw(t, r, 0, 12), ulp.Draw(t, r, 0, 6)
		if r.IntN(8) == 0 {
			v.A[0] = [...]float64{math.Inf(1), math.NaN()}[r.IntN(2)]
		}
	})
}

// similarPairs gives pairs of any size whose ratio is moderate; in a quarter of
// them it is a multiple of one half, where remainders tie.
func similarPairs(t typeinfo.Type) func() []typeinfo.Column {
	return ulp.Related("similar", []typeinfo.Type{t, t}, 1, func(r *mtrand.Rand, v *ulp.Operands) {
		e := r.IntN(2*t.Bias()+1) - t.Bias()
		if r.IntN(4) == 0 {
			e = (t.Bias() - r.IntN(4)) * (1 - 2*r.IntN(2))
		}
		v.A[0], v.B[0] = ulp.Draw(t, r, e-8, e+8), ulp.Draw(t, r, e, e)
		if r.IntN(4) == 0 {
			v.B[0] = t.Float64(of(t, v.B[0]) &^ 0x1ff)
			v.A[0] = v.B[0] * (float64(r.IntN(1024)-512) / 2)
		}
	})
}
