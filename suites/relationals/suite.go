// Package relationals checks the relational built-in functions: comparisons
// and classifications of floating values, any, all, select and bitselect.
package relationals

import (
	"slices"
	"strings"
	"sync"

	"conform/harness/op"
	"conform/typeinfo"
)

// Suite is "relationals".
var Suite = op.Suite("relationals", Ops, op.NoOpt|op.Literal)

// Ops returns the suite's declarations. They are shared: do not change them.
var Ops = sync.OnceValue(func() (ops []op.Op) {
	for _, t := range typeinfo.Floats {
		ops = append(ops, predicatesOn(t)...)
	}
	return slices.Concat(ops,
		reductions[int8](), reductions[int16](), reductions[int32](), reductions[int64](),
		selections[uint8](typeinfo.Char, typeinfo.UChar),
		selections[uint16](typeinfo.Short, typeinfo.UShort, typeinfo.Half),
		selections[uint32](typeinfo.Int, typeinfo.UInt, typeinfo.Float),
		selections[uint64](typeinfo.Long, typeinfo.ULong, typeinfo.Double),
	)
})

var scalar = []int{1}

// call declares a built-in function at the given widths.
func call(name string, ref op.Reference, widths []int) op.Op {
	operands := []string{"a", "b", "c"}[:len(ref.In)]
	return op.Op{Name: name, Expr: name + "(" + strings.Join(operands, ", ") + ")", Ref: ref, Widths: widths}
}
