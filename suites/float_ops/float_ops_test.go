package floatops

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/conversions"
	"conform/harness/check"
	"conform/harness/op"
	"conform/harness/ulp/ulptest"
	"conform/mathref/mpfrtest"
	"conform/typeinfo"
)

var (
	ieee = ulptest.Env(ulptest.IEEE, false)
	// embedded rounds toward zero.
	embedded = ulptest.Env(backend.Denormals|backend.InfNaN|backend.RoundToZero, true)
	flushing = ulptest.Env(ulptest.IEEE&^backend.Denormals, false)
)

var inMPFR = map[string]string{
	"add": "add", "subtract": "sub", "multiply": "mul", "divide": "divide", "reciprocal": "recip", "negate": "neg", "plus": "set",
	"fma": "fma", "min": "fmin", "max": "fmax", "degrees": "degrees", "radians": "radians",
}

// eachOp runs a test on the main declaration of each operation that has one of the names.
func eachOp(t *testing.T, names string, test func(t *testing.T, o op.Op, typ typeinfo.Type)) {
	t.Helper()
	for _, name := range strings.Fields(names) {
		found := false
		for _, o := range Ops() {
			if o.Name == name && o.Scalars == "" {
				found = true
				t.Run(fmt.Sprint(name, "/", o.Ref.In[0], o.Widths, o.Variant), func(t *testing.T) { test(t, o, o.Ref.In[0]) })
			}
		}
		if !found {
			t.Errorf("there is no %s", name)
		}
	}
}

func TestOperatorsAgainstMPFR(t *testing.T) {
	eachOp(t, "add subtract multiply divide reciprocal negate plus fma min max degrees radians", func(t *testing.T, o op.Op, typ typeinfo.Type) {
		t.Helper()
		oracle := mpfrtest.Func(t, inMPFR[o.Name], 2*ulptest.Bits)
		bound := map[string]float64{"degrees": 2, "radians": 2}[o.Name]
		if (o.Name == "divide" || o.Name == "reciprocal") && o.Variant == "" {
			bound = map[typeinfo.Type]float64{typeinfo.Half: 1, typeinfo.Float: 2.5}[typ]
		}
		ulptest.Plant(t, ieee, o, 300, func(l ulptest.Lane) bool {
			exact := oracle(l.Operands()...)
			if bound != 0 {
				return ulptest.Inexact(typ, exact) && l.Within(t, exact, ulptest.ULP(typ, exact), bound)
			}
			l.Exactly(t, ulptest.Round(typ, exact, conversions.RTE))
			return true
		})
	})
}

func TestRoundingTowardZero(t *testing.T) {
	eachOp(t, "add subtract multiply", func(t *testing.T, o op.Op, typ typeinfo.Type) {
		t.Helper()
		if oracle := mpfrtest.Func(t, inMPFR[o.Name], ulptest.Bits); typ != typeinfo.Double {
			ulptest.Plant(t, embedded, o, 300, func(l ulptest.Lane) bool {
				l.Exactly(t, ulptest.Round(typ, oracle(l.Operands()...), conversions.RTZ))
				return true
			})
		}
	})
}

func TestMultiplyAdd(t *testing.T) {
	fma, mul, add := mpfrtest.Func(t, "fma", 2*ulptest.Bits), mpfrtest.Func(t, "mul", 128), mpfrtest.Func(t, "add", ulptest.Bits)
	eachOp(t, "multiply_add mad", func(t *testing.T, o op.Op, typ typeinfo.Type) {
		t.Helper()
		round := func(x *big.Float) uint64 { return ulptest.Round(typ, x, conversions.RTE) }
		ulptest.Plant(t, ieee, o, 200, func(l ulptest.Lane) bool {
			x := l.Operands()
			fused, stepwise := round(fma(x...)), round(add(typ.Float64(round(mul(x[:2]...))), x[2]))
			l.Expect(t, stepwise, true)
			l.Expect(t, fused, o.Variant == "" || fused == stepwise)
			if !typ.IsNaN(fused) && !typ.IsNaN(stepwise) && max(fused, stepwise)&^typ.SignBit() < typ.Max() {
				l.Expect(t, max(fused, stepwise)+2, o.Name == "mad" && typ != typeinfo.Float)
			}
			return fused != stepwise
		})
	})
}

func TestPredicates(t *testing.T) {
	// Each string gives the result for (1, 2), (2, 1), (0, -0), (NaN, 1) and (0, 1).
	pairs := [][2]float64{{1, 2}, {2, 1}, {0, math.Copysign(0, -1)}, {math.NaN(), 1}, {0, 1}}
	for name, truths := range map[string]string{
		"less": "10001", "less_equal": "10101", "greater": "01000", "greater_equal": "01100", "equal": "00100",
		"not_equal": "11011", "logical_and": "11010", "logical_or": "11011", "logical_not": "00101",
	} {
		eachOp(t, name, func(t *testing.T, o op.Op, _ typeinfo.Type) {
			t.Helper()
			yes := o.Ref.Out.Mask()
			if o.Widths[0] == 1 {
				yes = 1
			}
			for i, p := range pairs {
				ulptest.At(ieee, o.Ref, p[:1], p[1:]).Exactly(t, yes*uint64(truths[i]-'0'))
			}
		})
	}
}

