package floatops

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"conform/class"
	"conform/harness/op"
	"conform/harness/ulp"
	"conform/mathref"
	"conform/mathref/bigmath"
	"conform/mathref/dd"
	"conform/mtrand"
	"conform/typeinfo"
)

// geometricFunctions declares the functions of "Geometric Functions".
func geometricFunctions(t typeinfo.Type) (ops []op.Op) {
	for width := 1; width <= 4; width++ {
		declare := func(name string, operands int, f ulp.Formula) {
			f.Key, f.Width = fmt.Sprint(name, width), width
			ref := f.Reference(t, operands)
			ops = append(ops, op.Op{
				// The cast spreads a scalar result over all lanes.
				Name: name, Expr: "({R})(" + name + [...]string{"(a)", "(a, b)"}[operands-1] + ")", Ref: ref,
				Widths: []int{width}, AcrossLanes: width > 1, Extra: vectorsOfOneSize(ref.In, width), Weight: 4,
			})
		}
		n := float64(width)
		bounds := func(float, double, half float64) ulp.Bounds {
			return ulp.Bounds{Float: float, Double: double, Half: half, EmbeddedFloat: ulp.Unbounded, EmbeddedHalf: ulp.Unbounded}
		}
		declare("dot", 2, products(dotTerms, 2*n-1))
		if width >= 3 {
			declare("cross", 2, products(crossTerms, 3))
		}
		declare("length", 1, distance(bounds(2.75+n/2, 5.5+n, 0.25+n/2)))
		declare("distance", 2, distance(bounds(2.5+2*n, 5.5+2*n, 2*n)))
		declare("normalize", 1, normalize(bounds(2+n, 4.5+n, 1+n)))
		if t == typeinfo.Float {
			declare("fast_length", 1, fast(distance(bounds(8191.5+n, 0, 0))))
			declare("fast_distance", 2, fast(distance(bounds(8191.5+2*n, 0, 0))))
			declare("fast_normalize", 1, fast(normalize(bounds(8192+n, 0, 0))))
		}
	}
	return ops
}

// vectorsOfOneSize gives vectors of any size whose lanes all matter, where a
// sum of squares overflows or underflows unless it is scaled.
func vectorsOfOneSize(in []typeinfo.Type, width int) func() []typeinfo.Column {
	t := in[0]
	return ulp.Related("vectors", in, width, func(r *mtrand.Rand, v *ulp.Operands) {
		e := [...]int{0, r.IntN(2*t.Bias()+1) - t.Bias(), t.Bias() / 2, -t.Bias() / 2, t.Bias(), -t.Bias()}[r.IntN(6)]
		// Some vectors have nothing but special lanes.
		rarity := [...]int{1, 16, 16, 16, 16, 16, 16, 16}[r.IntN(8)]
		for i := range width {
			v.A[i], v.B[i] = ulp.Draw(t, r, e-2, e+1), ulp.Draw(t, r, e-2, e+1)
			if r.IntN(rarity) == 0 {
				v.A[i] = [...]float64{0, math.Copysign(0, -1), v.B[i], math.Inf(1), math.Inf(-1), math.NaN()}[r.IntN(6)]
			}
		}
	})
}

// largest returns the greatest magnitude among the operands, or a NaN if one is.
func largest(v *ulp.Operands) (size float64) {
	for i := range v.N {
		size = max(size, math.Abs(v.A[i]), math.Abs(v.B[i]))
	}
	return size
}

var unspecified = ulp.Target{Class: class.Unspecified}

// terms returns the factors of the products whose sum is the wanted lane,
// or false if that lane is zero whatever the operands.
type terms func(v ulp.Operands) (x, y [4]float64, ok bool)

func dotTerms(v ulp.Operands) (x, y [4]float64, ok bool) { return v.A, v.B, true }

func crossTerms(v ulp.Operands) (x, y [4]float64, ok bool) {
	if i, j := (v.Lane+1)%3, (v.Lane+2)%3; v.Lane < 3 {
		x[0], y[0], x[1], y[1] = v.A[i], v.B[j], -v.A[j], v.B[i]
	}
	return x, y, v.Lane < 3
}

// products is dot or cross, whose error is limited to so many epsilons of the
// square of the largest operand.
func products(termsOf terms, epsilons float64) ulp.Formula {
	return ulp.Formula{
		Target: func(m ulp.Mode, v ulp.Operands) ulp.Target {
			x, y, ok := termsOf(v)
			size := largest(&v)
			switch {
			case !ok:
				// A quarter of an ULP admits either zero, and nothing else.
				return ulp.Target{Bound: 0.25}
			case slices.ContainsFunc(x[:], math.IsNaN) || slices.ContainsFunc(y[:], math.IsNaN):
				return ulp.Exactly(math.NaN())
			case !(size*size < m.Max()/4):
				// Products may overflow, and the tolerance with them.
				return unspecified
			}
			// Scaling by 2^-e brings the largest operand near 1.
			unit, e := math.Frexp(size)
			g := ulp.Target{Value: mathref.Value{Exp: 2 * e}, Bound: epsilons}
			for i := range v.N {
				g.Value.DD = g.Value.Add(dd.Product(mathref.Scale(x[i], -e), mathref.Scale(y[i], -e)))
			}
			g.Value.DD = dd.Sum(g.Value.Hi, g.Value.Lo)
			// The table for double has FLT_EPSILON too.
			g.Unit = mathref.Value{DD: dd.Product(unit, unit), Exp: 2*e - min(m.Type, typeinfo.Float).FractionBits()}
			// No product can be nearer than the smallest value that the device keeps.
			least := m.Type.Float64(1)
			if m.Flush {
				least = m.MinNormal()
			}
			if g.Unit.Float64() <= least {
				g.Unit = mathref.Value{DD: dd.Of(1), Exp: math.Ilogb(least)}
			}
			if m.Embedded && m.Type != typeinfo.Double {
				g.Bound = ulp.Unbounded
			}
			return g
		},
		Precise: func(v ulp.Operands, _ uint) *big.Float {
			x, y, _ := termsOf(v)
			sum := num(0)
			for i := range v.N {
				sum = exact.Add(sum, exact.Mul(num(x[i]), num(y[i])))
			}
			return sum
		},
	}
}

