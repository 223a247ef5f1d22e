// Package floatops checks the floating-point operators, fma and mad, and the
// common and geometric functions.
package floatops

import (
	"slices"
	"sync"

	"conform/harness/op"
	"conform/typeinfo"
)

// Suite is "float_ops".
var Suite = op.Suite("float_ops", Ops, op.NoOpt)

// Ops returns the suite's declarations. They are shared: do not change them.
var Ops = sync.OnceValue(func() (ops []op.Op) {
	for _, t := range typeinfo.Floats {
		ops = slices.Concat(ops, arithmetic(t), predicates(t), multiplyAdds(t), commonFunctions(t), geometricFunctions(t))
	}
	return ops
})

// withScalars returns o, and its overloads in which the named operands are scalars.
func withScalars(o op.Op, overloads ...string) []op.Op {
	ops := []op.Op{o}
	for _, o.Scalars = range overloads {
		o.Widths, o.Extra = typeinfo.VectorWidths, nil
		ops = append(ops, o)
	}
	return ops
}