func TestSelections(t *testing.T) {
	eachOp(t, "clamp step sign", func(t *testing.T, o op.Op, typ typeinfo.Type) {
		t.Helper()
		ulptest.Plant(t, ieee, o, 200, func(l ulptest.Lane) bool {
			x := l.Operands()
			if slices.ContainsFunc(x, func(v float64) bool { return v == 0 || math.IsNaN(v) }) {
				return false
			}
			want := float64(cmp.Compare(x[0], 0))
			switch o.Name {
			case "clamp":
				want = slices.Sorted(slices.Values(x))[1]
			case "step":
				want = float64(min(cmp.Compare(x[1], x[0])+1, 1))
			}
			l.Exactly(t, ulptest.Encode(typ, want))
			return true
		})
	})
}

func sum(x, y *big.Float) *big.Float     { return ulptest.Num(0).Add(x, y) }
func minus(x, y *big.Float) *big.Float   { return ulptest.Num(0).Sub(x, y) }
func product(x, y *big.Float) *big.Float { return ulptest.Num(0).Mul(x, y) }

// vectorsOf returns a lane's operands and their largest magnitude, unless one is not finite.
func vectorsOf(l ulptest.Lane) (vectors [3][]*big.Float, size float64, ok bool) {
	for k, v := range l.Vectors {
		for _, x := range v {
			if !finite(x) {
				return vectors, 0, false
			}
			vectors[k], size = append(vectors[k], ulptest.Num(x)), max(size, math.Abs(x))
		}
	}
	return vectors, size, true
}

func TestBlends(t *testing.T) {
	eachOp(t, "mix smoothstep", func(t *testing.T, o op.Op, typ typeinfo.Type) {
		t.Helper()
		ulptest.Plant(t, ieee, o, 60, func(l ulptest.Lane) bool {
			v, _, ok := vectorsOf(l)
			if typ == typeinfo.Half || !ok {
				l.Expect(t, typ.Max(), typ == typeinfo.Half)
				return true
			}
			a, b, c := v[0][0], v[1][0], v[2][0]
			exact, tolerance := sum(a, product(minus(b, a), c)), 1e-3
			if o.Name == "smoothstep" {
				s := ulptest.Num(0).Quo(minus(c, a), minus(b, a))
				s = slices.MinFunc([]*big.Float{slices.MaxFunc([]*big.Float{s, ulptest.Num(0)}, (*big.Float).Cmp), ulptest.Num(1)}, (*big.Float).Cmp)
				exact, tolerance = product(product(s, s), minus(ulptest.Num(3), sum(s, s))), 1e-5
			}
			epsilon := math.Ldexp(1, -typ.FractionBits())
			return l.Within(t, exact, ulptest.Num(epsilon), tolerance/epsilon)
		})
	})
}

func TestDotAndCross(t *testing.T) {
	eachOp(t, "dot cross", func(t *testing.T, o op.Op, typ typeinfo.Type) {
		t.Helper()
		ulptest.Plant(t, ieee, o, 40, func(l ulptest.Lane) bool {
			v, size, ok := vectorsOf(l)
			if o.Name == "cross" && l.Index == 3 {
				l.Exactly(t, 0)
				return true
			}
			unit := product(product(ulptest.Num(size), ulptest.Num(size)), ulptest.Num(0x1p-23))
			if typ == typeinfo.Half {
				unit = product(unit, ulptest.Num(0x1p13))
			}
			if !ok || unit.Cmp(ulptest.Num(typ.Float64(2))) < 0 {
				return false
			}
			if a, b := v[0], v[1]; o.Name == "cross" {
				i, j := []int{1, 2, 0}[l.Index], []int{2, 0, 1}[l.Index]
				return l.Within(t, minus(product(a[i], b[j]), product(a[j], b[i])), unit, 3)
			}
			exact := ulptest.Num(0)
			for i := range v[0] {
				exact = sum(exact, product(v[0][i], v[1][i]))
			}
			return l.Within(t, exact, unit, float64(2*len(v[0])-1))
		})
	})
}

