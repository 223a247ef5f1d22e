package math

import (
	"math"
	"math/big"
	"strings"
	"testing"

	"conform/conversions"
	"conform/harness/op"
	"conform/harness/ulp/ulptest"
	"conform/mathref/mpfrtest"
	"conform/typeinfo"
)

// specified restates the specification's tables by bound, for half, float,
// double, embedded half and embedded float.
var specified = map[[5]float64]string{
	{2, 4, 4, 3, 4}:     "acos acosh asin asinh cosh hypot sinh",
	{2, 5, 5, 3, 5}:     "acospi asinpi atan atanh atanpi tanh",
	{2, 6, 6, 3, 6}:     "atan2 atan2pi tanpi",
	{2, 2, 2, 2, 4}:     "cbrt",
	{2, 4, 4, 2, 4}:     "cos cospi sin sinpi",
	{4, 16, 16, 4, 16}:  "erf erfc tgamma",
	{2, 3, 3, 3, 4}:     "exp exp2 exp10 expm1 log log2 log10",
	{2, 2, 2, 3, 4}:     "log1p",
	{4, 16, 16, 5, 16}:  "pow pown powr rootn",
	{1, 2, 2, 1, 4}:     "rsqrt",
	{1.5, 3, 0, 1.5, 4}: "sqrt",
	{2.5, 5, 5, 3, 5}:   "tan",
}

// boundOf returns a function's bound, which is 0 if it is exact.
func boundOf(name string, t typeinfo.Type, embedded bool) float64 {
	column := int(t - typeinfo.Half)
	if embedded && t != typeinfo.Double {
		column += 3
	}
	for bounds, names := range specified {
		if strings.Contains(" "+names+" ", " "+name+" ") {
			return bounds[column]
		}
	}
	return 0
}

// computed returns the name of the function whose result an operation gives.
func computed(o op.Op) string {
	variant := strings.TrimSuffix(o.Variant, "-global")
	if name, ok := map[string]string{
		"sincos": "sin", "sincos cos": "cos", "sincos relaxed": "sin", "sincos relaxed-cos": "cos",
		"lgamma_r": "lgamma", "lgamma_r sign": "gamma sign", "fract floor": "floor",
		"modf whole": "trunc", "remquo": "remainder", "remquo quotient": "quotient", "frexp exponent": "exponent", "reciprocal relaxed": "recip",
	}[strings.TrimSpace(o.Name+" "+variant)]; ok {
		return name
	}
	return strings.TrimPrefix(strings.TrimPrefix(o.Name, "half_"), "native_")
}

func TestPlantedResults(t *testing.T) {
	for _, o := range Ops() {
		if o.Scalars != "" || o.Stores || o.Name == "nan" || o.Name == "ilogb" && o.Variant != "" {
			continue // The same reference as another declaration's, or one that TestEdgeCases covers.
		}
		t.Run(strings.Join([]string{o.Name, o.Ref.In[0].String(), o.Variant}, "/"), func(t *testing.T) {
			name, typ := computed(o), o.Ref.In[0]
			switch bound := boundOf(name, typ, false); {
			case name == "lgamma" || strings.HasPrefix(o.Name, "native_"):
				testUnbounded(t, o, name)
			case strings.HasPrefix(o.Variant, "relaxed"):
				testRelaxed(t, o, name)
			case strings.HasPrefix(o.Name, "half_"):
				testBounded(t, o, name, 8192, false)
			case bound == 0 || o.Variant == "rounded":
				testExact(t, o, name)
			default:
				testBounded(t, o, name, bound, false)
				if other := boundOf(name, typ, true); other != bound {
					testBounded(t, o, name, other, true)
				}
			}
		})
	}
}

// flushable reports whether an operand or the result is near enough to zero for flushing to matter.
func flushable(l ulptest.Lane) bool {
	for _, x := range append(l.Operands(), l.Want.Type.Float64(l.Want.At(0))) {
		if math.Abs(x) < 0x1p-124 {
			return true
		}
	}
	return false
}

func testBounded(t *testing.T, o op.Op, name string, bound float64, embedded bool) {
	t.Helper()
	oracle := mpfrtest.Func(t, name, ulptest.Bits)
	ulptest.Plant(t, ulptest.Env(ulptest.IEEE, embedded), o, 24, func(l ulptest.Lane) bool {
		if bound == 8192 && flushable(l) || name == "erfc" && math.Abs(l.Operands()[0]) > 28 {
			return false
		}
		exact := oracle(l.Operands()...)
		return ulptest.Inexact(o.Ref.Out, exact) && l.Within(t, exact, ulptest.ULP(o.Ref.Out, exact), bound)
	})
}

func testRelaxed(t *testing.T, o op.Op, name string) {
	t.Helper()
	oracle := mpfrtest.Func(t, name, ulptest.Bits)
	ulptest.Plant(t, ulptest.Env(ulptest.IEEE, false), o, 40, func(l ulptest.Lane) bool {
		x, exact := l.Operands()[0], oracle(l.Operands()...)
		unit, bound := ulptest.ULP(typeinfo.Float, exact), 2.5
		switch {
		case flushable(l) || !ulptest.Inexact(typeinfo.Float, exact):
			return false
		case name[0] == 'a':
			bound = 4096
		case name[0] == 'c' || name[0] == 's':
			unit, bound = big.NewFloat(0x1p-23), 0x1p12
		case name[0] == 'e':
			bound = 3 + math.Floor(math.Abs(2*x))
		case name[0] == 'l' && 0.5 <= x && x <= 2:
			unit, bound = big.NewFloat(0x1p-23), 4
		case name[0] == 'l':
			bound = 3
		}
		return l.Within(t, exact, unit, bound)
	})
}