// norm returns the length of A-B, whose lanes are finite. B is zero for one operand.
func norm(v *ulp.Operands) mathref.Value {
	var differences [4]dd.DD
	size := 0.0
	for i := range v.N {
		differences[i] = dd.Sum(v.A[i], -v.B[i])
		size = max(size, math.Abs(differences[i].Hi))
		if !finite(differences[i].Lo) {
			// Beside a difference that overflows, halving loses nothing.
			halved := *v
			for j := range v.N {
				halved.A[j], halved.B[j] = v.A[j]/2, v.B[j]/2
			}
			length := norm(&halved)
			length.Exp++
			return length
		}
	}
	_, e := math.Frexp(size)
	var sum dd.DD
	for _, d := range differences[:v.N] {
		d = dd.DD{Hi: mathref.Scale(d.Hi, -e), Lo: mathref.Scale(d.Lo, -e)}
		sum = sum.Add(d.Mul(d))
	}
	return mathref.Value{DD: sum.Sqrt(), Exp: e}
}

func preciseNorm(v ulp.Operands, bits uint) *big.Float {
	c, differences := bigmath.For(bits), make([]*big.Float, v.N)
	for i := range differences {
		differences[i] = c.Sub(num(v.A[i]), num(v.B[i]))
	}
	return c.Hypot(differences...)
}

// distance is length too.
func distance(bounds ulp.Bounds) ulp.Formula {
	return ulp.Formula{Precise: preciseNorm, Target: func(m ulp.Mode, v ulp.Operands) ulp.Target {
		var infinite, overflows, nan, flushable bool
		for i := range v.N {
			d := v.A[i] - v.B[i]
			infinite = infinite || math.IsInf(d, 0) && !(finite(v.A[i]) && finite(v.B[i]))
			overflows = overflows || math.Abs(d) > m.Max()
			nan = nan || math.IsNaN(d)
			flushable = flushable || m.Flush && v.B[i] != 0 && m.Subnormal(d)
		}
		g := ulp.Target{Bound: bounds.In(m)}
		switch {
		case overflows && nan:
			// hypot would give infinity, and a sum of squares a NaN.
			return unspecified
		case infinite:
			g.Value.Hi = math.Inf(1)
		case nan:
			g.Value.Hi = math.NaN()
		default:
			g.Value = norm(&v)
		}
		if flushable && g.Value.Float64() < mathref.Scale(m.MinNormal(), m.Type.FractionBits()) {
			g.Class = class.Unspecified
		}
		return g
	}}
}

// direction replaces a vector that has an infinite lane as normalize must.
func direction(v ulp.Operands) ulp.Operands {
	if math.IsInf(largest(&v), 0) {
		for i, x := range v.A {
			if v.A[i] = math.Copysign(0, x); math.IsInf(x, 0) {
				v.A[i] = math.Copysign(1, x)
			}
		}
	}
	return v
}

func normalize(bounds ulp.Bounds) ulp.Formula {
	return ulp.Formula{
		Target: func(m ulp.Mode, v ulp.Operands) ulp.Target {
			switch size := largest(&v); {
			case math.IsNaN(size):
				return ulp.Exactly(size)
			case size == 0:
				return ulp.Exactly(v.A[v.Lane])
			}
			v = direction(v)
			length := norm(&v)
			x, e := math.Frexp(v.A[v.Lane])
			return ulp.Target{Value: mathref.Value{DD: dd.Of(x).Div(length.DD), Exp: e - length.Exp}, Bound: bounds.In(m)}
		},
		Precise: func(v ulp.Operands, bits uint) *big.Float {
			v = direction(v)
			return bigmath.For(bits).Quo(num(v.A[v.Lane]), preciseNorm(v, bits))
		},
	}
}

// fast limits a function to vectors whose squares are normal floats and have a
// finite sum, or are zero: the fast_ functions are defined through that sum.
func fast(f ulp.Formula) ulp.Formula {
	careful := f.Target
	f.Flushes = true
	f.Target = func(m ulp.Mode, v ulp.Operands) ulp.Target {
		g, sum := careful(m, v), 0.0
		for i := range v.N {
			d := v.A[i] - v.B[i]
			square := float64(d * d)
			if sum += square; square != 0 && square < 2*m.MinNormal() {
				g.Class = class.Unspecified
			}
		}
		if !(sum < m.Max()*(1-0x1p-20)) {
			g.Class = class.Unspecified
		}
		return g
	}
	return f
}
