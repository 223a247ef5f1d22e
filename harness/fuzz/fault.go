package fuzz

import (
	"slices"
	"strings"

	"conform/harness/check"
	"conform/harness/expr"
	"conform/results"
)

// faults holds the shapes of programs that are known to fail. A shape stands
// for its operations on its element types, at any width and on any values.
type faults []*expr.Node

// fit reports whether a tree has one of the shapes.
func (f faults) fit(n *expr.Node) bool {
	return slices.ContainsFunc(f, func(shape *expr.Node) bool { return fits(shape, n, &[check.MaxInputs]*expr.Node{}) })
}

// in reports whether any part of a tree does.
func (f faults) in(root *expr.Node) bool { return root.Contains(f.fit) }

// with returns the faults and some further shapes. Where two small shapes put
// different operations on the same subtree, that subtree is taken to be the
// cause, and is added too: it would fail under every other operation in turn.
func (f faults) with(shapes ...*expr.Node) faults {
	const small = 4
	f = slices.Clip(f)
	for _, shape := range shapes {
		for _, other := range f {
			if other.Name() == shape.Name() || max(other.Operations(), shape.Operations()) > small {
				continue
			}
			for _, arg := range shape.Args {
				same := func(n *expr.Node) bool { return faults{n}.fit(arg) && faults{arg}.fit(n) }
				if arg.Contains(computes) && slices.ContainsFunc(other.Args, same) && !f.in(arg) {
					f = append(f, arg)
				}
			}
		}
		f = append(f, shape)
	}
	return f
}

// computes reports whether a node is an operation other than a conversion.
func computes(n *expr.Node) bool { return n.Kind == expr.Call && familyName(n.Op) == n.Op.Name }

// fits matches a tree with a shape, in which an operand stands for the same
// subtree wherever it occurs, and a literal for whatever a compiler can fold.
func fits(shape, n *expr.Node, operands *[check.MaxInputs]*expr.Node) bool {
	switch {
	case shape.Type != n.Type:
		return false
	case shape.Kind == expr.Constant:
		return folds(n)
	case shape.Kind == expr.Input:
		earlier := operands[shape.Index]
		operands[shape.Index] = n
		return earlier == nil || earlier.String() == n.String()
	}
	return shape.Kind == n.Kind && shape.Name() == n.Name() && slices.EqualFunc(shape.Args, n.Args, func(s, arg *expr.Node) bool {
		// A switch may have more arms than there are operands, so which of them repeat is chance.
		plainArm := shape.Kind == expr.Switch && s != shape.Args[0] && len(s.Args) == 0
		return plainArm && s.Type == arg.Type || fits(s, arg, operands)
	})
}

// knowledge is the faults that a campaign knows of.
type knowledge struct {
	// listed is what the baseline condemns, and found what this search has.
	listed, found faults
	// replayed is the part of listed that earlier searches found.
	replayed faults
}

// shapesOf returns what a failing case of one operation says about programs:
// "integer_ops/rotate/int4/literal-b" condemns rotate on int by a constant.
func shapesOf(catalogue *expr.Catalogue, caseName string) (shapes faults) {
	name := results.ParseName(caseName)
	form := strings.Split(name.Form, "-")
	if form[0] != "buffer" && form[0] != "literal" {
		return nil
	}
	b := expr.Builder{Catalogue: catalogue, Width: 1}
	if name.Width() != "1" {
		b.Width = 2
	}
	oneLiteral := len(form) > 1 && len(form[1]) == 1
	for _, o := range b.Ops() {
		if o.Name != name.Operation || o.Ref.In[0].String() != name.Element() {
			continue
		}
		args := make([]*expr.Node, len(o.Ref.In))
		for k, t := range o.Ref.In {
			if args[k] = expr.NewInput(t, k); form[0] == "literal" && (!oneLiteral || form[1] == check.OperandName(k)) {
				args[k] = expr.NewConstant(t, 0)
			}
		}
		shapes = append(shapes, b.Call(o.Name, args...))
	}
	return shapes
}
