package ulp

import (
	"fmt"
	"math"
	"math/big"
	"testing"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/mathref"
	"conform/mtrand"
	"conform/typeinfo"
)

// sample evaluates a reference on every boundary value and as many random ones.
func sample(ref op.Reference, config backend.FPConfig) *check.Block {
	env := &check.Env{Device: &backend.Facts{HalfFP: config, FloatFP: config, DoubleFP: config}}
	r, domain := mtrand.Stream(1, ref.Key), inputs.Of(ref.Out)
	edges, b := domain.Edges(), &check.Block{}
	for k := range ref.In {
		b.In = append(b.In, typeinfo.NewColumn(ref.Out, 2*len(edges)))
		for i := range edges {
			random, _ := domain.Draw(r)
			b.In[k].Set(2*i, edges[i/(1+20*k)])
			b.In[k].Set(2*i+1, random)
		}
	}
	op.Cases("", []op.Op{{Ref: ref}}, 0)[0].Make(env).Data.Evaluate(b)
	return b
}

// asFormula gives the targets of a bounded function through the other kind of meter.
func asFormula(b Bounded) Formula {
	return Formula{Key: b.Key, Width: 1, Target: b.target, Precise: func(v Operands, bits uint) *big.Float { return b.precise(v, bits) }}
}

// The meters take shortcuts. Whatever they say, the judge must say too.
func TestMetersAgreeWithTheJudge(t *testing.T) {
	const ieee = backend.Denormals | backend.InfNaN | backend.RoundToNearest
	for f, operands := range map[*mathref.Func]int{mathref.Exp2: 1, mathref.Atan: 1, mathref.Log2: 1, mathref.Rsqrt: 1, mathref.Divide: 2} {
		b := Bounded{Key: f.Name, Func: f, Bounds: Everywhere(2.5)}
		for _, typ := range typeinfo.Floats {
			in := []typeinfo.Type{typ, typ}[:operands]
			for _, config := range []backend.FPConfig{ieee, ieee &^ backend.Denormals} {
				t.Run(fmt.Sprint(f.Name, "/", typ, "/", config), func(t *testing.T) {
					agree(t, sample(b.Reference(in...), config))
					agree(t, sample(asFormula(b).Reference(typ, operands), config))
				})
			}
		}
	}
}

// plain is the judge inside either meter.
type plain interface{ plain() *judge }

func (j *judge) plain() *judge { return j }

func agree(t *testing.T, b *check.Block) {
	t.Helper()
	typ, quick, slow := b.Want.Type, b.Tolerance.(check.Meter), b.Tolerance.(plain).plain()
	got, worst := b.Want.Clone(), 0.0
	for lane := range got.Len() {
		want, kept := got.At(lane), got.At(lane)
		for _, change := range []int64{-4, -3, -2, -1, 1, 2, 3, 1 << (typ.FractionBits() - 1), 1 << typ.FractionBits(), -1 << (typ.Bits() - 1)} {
			bits := (want + uint64(change)) & typ.Mask()
			right := slow.Allows(lane, bits)
			if quick.Allows(lane, bits) != right {
				t.Fatalf("%x: the judge says %v of %s, and the meter does not", slow.operands(lane), right, typ.Format(bits))
			}
			if got.Set(lane, bits); right && (kept == want || lane%2 == 0) {
				kept = bits
			} else if !right && lane%7 == 0 && quick.Measure(got).Right {
				t.Fatalf("%x: measuring misses %s", slow.operands(lane), typ.Format(bits))
			}
		}
		got.Set(lane, kept)
		if units, _ := slow.measure(lane, kept); !math.IsInf(units, 0) {
			worst = max(worst, units)
		}
	}
	if m := quick.Measure(got); !m.Right || math.Abs(m.ULP-worst) > 0.01 || worst < 2 || m.Bound != 2.5 {
		t.Errorf("right results, the worst %g ULP off, measure %+v", worst, m)
	}
}
