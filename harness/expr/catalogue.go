package expr

import (
	"slices"
	"strings"

	"conform/harness/check"
	"conform/harness/op"
	"conform/typeinfo"
)

// Catalogue is the operations that trees may call.
type Catalogue struct {
	overloads map[overload]*op.Op
	arity     map[string]int
	// ops holds those on scalars and those on vectors, in the order declared.
	ops [2][]*op.Op
}

type overload struct {
	name   string
	vector bool
	count  int
	in     [check.MaxInputs]typeinfo.Type
}

func overloadOf(name string, vector bool, in []typeinfo.Type) overload {
	o := overload{name: name, vector: vector, count: len(in)}
	copy(o.in[:], in)
	return o
}

// NewCatalogue takes, of the given operations, each overload that is a plain
// expression with exactly one right answer. Floating values only come from
// converting integers, so they are never NaN or subnormal.
func NewCatalogue(lists ...[]op.Op) *Catalogue {
	c := &Catalogue{overloads: map[overload]*op.Op{}, arity: map[string]int{}}
	for _, ops := range lists {
		for i := range ops {
			o := &ops[i]
			if !composes(o) {
				continue
			}
			for vector, widths := range [2][]int{{1}, typeinfo.VectorWidths} {
				key := overloadOf(o.Name, vector == 1, o.Ref.In)
				lacks := func(width int) bool { return o.Widths != nil && !slices.Contains(o.Widths, width) }
				if c.overloads[key] == nil && !slices.ContainsFunc(widths, lacks) {
					c.overloads[key], c.ops[vector] = o, append(c.ops[vector], o)
					c.arity[o.Name] = len(o.Ref.In)
				}
			}
		}
	}
	return c
}

func composes(o *op.Op) bool {
	floats := o.Ref.Out.IsFloat() || slices.ContainsFunc(o.Ref.In, typeinfo.Type.IsFloat)
	// The type of a cast to bool is not the int that its result is stored as.
	return o.Setup == "" && o.Decls == "" && o.Options == "" && !o.AcrossLanes && !o.Loads && !o.Stores &&
		o.Name != "cast_bool" && (!floats || strings.HasPrefix(o.Name, "convert_"))
}

// Builder makes well-typed trees of one width. Its methods return nil where
// there is no such tree, or where an argument is nil.
type Builder struct {
	*Catalogue
	Width int
}

// Ops returns the operations that exist at the builder's width.
func (b Builder) Ops() []*op.Op { return b.ops[min(1, b.Width-1)] }

// Call returns the overload of an operation that takes exactly these arguments.
func (b Builder) Call(name string, args ...*Node) *Node {
	if slices.Contains(args, nil) {
		return nil
	}
	in := make([]typeinfo.Type, len(args))
	for k, arg := range args {
		in[k] = arg.Type
	}
	o := b.overloads[overloadOf(name, b.Width > 1, in)]
	if o == nil {
		return nil
	}
	return &Node{Kind: Call, Type: o.Ref.Out, Op: o, Args: args}
}

// Wrap converts an integer to t modulo its size, in a way that is defined for every value.
func (b Builder) Wrap(x *Node, t typeinfo.Type) *Node {
	switch {
	case x == nil || x.Type == t:
		return x
	case x.Type.Size() == t.Size():
		return b.Call("as_"+t.String(), x)
	case t.IsSigned() && t.Size() < x.Type.Size():
		return b.Wrap(b.Wrap(x, t.Unsigned()), t)
	case b.Width == 1:
		return b.Call("cast_"+t.String(), x)
	}
	return b.Call("convert_"+t.String(), x)
}

// With returns a node like n that has other arguments.
func (b Builder) With(n *Node, args ...*Node) *Node {
	switch {
	case len(n.Args) == 0:
		return n
	case n.Kind == Call:
		return b.Call(n.Op.Name, args...)
	case n.Kind == Turn && n.Index%b.Width == 0:
		return args[0]
	case n.Kind == Turn:
		return Compose(Turn, n.Index%b.Width, args...)
	}
	return Compose(n.Kind, n.Index, args...)
}

// Rewrite returns n with each node replaced, from the root down, by what
// change gives for it. Where change gives the node itself, its arguments are rewritten.
func (b Builder) Rewrite(n *Node, change func(*Node) *Node) *Node {
	if changed := change(n); changed != n {
		return changed
	}
	args := make([]*Node, len(n.Args))
	for k, arg := range n.Args {
		args[k] = b.Rewrite(arg, change)
	}
	return b.With(n, args...)
}
