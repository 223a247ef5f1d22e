package floatops

import (
	"math"
	"math/big"

	"conform/backend"
	"conform/class"
	"conform/harness/check"
	"conform/harness/op"
	"conform/harness/ulp"
	"conform/mathref"
	"conform/mathref/dd"
	"conform/mtrand"
	"conform/typeinfo"
)

type value = func(t typeinfo.Type, a, b, c float64) float64

func operator(key string, f value) ulp.Exact {
	return ulp.Exact{Key: key, Value: f, Rounds: true, Operator: true}
}

// A double holds the product of two narrower values exactly, and their quotient
// so nearly that rounding it again is safe.
var (
	add        = operator("add", func(t typeinfo.Type, a, b, _ float64) float64 { return mathref.Sum(t, a, b) })
	subtract   = operator("subtract", func(t typeinfo.Type, a, b, _ float64) float64 { return mathref.Sum(t, a, -b) })
	multiply   = operator("multiply", func(_ typeinfo.Type, a, b, _ float64) float64 { return a * b })
	divide     = operator("rounded divide", func(_ typeinfo.Type, a, b, _ float64) float64 { return a / b })
	reciprocal = operator("rounded reciprocal", func(_ typeinfo.Type, a, _, _ float64) float64 { return 1 / a })

	divisionBounds = ulp.Bounds{Float: 2.5, EmbeddedFloat: 3, Half: 1, EmbeddedHalf: 1}
)

// arithmetic declares the operators that give a floating result.
func arithmetic(t typeinfo.Type) []op.Op {
	quotient, inverse := divide.Reference(t, t, t), reciprocal.Reference(t, t)
	inverseOp := op.Op{Name: "reciprocal", Expr: t.Literal(t.One()) + " / a", Ref: inverse}
	var ops []op.Op
	if t == typeinfo.Float {
		for _, o := range []op.Op{{Name: "divide", Expr: "a / b", Ref: quotient, Extra: hardPairs(t)}, inverseOp} {
			o.Variant, o.Options, o.Needs = "rounded", "-cl-fp32-correctly-rounded-divide-sqrt", []string{backend.CorrectDivideSqrtFeature}
			ops = append(ops, o)
		}
	}
	if t != typeinfo.Double {
		quotient = ulp.Bounded{Key: "divide", Func: mathref.Divide, Bounds: divisionBounds}.Reference(t, t)
		inverseOp.Ref = ulp.Bounded{Key: "reciprocal", Func: mathref.Recip, Bounds: divisionBounds}.Reference(t)
	}
	for _, o := range []struct {
		name, symbol string
		ref          op.Reference
	}{
		{"add", "+", add.Reference(t, t, t)}, {"subtract", "-", subtract.Reference(t, t, t)},
		{"multiply", "*", multiply.Reference(t, t, t)}, {"divide", "/", quotient},
	} {
		plain := op.Op{Name: o.name, Expr: "a " + o.symbol + " b", Ref: o.ref, Extra: hardPairs(t)}
		assign := op.Op{Name: o.name + "_assign", Setup: "{A} v = a; v " + o.symbol + "= b;", Expr: "v", Ref: o.ref}
		ops = append(append(ops, withScalars(plain, "a", "b")...), withScalars(assign, "b")...)
	}
	plus := ulp.Exact{Key: "plus", Value: func(_ typeinfo.Type, a, _, _ float64) float64 { return a }}
	negate := ulp.Exact{Key: "negate", Value: func(_ typeinfo.Type, a, _, _ float64) float64 { return -a }}
	return append(ops, inverseOp,
		op.Op{Name: "plus", Expr: "+a", Ref: plus.Reference(t, t)},
		op.Op{Name: "negate", Expr: "-a", Ref: negate.Reference(t, t)})
}

