package integerops_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"conform/class"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/harness/op"
	integerops "conform/suites/integer_ops"
	"conform/typeinfo"
)

func valueAt(c typeinfo.Column, lane int) value {
	return kindOf(c.Type).of(new(big.Int).SetUint64(c.At(lane)))
}

// boundaries are the values around zero, each power of two that is a type's limit, and the shift counts.
func boundaries(t typeinfo.Type) (values []uint64) {
	for _, k := range []int{0, 3, 4, 5, 6, 7, 8, 15, 16, 23, 24, 31, 32, 63} {
		if p := uint64(1) << k; k < t.Bits() {
			values = append(values, p-1, p, p+1, -p&t.Mask(), (-p-1)&t.Mask())
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

// trials returns the operands to try: every combination if there are at most
// 2^16, else those of boundaries, as far as they go; then random ones.
func trials(in []typeinfo.Type) []typeinfo.Column {
	lists, bits := make([][]uint64, len(in)), 0
	for _, t := range in {
		bits += t.Bits()
	}
	size := 1
	for k, t := range in {
		if lists[k] = boundaries(t); bits <= 16 {
			lists[k] = make([]uint64, 1<<t.Bits())
			for v := range lists[k] {
				lists[k][v] = uint64(v)
			}
		}
		size *= len(lists[k])
	}
	const most, random = 1 << 16, 2048
	lanes, r := make([][]uint64, len(in)), rand.New(rand.NewPCG(1, uint64(bits)))
	for i := range (min(size, most) + 3) &^ 3 {
		if size > most {
			i = r.IntN(size)
		}
		for k, list := range lists {
			lanes[k], i = append(lanes[k], list[i%len(list)]), i/len(list)
		}
	}
	for range random {
		for k, t := range in {
			// Any length, so that small values and counts are common.
			v := r.Uint64() & t.Mask() >> (r.IntN(2) * r.IntN(t.Bits()))
			lanes[k] = append(lanes[k], v^-r.Uint64N(2)*r.Uint64N(2))
		}
	}
	return typeinfo.ColumnsOf(in, lanes)
}

// forms returns the ways in which the operands of an operation are vectors.
func forms(o *op.Op) (all []form) {
	for _, vectors := range []bool{false, true} {
		if o.Widths == nil || slices.ContainsFunc(o.Widths, func(width int) bool { return width > 1 == vectors }) {
			f := form{}
			for k := range o.Ref.In {
				f.vector[k] = vectors && !strings.Contains(o.Scalars, check.OperandName(k))
			}
			all = append(all, f)
		}
	}
	return all
}

// compare holds an operation's reference to its statement on some operands.
func compare(t *testing.T, o *op.Op, f form, in []typeinfo.Column) {
	t.Helper()
	state := statementOf(o)
	if state == nil && (!o.AcrossLanes || o.Expr != "dot(a, b)" && o.Expr != "dot_acc_sat(a, b, c)") {
		t.Fatalf("there is no statement of %q", o.Setup+o.Expr)
	}
	out, classes := typeinfo.NewColumn(o.Ref.Out, in[0].Len()), make([]class.Class, in[0].Len())
	if o.Ref.Eval(nil, in, out, classes) != nil {
		t.Error("an integer result has a tolerance")
	}
	operands := make([]value, len(in))
	for lane := range classes {
		for k := range in {
			operands[k] = valueAt(in[k], lane)
		}
		var want value
		if o.AcrossLanes {
			var x, y []value
			for i := lane &^ 3; i <= lane|3; i++ {
				x, y = append(x, valueAt(in[0], i)), append(y, valueAt(in[1], i))
			}
			want = dot(x, y, operands[2:])
		} else {
			want = state(f, operands)
		}
		got := valueAt(out, lane)
		if got.kind != want.kind || classes[lane] != want.class || want.class.Compared() && got.Cmp(want.Int) != 0 {
			t.Fatalf("%s %s on %v %v, vectors %v: got %v %v of class %d, want %v %v of class %d",
				o.Setup, o.Expr, o.Ref.In, operands, f.vector, got.kind, got.Int, classes[lane], want.kind, want.Int, want.class)
		}
	}
}

func TestReferencesAgreeWithTheirStatements(t *testing.T) {
	byName := map[string][]*op.Op{}
	for i := range integerops.Ops() {
		o := &integerops.Ops()[i]
		byName[o.Name] = append(byName[o.Name], o)
	}
	for name, ops := range byName {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			whole := map[string]bool{}
			for _, o := range ops {
				in := trials(o.Ref.In)
				for _, f := range forms(o) {
					// Overloads with the same reference have had the whole of it compared.
					if id := o.Ref.ID(); whole[id] {
						compare(t, o, f, last(in, 2048))
					} else {
						whole[id] = true
						compare(t, o, f, in)
					}
				}
				if o.Extra != nil {
					compare(t, o, forms(o)[0], thinned(o.Extra()))
				}
			}
		})
	}
}

func last(in []typeinfo.Column, lanes int) (cut []typeinfo.Column) {
	for _, c := range in {
		cut = append(cut, c.Slice(c.Len()-lanes, c.Len()))
	}
	return cut
}

// thinned keeps four lanes of each period, at a place that moves.
func thinned(in []typeinfo.Column) (thin []typeinfo.Column) {
	var lanes []int
	for p := range in[0].Len() / inputs.Period {
		first := p*inputs.Period + 4*p%inputs.Period
		lanes = append(lanes, first, first+1, first+2, first+3)
	}
	for _, c := range in {
		thin = append(thin, c.Pick(lanes))
	}
	return thin
}

func find(t *testing.T, name string, first typeinfo.Type) op.Reference {
	t.Helper()
	i := slices.IndexFunc(integerops.Ops(), func(o op.Op) bool {
		return o.Name == name && o.Ref.In[0] == first && o.Variant == "" && (o.Widths == nil || o.Widths[0] == 1)
	})
	if i < 0 {
		t.Fatalf("there is no %s on %s", name, first)
	}
	return integerops.Ops()[i].Ref
}

// These are results that real drivers, or other test suites, have got wrong.
func TestKnownValues(t *testing.T) {
	const longMin, minusOne = 1 << 63, math.MaxUint64
	for _, c := range []struct {
		name     string
		first    typeinfo.Type
		operands []uint64
		want     uint64
		class    class.Class
	}{
		{"mad_sat", typeinfo.Long, []uint64{longMin, minusOne - 1, longMin}, math.MaxInt64, class.Defined},
		{"mad_sat", typeinfo.Long, []uint64{1, minusOne, 0}, minusOne, class.Defined},
		{"abs", typeinfo.Int, []uint64{1 << 31}, 2147483648, class.Defined},
		{"mul_hi", typeinfo.ULong, []uint64{0xff, 0xff00000000000001}, 254, class.Defined},
		{"rotate", typeinfo.UInt, []uint64{1, 16}, 0x10000, class.Defined},
		{"multiply", typeinfo.ULong, []uint64{0xffffff, 0xffffff}, 0xffff<<32 | 0xfe000001, class.Defined},
		{"shift_left", typeinfo.UChar, []uint64{1, 9}, 512, class.Defined},
		{"complement", typeinfo.UChar, []uint64{0}, math.MaxUint32, class.Defined},
		{"divide", typeinfo.Char, []uint64{0x80, 0xff}, 128, class.Defined},
		{"pre_increment", typeinfo.Char, []uint64{127}, 0x80, class.Customary},
		{"multiply", typeinfo.UShort, []uint64{46341, 46341}, 0, class.Undefined},
		{"dot_acc_sat_4x8packed_ss_int", typeinfo.UInt, []uint64{0x80, 0x7f, 1 << 31}, 1 << 31, class.Defined},
	} {
		got, standing := find(t, c.name, c.first).At(nil, c.operands...)
		if standing != c.class || standing.Compared() && got != c.want {
			t.Errorf("%s%#x on %s: got %#x of class %d, want %#x of class %d", c.name, c.operands, c.first, got, standing, c.want, c.class)
		}
	}
}

func TestEveryOperationHasEveryTypeAndWidth(t *testing.T) {
	const operations = `add subtract multiply divide remainder and or xor shift_left shift_right
		add_assign subtract_assign multiply_assign divide_assign remainder_assign and_assign or_assign xor_assign
		shift_left_assign shift_right_assign less less_equal greater greater_equal equal not_equal
		logical_and logical_or logical_not plus negate complement conditional
		pre_increment post_increment pre_decrement post_decrement
		abs abs_diff add_sat sub_sat hadd rhadd clamp min max clz ctz popcount rotate mul_hi mad_hi mad_sat bit_reverse`
	types := map[string][]typeinfo.Type{"mul24": typeinfo.Integers[4:6], "mad24": typeinfo.Integers[4:6], "upsample": typeinfo.Integers[:6]}
	for name := range strings.FieldsSeq(operations) {
		types[name] = typeinfo.Integers
	}
	quick := map[string]bool{}
	for _, c := range integerops.Suite.Cases() {
		quick[c.Name] = c.Tier == check.Quick
	}
	for operation, list := range types {
		for _, element := range list {
			for _, width := range []string{"", "2", "3", "4", "8", "16"} {
				if name := fmt.Sprintf("integer_ops/%s/%s%s/buffer", operation, element, width); !quick[name] {
					t.Errorf("the quick tier lacks %s", name)
				}
			}
		}
	}
}
