package expr_test

import (
	"slices"
	"testing"

	"conform/backend/mock"
	"conform/class"
	"conform/harness/check"
	"conform/harness/expr"
	"conform/suites/expressions"
	"conform/typeinfo"
)

func TestTreesGiveTheirCodeAndTheirValues(t *testing.T) {
	const undefined = 0xdead
	device := mock.Device()
	for _, c := range []struct {
		tree     string
		width    int
		code     string
		in, want []uint64
	}{
		{"multiply.add.a-uint.0x1-uint.clz.a-uint", 1, "(a + 1U) * clz(a)", []uint64{0, 3}, []uint64{32, 120}},
		{"negate.negate.a-int", 1, "-(-a)", []uint64{5, 0x80000000}, []uint64{5, undefined}},
		{"add.a-uchar.0xff-uchar", 1, "a + ((uchar)255)", []uint64{2}, []uint64{257}},
		{"add.a-uchar.0xff_0x1-uchar", 2, "a + ((uchar2)(((uchar)255), ((uchar)1)))", []uint64{2, 2}, []uint64{1, 3}},
		{"cast_long.xor.a-uint.a-uint", 2, "(long2)((a ^ a).s0)", []uint64{1, 2}, []uint64{0, 0}},
		{"turn-1.a-uint", 3, "a.s120", []uint64{1, 2, 3}, []uint64{2, 3, 1}},
		// A local is computed even if it is not used.
		{"let.remainder.0x7-uint.a-uint.a-uint", 1, "uint v1 = 7U % a; a", []uint64{2, 0}, []uint64{2, undefined}},
		// The side that is not taken is not.
		{
			"if.a-uint.remainder.0x7-uint.a-uint.0x9-uint", 1,
			"uint v1; if (a) { v1 = 7U % a; } else { v1 = 9U; } v1", []uint64{4, 0}, []uint64{3, 9},
		},
		{
			"if.a-uint.a-uint.0x9-uint", 2,
			"uint2 v1; if (a.s0) { v1 = a; } else { v1 = (uint2)(9U); } v1", []uint64{1, 0, 0, 1}, []uint64{1, 0, 9, 9},
		},
		{
			"switch-3.a-int.0x5-int.0x6-int.0x7-int", 1,
			"int v1; switch (a) { case 0: { v1 = 5; break; } case 1: { v1 = 6; break; } default: { v1 = 7; } } v1",
			[]uint64{0, 1, 2, 0xffffffff}, []uint64{5, 6, 7, 7},
		},
		{
			"loop.0x0-uint.less.v1.a-uint.add.v0.v1.v0", 1,
			"uint v1 = 0U; uint v2 = 0; for (;; v2++) { if (!(v2 < a)) break; v1 = v1 + v2; } v1",
			[]uint64{0, 5, expr.MaxTurns, expr.MaxTurns + 1}, []uint64{0, 10, 2016, undefined},
		},
	} {
		n, err := expr.Builder{Catalogue: expressions.Catalogue(), Width: c.width}.Parse(c.tree)
		if err != nil || n.String() != c.tree {
			t.Errorf("%s parses as %v, with the error %v", c.tree, n, err)
			continue
		}
		o := n.Declare("", c.width)
		if code := o.Setup + o.Expr; code != c.code {
			t.Errorf("%s is written\n%s\nwant\n%s", c.tree, code, c.code)
		}
		v := expr.Scope{Env: &check.Env{Device: &device}, Width: c.width, Inputs: []typeinfo.Column{typeinfo.ColumnOf(o.Ref.In[0], c.in)}}.Eval(n)
		got := make([]uint64, v.Len())
		for i := range got {
			if got[i] = v.At(i); v.Classes[i] == class.Undefined {
				got[i] = undefined
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s of %v = %v, want %v", c.tree, c.in, got, c.want)
		}
	}
}