func testUnbounded(t *testing.T, o op.Op, name string) {
	t.Helper()
	oracle, typ := mpfrtest.Func(t, name, 128), o.Ref.Out
	ulptest.Plant(t, ulptest.Env(ulptest.IEEE, false), o, 24, func(l ulptest.Lane) bool {
		exact := oracle(l.Operands()...)
		if !ulptest.Inexact(typ, exact) {
			return false
		}
		if want := ulptest.Round(typ, exact, conversions.RTE); l.Want.At(0) != want {
			t.Fatalf("%x gives %s, want %s", l.Vectors, typ.Format(l.Want.At(0)), typ.Format(want))
		}
		l.Expect(t, l.Want.At(0)^typ.SignBit(), true)
		return true
	})
}

func testExact(t *testing.T, o op.Op, name string) {
	t.Helper()
	oracle := exactOracle(t, name, o.Ref.In[0])
	ulptest.Plant(t, ulptest.Env(ulptest.IEEE, false), o, 400, func(l ulptest.Lane) bool {
		exact, ok := oracle(l.Operands())
		switch {
		case !ok:
		case o.Ref.Out.IsFloat():
			l.Exactly(t, ulptest.Round(o.Ref.Out, exact, conversions.RTE))
		default:
			n, _ := exact.Float64()
			l.Exactly(t, ulptest.Encode(o.Ref.Out, n))
		}
		return ok
	})
}

// exactOracle returns MPFR's version of a function. For those that MPFR lacks
// it is built from others, on ordinary operands only.
func exactOracle(t *testing.T, name string, typ typeinfo.Type) func(x []float64) (*big.Float, bool) {
	t.Helper()
	mpfr := func(name string) func(...float64) *big.Float { return mpfrtest.Func(t, name, ulptest.Bits) }
	num, remainder, floor, gamma := ulptest.Num, mpfr("remainder"), mpfr("floor"), mpfrtest.Func(t, "tgamma", 8)
	exponent := func(x []float64) float64 { return float64(num(x[0]).MantExp(nil)) }
	magnitude := func(x []float64, sign float64) *big.Float {
		if d := sign * (math.Abs(x[0]) - math.Abs(x[1])); d > 0 || d == 0 && sign*x[0] > 0 {
			return num(x[0])
		}
		return num(x[1])
	}
	built, ok := map[string]func(x []float64) *big.Float{
		"logb":       func(x []float64) *big.Float { return num(exponent(x) - 1) },
		"ilogb":      func(x []float64) *big.Float { return num(exponent(x) - 1) },
		"exponent":   func(x []float64) *big.Float { return num(exponent(x)) },
		"frexp":      func(x []float64) *big.Float { return num(0).SetMantExp(num(x[0]), -int(exponent(x))) },
		"modf":       func(x []float64) *big.Float { return mpfr("frac")(x...) },
		"rint":       func(x []float64) *big.Float { return mpfr("rint")(x...) },
		"maxmag":     func(x []float64) *big.Float { return magnitude(x, 1) },
		"minmag":     func(x []float64) *big.Float { return magnitude(x, -1) },
		"gamma sign": func(x []float64) *big.Float { return num(signOf(gamma(x...))) },
		"fract": func(x []float64) *big.Float {
			if f, limit := num(0).Sub(num(x[0]), floor(x...)), num(typ.Float64(typ.One()-1)); f.Cmp(limit) < 0 {
				return f
			}
			return num(typ.Float64(typ.One() - 1))
		},
		"quotient": func(x []float64) *big.Float {
			k, _ := num(0).Quo(num(0).Sub(num(x[0]), remainder(x...)), num(x[1])).Int(nil)
			return num(float64(k.Rem(k, big.NewInt(128)).Int64()))
		},
		"nextafter": func(x []float64) *big.Float {
			mode, nudge := conversions.RTP, num(0).SetMantExp(num(float64(num(x[1]).Cmp(num(x[0])))), -1100)
			if x[1] < x[0] {
				mode = conversions.RTN
			}
			return num(typ.Float64(ulptest.Round(typ, nudge.Add(nudge, num(x[0])), mode)))
		},
	}[name]
	if !ok {
		direct := mpfr(name)
		return func(x []float64) (*big.Float, bool) {
			if name == "ldexp" {
				x[1] = max(-5000, min(x[1], 5000))
			}
			// The sign of a NaN is lost on the way to MPFR.
			return direct(x...), name != "copysign" || !math.IsNaN(x[1])
		}
	}
	return func(x []float64) (*big.Float, bool) {
		for _, v := range x {
			if v == 0 || !finite(v) {
				return nil, false
			}
		}
		return built(x), true
	}
}

func signOf(x *big.Float) float64 {
	switch {
	case x == nil:
		return 0
	case x.Signbit():
		return -1
	}
	return 1
}