// hardPairs gives operands of any size with few significant bits, which makes
// for ties and exact results, and with sums that cancel.
func hardPairs(t typeinfo.Type) func() []typeinfo.Column {
	return ulp.Related("pairs", []typeinfo.Type{t, t}, 1, func(r *mtrand.Rand, v *ulp.Operands) {
		e := r.IntN(2*t.Bias()+1) - t.Bias()
		other := [...]int{e, e - r.IntN(t.FractionBits()+3), -t.Bias() - e - r.IntN(t.FractionBits()), e + t.Bias()}[r.IntN(4)]
		v.A[0], v.B[0] = sparse(t, r, e), sparse(t, r, other)
	})
}

// sparse returns about ±2^e, with a random number of significant bits.
func sparse(t typeinfo.Type, r *mtrand.Rand, e int) float64 {
	scale := float64(int64(1) << r.IntN(t.FractionBits()+1))
	return mathref.Scale(math.Trunc(ulp.Draw(t, r, 0, 0)*scale)/scale, e)
}

// predicates declares the comparison and logical operators. Truth is 1 for
// scalars, and all ones in a lane of the operands' size for vectors.
func predicates(t typeinfo.Type) (ops []op.Op) {
	for _, p := range []struct {
		name, expr string
		holds      func(a, b float64) bool
	}{
		{"less", "a < b", func(a, b float64) bool { return a < b }},
		{"less_equal", "a <= b", func(a, b float64) bool { return a <= b }},
		{"greater", "a > b", func(a, b float64) bool { return a > b }},
		{"greater_equal", "a >= b", func(a, b float64) bool { return a >= b }},
		{"equal", "a == b", func(a, b float64) bool { return a == b }},
		{"not_equal", "a != b", func(a, b float64) bool { return a != b }},
		{"logical_and", "a && b", func(a, b float64) bool { return a != 0 && b != 0 }},
		{"logical_or", "a || b", func(a, b float64) bool { return a != 0 || b != 0 }},
		{"logical_not", "!a", func(a, _ float64) bool { return a == 0 }},
	} {
		in, overloads := []typeinfo.Type{t, t}, []string{"a", "b"}
		if p.name == "logical_not" {
			in, overloads = in[:1], nil
		}
		declare := func(key string, yes float64, out typeinfo.Type, widths []int) op.Op {
			truth := ulp.Exact{Key: key, Value: func(_ typeinfo.Type, a, b, _ float64) float64 {
				if p.holds(a, b) {
					return yes
				}
				return 0
			}}
			return op.Op{Name: p.name, Expr: p.expr, Ref: truth.Reference(out, in...), Widths: widths}
		}
		ops = append(ops, declare(p.name+" as a scalar", 1, typeinfo.Int, []int{1}))
		ops = append(ops, withScalars(declare(p.name, -1, t.Signed(), typeinfo.VectorWidths), overloads...)...)
	}
	return ops
}

// unfused returns the sums that follow a rounded product, which may be flushed.
func unfused(m ulp.Mode, a, b, c float64) []float64 {
	product := float64(a * b)
	sums := []float64{mathref.Sum(m.Type, m.Round(product), c)}
	if m.Flush && math.Abs(product) <= m.MinNormal() {
		sums = append(sums, 0+c, math.Copysign(0, -1)+c)
	}
	return sums
}

// widened also returns what a*b+c gives in a wider type, where the product is exact.
func widened(m ulp.Mode, a, b, c float64) []float64 {
	sums := unfused(m, a, b, c)
	if m.Type != typeinfo.Double {
		sums = append(sums, math.FMA(a, b, c))
	}
	if m.Type == typeinfo.Half {
		sums = append(sums, float64(float32(mathref.FMA(m.Type, a, b, c))))
	}
	return sums
}

// byMode returns the reference that choose gives for the device's mode.
func byMode(key string, t typeinfo.Type, choose func(ulp.Mode) op.Reference) op.Reference {
	return op.Reference{Key: key, In: []typeinfo.Type{t, t, t}, Out: t,
		Eval: func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
			return choose(ulp.ModeOf(env, t)).Eval(env, in, out, classes)
		}}
}

