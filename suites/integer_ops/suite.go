// Package integerops checks every integer operator and built-in function.
package integerops

import (
	"slices"
	"sync"

	"conform/harness/op"
)

// Suite is "integer_ops".
var Suite = op.Suite("integer_ops", Ops, op.NoOpt|op.Literal)

// Ops returns the suite's declarations. They are shared: do not change them.
var Ops = sync.OnceValue(func() []op.Op {
	return slices.Concat(
		binaryOperators(),
		opsOf[int8, uint8](), opsOf[uint8, uint8](), opsOf[int16, uint16](), opsOf[uint16, uint16](),
		opsOf[int32, uint32](), opsOf[uint32, uint32](), opsOf[int64, uint64](), opsOf[uint64, uint64](),
		upsamples(), products24[int32](), products24[uint32](), dotProducts(),
	)
})

// opsOf declares what exists alike for every type T, whose unsigned twin is U.
func opsOf[T, U integer]() []op.Op {
	return slices.Concat(unaryOperators[T](), steps[T](), conditionals[T](), builtins[T, U](), bitFields[T, U]())
}
