package integerops

import (
	"slices"

	"conform/class"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/mtrand"
	"conform/typeinfo"
)

const dotFeature = "__opencl_c_integer_dot_product_input_4x8bit"

func dotProducts() []op.Op {
	return slices.Concat(dots[uint8, uint8, uint32]("uu_uint"), dots[int8, int8, int32]("ss_int"),
		dots[uint8, int8, int32]("us_int"), dots[int8, uint8, int32]("su_int"))
}

// dots declares the dot products of four bytes of type A and four of type B.
func dots[A, B, R integer](packedSuffix string) (ops []op.Op) {
	a, b, r := typeinfo.Of[A](), typeinfo.Of[B](), typeinfo.Of[R]()
	// eval reads its operands as bytes, so it serves vectors and packed words alike.
	eval := func(in []typeinfo.Column, out typeinfo.Column, _ []class.Class) {
		x, y, results := typeinfo.Lanes[A](in[0]), typeinfo.Lanes[B](in[1]), typeinfo.Lanes[R](out)
		for i := range results {
			var total int64
			if len(in) == 3 {
				total = int64(typeinfo.Lanes[R](in[2])[i])
			}
			first := i * in[0].Type.Size() &^ 3
			for j := first; j < first+4; j++ {
				total += int64(x[j]) * int64(y[j])
			}
			results[i] = R(min(max(total, int64(r.Lowest)), int64(r.Highest)))
		}
	}
	for _, name := range []string{"dot", "dot_acc_sat"} {
		var accumulator []typeinfo.Type
		if name != "dot" {
			accumulator = append(accumulator, r.Type)
		}
		in := append([]typeinfo.Type{a.Type, b.Type}, accumulator...)
		vector := call(op.Columns(name, r.Type, in, eval), dotFeature)
		vector.AcrossLanes, vector.Widths, vector.Scalars = true, []int{4}, "c"[:len(accumulator)]
		vector.Variant, vector.Extra = b.Vector(4), func() []typeinfo.Column { return extremeDots(in) }

		words := append([]typeinfo.Type{typeinfo.UInt, typeinfo.UInt}, accumulator...)
		packed := call(op.Columns(name+"_4x8packed_"+packedSuffix, r.Type, words, eval), dotFeature+"_packed")
		packed.Widths, packed.Domains = scalar, []*inputs.Domain{packedBytes, packedBytes}
		ops = append(ops, vector, packed)
	}
	return ops
}

// packedBytes has as edges the boundary bytes, four alike and then one alone.
var packedBytes = &inputs.Domain{
	Key: "packed bytes", Type: typeinfo.UInt,
	Edges: inputs.Edges(typeinfo.UInt, func() (edges []uint64) {
		for _, spread := range []uint64{0x01010101, 1, 1 << 24, 1 << 8, 1 << 16} {
			for _, v := range inputs.Of(typeinfo.Char).Edges()[:9] {
				edges = append(edges, v*spread)
			}
		}
		return edges
	}),
	Draw: func(r *mtrand.Rand) (uint64, uint64) { return r.Uint64(), typeinfo.UInt.Mask() },
}

// extremeDots fills whole vectors with each boundary value, for the largest sums.
func extremeDots(in []typeinfo.Type) []typeinfo.Column {
	const edges = 9
	lanes := make([][]uint64, len(in))
	for i := range edges * edges * edges {
		for k, t := range in {
			v := inputs.Of(t).Edges()[i/[...]int{1, edges, edges * edges}[k]%edges]
			lanes[k] = append(lanes[k], slices.Repeat([]uint64{v}, inputs.Period)...)
		}
	}
	return typeinfo.ColumnsOf(in, lanes)
}
