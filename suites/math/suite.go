// Package math checks the built-in math functions against the specification's
// error bounds and edge cases.
package math

import (
	"cmp"
	"slices"
	"sync"

	"conform/harness/op"
	"conform/typeinfo"
)

// Suite is "math".
var Suite = op.Suite("math", Ops, 0)

// fullLanes is the number of random inputs in the full tier.
const fullLanes = 1 << 25

// The cost of compiling a call, averaged over the widths. A GPU's compiler
// inlines the function once for each lane.
const (
	instructionWeight = 2
	polynomialWeight  = 5
	// doubleFactor is how many times longer the polynomials for double are.
	doubleFactor = 3
	// routineWeight is for the functions with loops or long special cases.
	routineWeight = 40
)

// Ops returns the suite's declarations. They are shared: do not change them.
var Ops = sync.OnceValue(func() []op.Op {
	var ops []op.Op
	for _, t := range typeinfo.Floats {
		ops = slices.Concat(ops, boundedOps(t), exactOps(t))
	}
	ops = slices.Concat(ops, reducedOps(), relaxedOps())
	for i := range ops {
		ops[i].Weight, ops[i].FullLanes = cmp.Or(ops[i].Weight, instructionWeight), cmp.Or(ops[i].FullLanes, fullLanes)
	}
	return ops
})

// operandList returns the operands of ref as the arguments of a call.
func operandList(ref op.Reference) string { return "a, b, c"[:3*len(ref.In)-2] }

// call declares a call of the named built-in.
func call(name string, ref op.Reference) op.Op {
	return op.Op{Name: name, Expr: name + "(" + operandList(ref) + ")", Ref: ref}
}

// withScalar declares the overload of o whose second operand is a scalar.
func withScalar(o op.Op) op.Op {
	o.Scalars, o.Widths, o.Extra = "b", typeinfo.VectorWidths, nil
	return o
}

// twoResults declares a built-in that returns first and stores second through
// a pointer, which is to private or to global memory. What it stores is
// followed by suffix before it is compared.
func twoResults(name string, first op.Op, variant string, second op.Op, suffix string) []op.Op {
	callWith := func(pointer string) string { return name + "(" + operandList(first.Ref) + ", " + pointer + ")" }
	first.Name, first.Setup, first.Expr = name, second.Ref.Out.String()+"{n} v;", callWith("&v")
	second.Name, second.Variant, second.Weight = name, variant, first.Weight
	global := second
	second.Setup, second.Expr = "{R} v; "+callWith("&v")+";", "v"+suffix

	// A packed three-lane vector has no address of its own.
	global.Variant, global.Widths, global.Stores = variant+"-global", []int{1, 2, 4, 8, 16}, true
	global.Setup, global.Expr = "global {R} *p = (global {R} *)out + i;", callWith("p")
	if suffix != "" {
		global.Expr += "; *p = *p" + suffix
	}
	return []op.Op{first, second, global}
}
