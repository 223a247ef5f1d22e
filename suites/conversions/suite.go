// Package conversions checks every way that OpenCL C turns one type into
// another: convert_ functions, casts, assignment, reinterpretation, and loads
// and stores of half.
package conversions

import (
	"slices"
	"sync"

	"conform/class"
	host "conform/conversions"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/typeinfo"
)

// Suite is "conversions".
var Suite = op.Suite("conversions", Ops, op.NoOpt|op.Literal)

// Ops returns the suite's declarations. They are shared: do not change them.
var Ops = sync.OnceValue(func() (ops []op.Op) {
	for _, from := range typeinfo.All {
		for _, to := range typeinfo.All {
			ops = append(ops, slices.Concat(explicit(from, to), casts(from, to), reinterpretations(from, to))...)
		}
		ops = append(ops, booleans(from)...)
	}
	return append(ops, halfStorage()...)
})

var scalar = []int{1}

// declare returns an operation whose result and inputs are those of a conversion.
func declare(name, expr string, c host.Conversion) op.Op {
	return op.Op{
		Name: name, Expr: expr, Ref: reference(c, inRegisters), Domains: []*inputs.Domain{domain(c)},
		FullLanes: fullLanes(c.From), SendUnspecified: c.From.IsFloat() && !c.To.IsFloat() && !c.Saturate,
	}
}

// fullLanes is the CTS's amount. Narrower types are enumerated in every tier.
func fullLanes(from typeinfo.Type) int {
	if from.Bits() < 32 {
		return 1
	}
	return 1 << 25
}

// explicit declares the convert_ functions from one type to another.
func explicit(from, to typeinfo.Type) (ops []op.Op) {
	for _, sat := range []string{"", "_sat"} {
		for _, mode := range host.Modes {
			c, stem, suffix := host.Conversion{From: from, To: to, Mode: mode, Saturate: sat != ""}, "convert_"+to.String(), sat+mode.Suffix()
			ops = append(ops, declare(stem+suffix, stem+"{n}"+suffix+"(a)", c))
		}
		if to.IsFloat() {
			break
		}
	}
	return ops
}

// casts declares the cast and the assignment of a scalar, to a scalar and to each vector.
func casts(from, to typeinfo.Type) []op.Op {
	cast := declare("cast_"+to.String(), "({R})a", host.Conversion{From: from, To: to})
	if cast.SendUnspecified {
		cast.Ref, cast.SendUnspecified = strict(cast.Ref), false
	}
	cast.Widths = scalar
	implicit := cast
	implicit.Name, implicit.Setup, implicit.Expr = "implicit_"+to.String(), "{R} v = a;", "v"
	return []op.Op{cast, implicit, replicated(cast), replicated(implicit)}
}

// replicated returns o with a vector result, each lane of which gets the scalar operand.
func replicated(o op.Op) op.Op {
	o.Scalars, o.Variant, o.Widths, o.FullLanes = "a", "vector", typeinfo.VectorWidths, 0
	return o
}

// booleans declares the conversions between a type and bool.
func booleans(t typeinfo.Type) []op.Op {
	// A floating zero of either sign is false.
	significant := t.Mask()
	if t.IsFloat() {
		significant &^= t.SignBit()
	}
	truth := func(key string, out typeinfo.Type, yes uint64) op.Reference {
		return flushing(op.Columns(key, out, []typeinfo.Type{t}, func(in []typeinfo.Column, out typeinfo.Column, _ []class.Class) {
			for i := range out.Len() {
				out.Set(i, yes*min(1, in[0].At(i)&significant))
			}
		}))
	}
	isTrue, one := truth("is true", typeinfo.Int, 1), truth("one if true", t, t.One())
	ops := []op.Op{
		{Name: "cast_bool", Expr: "(bool)a", Ref: isTrue, Widths: scalar},
		{Name: "implicit_bool", Setup: "bool v = a;", Expr: "v", Ref: isTrue, Widths: scalar},
		{Name: "cast_from_bool", Setup: "bool v = a;", Expr: "({R})v", Ref: one, Widths: scalar},
		{Name: "implicit_from_bool", Setup: "bool v = a; {R} w = v;", Expr: "w", Ref: one, Widths: scalar},
	}
	if !t.IsFloat() {
		spread := replicated(ops[2])
		spread.Ref = truth("all ones if true", t, t.Mask())
		ops = append(ops, spread)
	}
	return ops
}

// reinterpretations declares as_ where the specification fixes its result:
// with the same lane count, and from four lanes to three.
func reinterpretations(from, to typeinfo.Type) []op.Op {
	if from.Size() != to.Size() {
		return nil
	}
	name, same := "as_"+to.String(), op.Argument([]typeinfo.Type{from}, 0)
	same.Out = to
	return []op.Op{
		{Name: name, Expr: name + "{n}(a)", Ref: same},
		{Name: name, Variant: "from4", Expr: name + "3((" + from.Vector(4) + ")(a, a.x))", Ref: same, Widths: []int{3}},
	}
}

// halfStorage declares the loads and stores of half, which need no cl_khr_fp16.
func halfStorage() (ops []op.Op) {
	// add declares the packed function and, for vectors, the aligned one.
	add := func(verb, suffix, arguments string, c host.Conversion) {
		for _, aligned := range []string{"", "a"} {
			stem := verb + aligned + "_half"
			o := declare(stem+suffix, stem+"{n}"+suffix+arguments, c)
			o.Ref, o.Loads, o.Stores = reference(c, inMemory), verb == "vload", verb == "vstore"
			if aligned != "" {
				o.Widths, o.Padded = typeinfo.VectorWidths, true
			}
			ops = append(ops, o)
		}
	}
	add("vload", "", "(i, in0)", host.Conversion{From: typeinfo.Half, To: typeinfo.Float})
	for _, from := range []typeinfo.Type{typeinfo.Float, typeinfo.Double} {
		for _, mode := range host.Modes {
			add("vstore", mode.Suffix(), "(a, i, out)", host.Conversion{From: from, To: typeinfo.Half, Mode: mode})
		}
	}
	return ops
}
