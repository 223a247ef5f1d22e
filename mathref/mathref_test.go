package mathref

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"conform/mathref/mpfrtest"
)

var (
	samples = flag.Int("samples", 3000, "random inputs for each function and precision")
	stride  = flag.Uint64("stride", 65521, "distance between the floats on which the fast evaluators are compared")
)

var all = []*Func{
	Exp, Exp2, Exp10, Expm1, Sinh, Cosh, Tanh, Log, Log2, Log10, Log1p, Asinh, Acosh, Atanh,
	Sin, Cos, Tan, SinPi, CosPi, TanPi, Asin, Acos, Atan, AsinPi, AcosPi, AtanPi,
	Erf, Erfc, Tgamma, Lgamma, Sqrt, Rsqrt, Cbrt, Recip, Degrees, Radians,
	Divide, Hypot, Atan2, Atan2Pi, Pow, Pown, Powr, Rootn,
}

// landmarks are where some function has an edge case, a zero, a change of
// method, or leaves the range of a type.
var landmarks = []float64{
	0, inf, nan, 0.5, 1, 1.5, 2, 3, math.MaxFloat64, 0x1p-1074, 0x1p-1022, math.MaxFloat32, 0x1p-149,
	0.25, 0.75, 0.9844, 1.0156, 1.9801, 2.0199, 2.5, 7, 10, 12, 27.2, 28, 35.04, 41.5, 64, 88.72, 103.97, 171.62, 184.3, 200, 709.78, 710.47, 745.13, 1074,
	0x1p-10, 0x1p-21, tiny, 1 / vast, vast, 0x1p23, 0x1p40, 0x1p52, 0x1p53,
	math.Pi / 2, math.Pi, 3 * math.Pi / 2, stepRadians / 2, math.Ln2 / 2048, 1.4616321449683622, 2.4570247382208006, 2.7476826467274127,
	// The double and the float that are nearest to a multiple of π/2.
	6381956970095103 * 0x1p797, 16367173 * 0x1p72,
}