// multiplyAdds declares fma, mad, and a*b+c with and without contraction.
func multiplyAdds(t typeinfo.Type) []op.Op {
	rounded := func(e ulp.Exact) op.Reference {
		e.Rounds = true
		return e.Reference(t, t, t, t)
	}
	// The pragma is confined to a function, since other cases share the program.
	uncontracted := func(variant, body string, standing class.Class) op.Op {
		return op.Op{
			Name: "multiply_add", Variant: variant, Expr: "$f(a, b, c)",
			Decls: "{A} $f({A} a, {A} b, {A} c) {\n#pragma OPENCL FP_CONTRACT OFF\n" + body + " }",
			Ref: byMode(variant, t, func(m ulp.Mode) op.Reference {
				return rounded(ulp.Exact{
					Value:  func(t typeinfo.Type, a, b, c float64) float64 { return mathref.Sum(t, m.Round(a*b), c) },
					Others: unfused, Operator: true,
					Class: func(ulp.Mode, float64, float64, float64) class.Class { return standing },
				})
			}),
		}
	}
	ops := []op.Op{
		{Name: "fma", Expr: "fma(a, b, c)", Ref: rounded(ulp.Exact{Key: "fma", Value: mathref.FMA})},
		{Name: "mad", Expr: "mad(a, b, c)", Ref: byMode("mad", t, func(m ulp.Mode) op.Reference {
			if t == typeinfo.Float && !m.Embedded {
				return rounded(ulp.Exact{Value: mathref.FMA, Others: unfused})
			}
			return anyMad.Reference(t, 3)
		})},
		{Name: "multiply_add", Expr: "a * b + c", Ref: rounded(ulp.Exact{Key: "a*b+c", Value: mathref.FMA, Others: widened, Operator: true})},
		uncontracted("steps", "const {A} product = a * b; return product + c;", class.Defined),
	}
	if t != typeinfo.Half {
		// A wider intermediate would be legal here, but the CTS allows none.
		ops = append(ops, uncontracted("uncontracted", "return a * b + c;", class.Customary))
	}
	for i := range ops {
		ops[i].Extra = hardTriples(t)
	}
	return ops
}

// anyMad is mad where any result will do. Its error is measured against the
// larger term, since cancellation can make it any number of ULP.
var anyMad = ulp.Formula{
	Width: 1,
	Target: func(m ulp.Mode, v ulp.Operands) ulp.Target {
		g := ulp.Exactly(mathref.FMA(m.Type, v.A[0], v.B[0], v.C[0]))
		if size := max(math.Abs(v.A[0]*v.B[0]), math.Abs(v.C[0]), m.MinNormal()); finite(size) {
			g.Unit = mathref.Value{DD: dd.Of(1), Exp: math.Ilogb(size) - m.Type.FractionBits()}
		}
		g.Bound = ulp.Unbounded
		return g
	},
	Precise: func(v ulp.Operands, _ uint) *big.Float {
		return exact.Add(exact.Mul(num(v.A[0]), num(v.B[0])), num(v.C[0]))
	},
}

// hardTriples gives products that the addend cancels, and products half way
// between two values with an addend that breaks the tie from far below: those
// go wrong if anything is rounded twice.
func hardTriples(t typeinfo.Type) func() []typeinfo.Column {
	return ulp.Related("triples", []typeinfo.Type{t, t, t}, 1, func(r *mtrand.Rand, v *ulp.Operands) {
		precision, e := t.FractionBits()+1, r.IntN(2*t.Bias()+1)-t.Bias()
		if r.IntN(2) == 0 {
			v.A[0], v.B[0] = ulp.Draw(t, r, e/2, e/2), ulp.Draw(t, r, e-e/2, e-e/2)
			v.C[0] = -v.A[0] * v.B[0]
			return
		}
		// odd returns a value just above 1 whose last set bit is 2^-last.
		odd := func(last int) float64 { return 1 + mathref.Scale(float64(1+2*r.IntN(1<<(last-3))), -last) }
		v.A[0], v.B[0] = mathref.Scale(odd(precision/2), e/2), mathref.Scale(odd(precision-precision/2), e-e/2)
		below := max(e-precision-1-r.IntN(3*precision), 1-t.Bias()-t.FractionBits())
		v.C[0] = mathref.Scale(float64(1-2*r.IntN(2)), below)
	})
}
