package math

import (
	"math"
	"slices"
	"testing"

	"conform/backend"
	"conform/class"
	"conform/harness/op"
	"conform/harness/ulp/ulptest"
	"conform/mathref/mpfrtest"
	"conform/typeinfo"
)

type values = []float64

func TestEdgeCases(t *testing.T) {
	const tiny, normal, eps = 0x1p-149, 0x1p-126, 0x1p-23
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	const ieee, flushing = ulptest.IEEE, ulptest.IEEE &^ backend.Denormals
	for _, c := range []struct {
		name, variant          string
		config                 backend.FPConfig
		operands, right, wrong values
	}{
		// A prescribed result has no slack.
		{"sin", "", ieee, values{minusZero}, values{minusZero}, values{0, -tiny}},
		{"cos", "", ieee, values{0}, values{1}, values{1 - eps/2}},
		{"log", "", ieee, values{1}, values{0}, values{minusZero, tiny}},
		{"pow", "", ieee, values{1, 2.5}, values{1}, values{1 + eps}},
		{"hypot", "", ieee, values{3, 0}, values{3}, values{3 + 2*eps}},
		{"sinpi", "", ieee, values{-3}, values{minusZero}, values{0}},
		{"tanpi", "", ieee, values{1.5}, values{-inf}, values{inf, -math.MaxFloat32}},
		{"atan2pi", "", ieee, values{inf, -inf}, values{0.75}, values{0.75 + eps/2}},
		{"lgamma", "", ieee, values{2}, values{0}, values{eps}},
		{"half_exp", "", ieee, values{0}, values{1}, values{1 + eps}},
		{"sqrt", "", ieee, values{-1}, values{nan}, values{0, inf}},
		// Other exact results have all of it, in the smaller ULP at a power of two.
		{"pow", "", ieee, values{2, 3}, values{8 + 64*eps, 8 - 64*eps}, values{8 + 72*eps, 8 - 68*eps}},
		{"exp10", "", ieee, values{0}, values{1 + eps}, values{1 + 2*eps}},
		{"atan2", "", ieee, values{0, -1}, values{math.Pi + 8*eps}, values{math.Pi + 16*eps}},
		{"pown", "", ieee, values{inf, -1}, values{0, minusZero, 16 * tiny}, values{17 * tiny}},
		// A hair's breadth decides these.
		{"exp", "", ieee, values{tiny}, values{1 + 3*eps, 1 - 2.5*eps}, values{1 + 4*eps, 1 - 3*eps}},
		{"exp", "", ieee, values{-tiny}, values{1 + eps, 1 - 1.5*eps}, values{1 + 2*eps, 1 - 2*eps}},
		{"exp", "", ieee, values{-1e30}, values{3 * tiny, -2 * tiny}, values{4 * tiny, -3 * tiny}},
		{"tanh", "", ieee, values{1e30}, values{1 + 2*eps, 1 - 2.5*eps}, values{1 + 3*eps, 1 - 3*eps}},
		// Infinity stands for 2^128.
		{"exp2", "", ieee, values{128}, values{inf, math.MaxFloat32}, values{-inf, nan}},
		{"exp2", "", ieee, values{1000}, values{inf}, values{math.MaxFloat32}},
		{"hypot", "", ieee, values{math.MaxFloat32 - 0x3p104, 1}, values{inf}, nil},
		{"hypot", "", ieee, values{math.MaxFloat32 - 0x4p104, 1}, values{math.MaxFloat32}, values{inf}},
		// Flushing, of operands and of results.
		{"log2", "", ieee, values{tiny}, values{-149}, values{-inf}},
		{"log2", "", flushing, values{tiny}, values{-149, -inf}, values{nan, inf}},
		{"half_log2", "", ieee, values{tiny}, values{-149, -inf}, values{nan}},
		{"exp2", "", ieee, values{-130}, values{0x1p-130}, values{0}},
		{"exp2", "", flushing, values{-130}, values{0x1p-130, 0, minusZero}, values{normal}},
		{"exp2", "", flushing, values{-125}, nil, values{0}},
		{"ceil", "", flushing, values{tiny}, values{1, 0, minusZero}, values{tiny}},
		{"ldexp", "", flushing, values{1 - eps/2, -126}, values{normal, 0}, values{normal - tiny}},
		{"ldexp", "", flushing, values{1, -126}, values{normal}, values{0}},
		{"nextafter", "", ieee, values{0, -1}, values{-tiny}, values{-normal, 0}},
		{"nextafter", "", flushing, values{0, -1}, values{-tiny, -normal, 0}, values{normal}},
		// Exact functions, where MPFR has no counterpart or there is a choice.
		{"fmax", "", ieee, values{0, minusZero}, values{0, minusZero}, values{tiny}},
		{"fmax", "", ieee, values{0, -1}, values{0}, values{minusZero}},
		{"maxmag", "", ieee, values{nan, -2}, values{-2}, values{nan}},
		{"minmag", "", ieee, values{-2, nan}, values{-2}, values{nan}},
		{"fract", "", ieee, values{-inf}, values{minusZero}, values{0, nan}},
		{"fract", "", ieee, values{nan}, values{nan}, values{1 - eps/2}},
		{"modf", "", ieee, values{-inf}, values{minusZero}, values{0, nan}},
		{"frexp", "exponent", ieee, values{inf}, values{0}, values{129}},
		{"logb", "", ieee, values{0}, values{-inf}, values{-149}},
		{"ilogb", "", ieee, values{0}, values{math.MinInt32, -math.MaxInt32}, values{math.MaxInt32}},
		{"ilogb", "", ieee, values{nan}, values{math.MinInt32, math.MaxInt32}, values{0}},
		{"ilogb", "", ieee, values{inf}, values{math.MaxInt32}, values{math.MinInt32}},
		{"ilogb", "zero", ieee, values{0}, values{0}, values{1}},
		{"ilogb", "nan", ieee, values{nan}, values{0}, values{-1}},
		{"lgamma_r", "sign", ieee, values{0}, values{0}, values{1}},
		{"remquo", "quotient", ieee, values{inf, 1}, values{0}, values{1}},
		{"nan", "", ieee, values{7}, values{nan, -nan}, values{inf, 0}},
	} {
		t.Run(c.name, func(t *testing.T) {
			l := at(c.config, c.name, c.variant, c.operands...)
			for i, x := range slices.Concat(c.right, c.wrong) {
				l.Expect(t, ulptest.Encode(l.Want.Type, x), i < len(c.right))
			}
		})
	}
}