func TestLengths(t *testing.T) {
	// The bound is base + slope*n, for half, float and double.
	for name, bounds := range map[string][3][2]float64{
		"length": {{0.25, 0.5}, {2.75, 0.5}, {5.5, 1}}, "distance": {{0, 2}, {2.5, 2}, {5.5, 2}}, "normalize": {{1, 1}, {2, 1}, {4.5, 1}},
		"fast_length": {1: {8191.5, 1}}, "fast_distance": {1: {8191.5, 2}}, "fast_normalize": {1: {8192, 1}},
	} {
		eachOp(t, name, func(t *testing.T, o op.Op, typ typeinfo.Type) {
			t.Helper()
			bound := bounds[typ-typeinfo.Half][0] + bounds[typ-typeinfo.Half][1]*float64(o.Widths[0])
			ulptest.Plant(t, ieee, o, 24, func(l ulptest.Lane) bool {
				v, size, ok := vectorsOf(l)
				if !ok || size == 0 || name[0] == 'f' && math.Abs(typ.Float64(l.Want.At(l.Index))) < 0x1p-124 {
					return false
				}
				squares := new(big.Float).SetPrec(2 * ulptest.Bits)
				for i, d := range v[0] {
					if v[1] != nil {
						d = minus(d, v[1][i])
					}
					squares.Add(squares, new(big.Float).SetPrec(2*ulptest.Bits).Mul(d, d))
				}
				exact := squares.Sqrt(squares)
				if strings.HasSuffix(name, "normalize") {
					exact.Quo(v[0][l.Index], exact)
				}
				unit := ulptest.ULP(typ, exact)
				if exact.MinPrec() == 1 {
					unit = ulptest.ULP(typ, product(exact, ulptest.Num(0.75)))
				}
				// Beyond the oracle's precision it cannot tell which side of a bound a value is.
				return (exact.MinPrec() <= 53 && o.Widths[0] == 1 || distinct(typ, exact)) && l.Within(t, exact, unit, bound)
			})
		})
	}
}

// distinct reports whether x differs from every value of a type within its first thousand bits.
func distinct(typ typeinfo.Type, x *big.Float) bool {
	return ulptest.Inexact(typ, new(big.Float).SetPrec(1000).Set(x))
}

func TestEdgeCases(t *testing.T) {
	type values = []float64
	const tiny, normal = 0x1p-149, 0x1p-126
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	for _, c := range []struct {
		name         string
		env          *check.Env
		operands     []values
		right, wrong values
	}{
		{"add", ieee, []values{{minusZero}, {minusZero}}, values{minusZero}, values{0}},
		{"add", embedded, []values{{minusZero}, {minusZero}}, values{minusZero, 0}, values{tiny}},
		{"add", ieee, []values{{normal}, {tiny}}, values{normal + tiny}, values{normal}},
		{"add", flushing, []values{{normal}, {tiny}}, values{normal + tiny, normal}, values{0}},
		{"multiply", flushing, []values{{inf}, {tiny}}, values{inf, nan}, values{-inf, 0}},
		{"multiply", flushing, []values{{normal}, {0.5}}, values{normal / 2, 0, minusZero}, values{normal}},
		{"divide", ieee, []values{{1}, {minusZero}}, values{-inf}, values{inf}},
		{"divide", ieee, []values{{3}, {1}}, values{3 + 0x2p-22}, values{3 + 0x3p-22}},
		{"divide", embedded, []values{{3}, {1}}, values{3 + 0x3p-22}, values{3 + 0x4p-22}},
		{"less", ieee, []values{{0}, {tiny}}, values{1}, values{0}},
		{"less", flushing, []values{{0}, {tiny}}, values{1, 0}, values{-1}},
		{"clamp", ieee, []values{{5}, {1}, {2}}, values{2}, values{1, 5}},
		{"clamp", ieee, []values{{-5}, {1}, {2}}, values{1}, values{2, -5}},
		{"clamp", ieee, []values{{nan}, {1}, {2}}, values{1}, values{2, nan}},
		{"step", ieee, []values{{1}, {1}}, values{1}, values{0}},
		{"step", ieee, []values{{2}, {1}}, values{0}, values{1, minusZero}},
		{"sign", ieee, []values{{minusZero}}, values{minusZero}, values{0, -1}},
		{"sign", ieee, []values{{-tiny}}, values{-1}, values{minusZero}},
		{"sign", ieee, []values{{nan}}, values{0}, values{nan, 1}},
		{"dot", ieee, []values{{1, nan}, {1, 1}}, values{nan}, values{1}},
		{"length", ieee, []values{{0x3p125, 0x4p125}}, values{0x5p125}, values{inf}},
		{"length", ieee, []values{{0x3p-140, 0x4p-140}}, values{0x5p-140}, values{0}},
		{"length", embedded, []values{{3, 4}}, values{5, 6}, nil},
		{"distance", ieee, []values{{1, nan}, {2, 2}}, values{nan}, values{inf}},
		{"normalize", ieee, []values{{minusZero, 0}}, values{minusZero}, values{0, nan}},
		{"normalize", ieee, []values{{-inf, 5}}, values{-1}, values{nan}},
		{"normalize", ieee, []values{{1, nan}}, values{nan}, values{1}},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := Ops()[slices.IndexFunc(Ops(), func(o op.Op) bool {
				return o.Name == c.name && o.Variant == "" && o.Ref.In[0] == typeinfo.Float && (o.Widths == nil || o.Widths[0] == len(c.operands[0]))
			})]
			l := ulptest.At(c.env, o.Ref, c.operands...)
			for i, x := range slices.Concat(c.right, c.wrong) {
				l.Expect(t, ulptest.Encode(o.Ref.Out, x), i < len(c.right))
			}
		})
	}
}