// operands returns hard and random operands for f, as floats if narrow is set.
func operands(f *Func, narrow bool, random int) (x, y []float64) {
	next, fit := math.Nextafter, func(v float64) float64 { return v }
	if narrow {
		next = func(a, b float64) float64 { return float64(math.Nextafter32(float32(a), float32(b))) }
		fit = func(v float64) float64 { return float64(float32(v)) }
	}
	add := func(a, b float64) {
		if f == Pown || f == Rootn {
			b = math.Trunc(clamp(b, math.MaxInt32))
		} else {
			b = fit(b)
		}
		if !math.IsNaN(b) || f != Pown && f != Rootn {
			x, y = append(x, fit(a)), append(y, b)
		}
	}
	seconds := landmarks[3:4]
	if f.binary {
		seconds = landmarks[:13]
	}
	for _, mark := range landmarks {
		for _, a := range []float64{mark, next(mark, 0), next(mark, inf)} {
			for _, b := range seconds {
				add(a, b)
				add(-a, b)
				if f.binary {
					add(a, -b)
					add(-a, -b)
				}
			}
		}
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range random {
		a, b := draw(r, narrow), draw(r, narrow)
		if l := math.Log2(math.Abs(fit(a))); f.binary && f != Rootn && r.IntN(2) == 0 && regular(l) {
			// A power that stays in range magnifies the error of the logarithm most.
			b = (2*r.Float64() - 1) * map[bool]float64{true: 150, false: 1075}[narrow] / l
		}
		add(a, b)
	}
	return x, y
}

func draw(r *rand.Rand, narrow bool) float64 {
	unit := 2*r.Float64() - 1
	switch r.IntN(5) {
	case 0:
		if narrow {
			return float64(math.Float32frombits(r.Uint32()))
		}
		return math.Float64frombits(r.Uint64())
	case 1:
		return math.Ldexp(unit, r.IntN(80)-60)
	case 2:
		return math.Ldexp(unit, r.IntN(14)-3)
	case 3:
		return 1 + math.Ldexp(unit, -r.IntN(53))
	}
	return float64(r.IntN(100)-50)*[]float64{0.5, math.Pi / 2}[r.IntN(2)] + math.Ldexp(unit, -r.IntN(53))
}

// relativeError compares a result with MPFR's. nil is a NaN. Results whose
// exponents are beyond low or high need only be so on the same side.
func relativeError(got, want *big.Float, low, high int) float64 {
	switch {
	case got == nil && want == nil:
		return 0
	case got == nil || want == nil || got.Signbit() != want.Signbit():
		return inf
	}
	beyond := func(v *big.Float) int {
		switch e := v.MantExp(nil); {
		case v.IsInf() || e > high:
			return 1
		case v.Sign() == 0 || e < low:
			return -1
		}
		return 0
	}
	if beyond(got) != 0 && beyond(got) == beyond(want) {
		return 0
	}
	if want.IsInf() || want.Sign() == 0 {
		return inf
	}
	e, _ := new(big.Float).Quo(new(big.Float).Sub(got, want), want).Float64()
	return math.Abs(e)
}

func toBig(v Value) *big.Float {
	if math.IsNaN(v.Hi) {
		return nil
	}
	return v.Big()
}

// compare holds one evaluator of f to a limit on its relative error.
func compare(t *testing.T, f *Func, x, y []float64, bits uint, limit float64, low, high int, result func(i int) *big.Float) {
	t.Helper()
	oracle, worst := mpfrtest.Func(t, f.Name, bits), 0.0
	for i := range x {
		args := []float64{x[i], y[i]}
		if !f.binary {
			args = args[:1]
		}
		got, want := result(i), oracle(args...)
		// In two places MPFR departs from IEEE 754 and from OpenCL.
		if f == Rsqrt && x[i] == 0 {
			want.SetInf(math.Signbit(x[i]))
		} else if f == Powr && math.IsNaN(y[i]) {
			want = nil
		}
		e := relativeError(got, want, low, high)
		if worst = max(worst, e); e > limit {
			t.Fatalf("%s%x = %.25g, MPFR has %.25g: relative error 2^%.1f", f.Name, args, got, want, math.Log2(e))
		}
		if v, kind := f.Edge(x[i], y[i]); kind != Ordinary && relativeError(toBig(exactly(v)), want, -1<<20, 1<<20) != 0 {
			t.Fatalf("the edge case %s%x is %g, MPFR has %g", f.Name, args, v, want)
		}
	}
	t.Logf("worst relative error 2^%.1f in %d", math.Log2(worst), len(x))
}

func each(t *testing.T, test func(*testing.T, *Func)) {
	t.Helper()
	for _, f := range all {
		t.Run(f.Name, func(t *testing.T) { test(t, f) })
	}
}

// The fast evaluators are held to half their stated error, as a margin for
// the inputs that are not tried.

func TestNarrowAgainstMPFR(t *testing.T) {
	each(t, func(t *testing.T, f *Func) {
		t.Helper()
		x, y := operands(f, true, *samples)
		out := make([]float64, len(x))
		f.Narrow(out, x, y)
		compare(t, f, x, y, 64, NarrowError/2, -200, 200, func(i int) *big.Float { return toBig(exactly(out[i])) })
	})
}

func TestWideAgainstMPFR(t *testing.T) {
	each(t, func(t *testing.T, f *Func) {
		t.Helper()
		x, y := operands(f, false, *samples)
		out := make([]Value, len(x))
		f.Wide(out, x, y)
		compare(t, f, x, y, 96, WideError/2, -1130, 1100, func(i int) *big.Float { return toBig(out[i]) })
	})
}

// MPFR is too slow for a dense sweep, but Wide is far more accurate than Narrow need be.
func TestNarrowAgainstWide(t *testing.T) {
	each(t, func(t *testing.T, f *Func) {
		t.Helper()
		var narrow [1]float64
		var wide [1]Value
		for bits := uint64(0); bits < 1<<32; bits += *stride {
			x := []float64{float64(math.Float32frombits(uint32(bits))), 3}
			f.Narrow(narrow[:], x[:1], x[1:])
			f.Wide(wide[:], x[:1], x[1:])
			got, want := narrow[0], wide[0].Float64()
			if math.Abs(got-want) > NarrowError/2*math.Abs(want) || regular(got) != regular(want) {
				if e := relativeError(toBig(exactly(got)), toBig(wide[0]), -200, 200); e > NarrowError/2 {
					t.Fatalf("%s%x is %g, or in double-double %g", f.Name, x, got, want)
				}
			}
		}
	})
}

func TestPreciseAgainstMPFR(t *testing.T) {
	each(t, func(t *testing.T, f *Func) {
		t.Helper()
		x, y := operands(f, false, *samples/20)
		if f == Lgamma {
			for i := range x {
				x[i] = clamp(x[i], 255.5)
			}
		}
		for _, bits := range []uint{128, 1000} {
			compare(t, f, x, y, bits+32, math.Ldexp(1, -int(bits)), -1250, 1100, func(i int) *big.Float { return f.Precise(x[i], y[i], bits) })
			x, y = x[len(x)-12:], y[len(y)-12:]
		}
	})
}

// BenchmarkFuncs times one lane, on uniformly random bit patterns.
func BenchmarkFuncs(b *testing.B) {
	const n = 1 << 14
	r := rand.New(rand.NewPCG(1, 2))
	floats, doubles := make([]float64, 2*n), make([]float64, 2*n)
	for i := range floats {
		floats[i], doubles[i] = float64(math.Float32frombits(r.Uint32())), math.Float64frombits(r.Uint64())
	}
	narrow, wide := make([]float64, n), make([]Value, n)
	for _, f := range all {
		f.load()
		b.Run(f.Name+"/narrow", func(b *testing.B) {
			for i := 0; i < b.N; i += n {
				f.Narrow(narrow, floats[:n], floats[n:])
			}
		})
		b.Run(f.Name+"/wide", func(b *testing.B) {
			for i := 0; i < b.N; i += n {
				f.Wide(wide, doubles[:n], doubles[n:])
			}
		})
	}
}