// at evaluates the float version of a function.
func at(config backend.FPConfig, name, variant string, operands ...float64) ulptest.Lane {
	return evaluate(config, find(name, variant, typeinfo.Float), operands)
}

// find returns the declaration whose first operand has the size of a type.
func find(name, variant string, t typeinfo.Type) op.Op {
	return Ops()[slices.IndexFunc(Ops(), func(o op.Op) bool { return o.Name == name && o.Variant == variant && o.Ref.In[0].Size() == t.Size() })]
}

func evaluate(config backend.FPConfig, o op.Op, operands values) ulptest.Lane {
	var vectors []values
	for _, x := range operands {
		vectors = append(vectors, values{x})
	}
	return ulptest.At(ulptest.Env(config, false), o.Ref, vectors...)
}

func TestClasses(t *testing.T) {
	for _, c := range []struct {
		name    string
		config  backend.FPConfig
		operand float64
		want    class.Class
	}{
		{"half_sin", ulptest.IEEE, 65536, class.Defined},
		{"half_sin", ulptest.IEEE, 65537, class.Undefined},
		{"rsqrt", ulptest.IEEE, math.Copysign(0, -1), class.Customary},
		{"exp", ulptest.IEEE, 100, class.Defined},
		{"exp", ulptest.IEEE &^ backend.InfNaN, 100, class.Unspecified},
		{"atan", ulptest.IEEE &^ backend.InfNaN, math.Inf(1), class.Unspecified},
	} {
		if got := at(c.config, c.name, "", c.operand).Classes[0]; got != c.want {
			t.Errorf("%s(%g) has class %d, want %d", c.name, c.operand, got, c.want)
		}
	}
}

func TestNearRightAngles(t *testing.T) {
	sin, cos := mpfrtest.Func(t, "sin", 53), mpfrtest.Func(t, "cos", 53)
	for _, typ := range typeinfo.Floats {
		for _, x := range nearRightAngles(typ) {
			if nearer := min(sin(x).MantExp(nil), cos(x).MantExp(nil)); nearer > -typ.FractionBits() || typ.Float64(of(typ, x)) != x {
				t.Errorf("the %s %x is 2^%d from a right angle", typ, x, nearer)
			}
		}
	}
}
