package integerops

import (
	"math/bits"

	"conform/class"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/typeinfo"
)

// bitFields declares the extended bit operations.
func bitFields[T, U integer]() []op.Op {
	const feature = "cl_khr_extended_bit_ops"
	t, n := typeOf[T](), uint32(width[T]())
	outside := func(offset, count uint32) class.Class {
		return classIf(uint64(offset)+uint64(count) > uint64(n), class.Undefined)
	}
	// top returns a field in the top bits of a word.
	top := func(a T, offset, count uint32) uint64 { return raw(a) >> offset << (64 - count) }

	insert := op.Columns("bitfield_insert", t, []typeinfo.Type{t, t, typeinfo.UInt, typeinfo.UInt},
		func(in []typeinfo.Column, out typeinfo.Column, classes []class.Class) {
			base, field := typeinfo.Lanes[T](in[0]), typeinfo.Lanes[T](in[1])
			offset, count := typeinfo.Lanes[uint32](in[2]), typeinfo.Lanes[uint32](in[3])
			r := typeinfo.Lanes[T](out)
			for i := range r {
				mask := (T(1)<<count[i] - 1) << offset[i]
				r[i], classes[i] = base[i]&^mask|field[i]<<offset[i]&mask, outside(offset[i], count[i])
			}
		})
	extractUnsigned := op.Ternary("bitfield_extract_unsigned", func(a T, offset, count uint32) (U, class.Class) {
		return U(top(a, offset, count) >> (64 - count)), outside(offset, count)
	})
	extractSigned := op.Ternary("bitfield_extract_signed", func(a T, offset, count uint32) (T, class.Class) {
		return T(int64(top(a, offset, count)) >> (64 - count)), outside(offset, count)
	})
	extractSigned.Out = t.Signed()

	ops := []op.Op{call(op.Unary("bit_reverse", func(a T) (T, class.Class) {
		return T(bits.Reverse64(raw(a)) >> (64 - n)), class.Defined
	}), feature)}
	for _, ref := range []op.Reference{insert, extractSigned, extractUnsigned} {
		o, at := call(ref, feature), len(ref.In)-2
		position := inputs.Below(typeinfo.UInt, int(n)+1)
		o.Scalars, o.Domains = "abcd"[at:at+2], append(make([]*inputs.Domain, at), position, position)
		o.Mend = func(v *inputs.Tuple) {
			v[at] %= uint64(n) + 1
			v[at+1] %= uint64(n) + 1 - v[at]
		}
		o.Extra = func() []typeinfo.Column { return everyField(ref.In, int(n)) }
		ops = append(ops, o)
	}
	return ops
}

// everyField gives each offset and count a period of boundary values.
func everyField(in []typeinfo.Type, n int) []typeinfo.Column {
	lanes, edges := make([][]uint64, len(in)), inputs.Of(in[0]).Edges()
	at := len(in) - 2
	for offset := range n + 1 {
		for count := range n + 1 - offset {
			for i := range inputs.Period {
				for k := range at {
					lanes[k] = append(lanes[k], edges[(i*(k+1)+2*k)%len(edges)])
				}
				lanes[at], lanes[at+1] = append(lanes[at], uint64(offset)), append(lanes[at+1], uint64(count))
			}
		}
	}
	return typeinfo.ColumnsOf(in, lanes)
}
