package fuzz

import (
	"slices"
	"strconv"
	"strings"

	"conform/class"
	"conform/harness/check"
	"conform/harness/expr"
	"conform/harness/inputs"
	"conform/harness/op"
	"conform/mtrand"
	"conform/typeinfo"
)

// The size of a generated tree in operations, not counting the conversions and guards between them.
const (
	fewestOperations = 2
	mostOperations   = 10
)

// sampleLanes is how much of the table a growing tree is tried on.
const sampleLanes = 2 * inputs.Period

// Generator makes random programs that a device can run. They depend
// only on the seed and the device's features.
type Generator struct {
	env       *check.Env
	catalogue *expr.Catalogue
	types     []typeinfo.Type
	// families holds the operations on scalars and on vectors, by the type that they suit.
	families [2]map[typeinfo.Type][]family
}

// family is the overloads of one operation, or of all the conversions of one sort.
type family []*op.Op

// NewGenerator returns a generator for the seed and device of env.
func NewGenerator(catalogue *expr.Catalogue, env *check.Env) *Generator {
	g := &Generator{env: env, catalogue: catalogue}
	has := func(needs []string) bool { return (&check.Case{Needs: needs}).Missing(env.Device) == "" }
	// Most code is 32-bit, so those types count twice.
	g.types = slices.DeleteFunc(append(slices.Clone(typeinfo.Integers), typeinfo.Int, typeinfo.UInt), func(t typeinfo.Type) bool { return !has(check.NeedsOf(t)) })
	for vector := range g.families {
		g.families[vector] = groupFamilies(expr.Builder{Catalogue: catalogue, Width: 1 + vector}.Ops(), has)
	}
	return g
}

// groupFamilies files each operation under its result type and, but for a
// conversion, under its first operand's, so that narrow scalars get operators too.
func groupFamilies(ops []*op.Op, has func([]string) bool) map[typeinfo.Type][]family {
	families := map[typeinfo.Type][]family{}
	for _, o := range ops {
		if !has(o.Needs) || !has(check.NeedsOf(o.Ref.In...)) || !has(check.NeedsOf(o.Ref.Out)) {
			continue
		}
		name, types := familyName(o), []typeinfo.Type{o.Ref.Out}
		if first := o.Ref.In[0]; first != o.Ref.Out && name == o.Name {
			types = append(types, first)
		}
		for _, t := range types {
			at := slices.IndexFunc(families[t], func(f family) bool { return familyName(f[0]) == name })
			if at < 0 {
				at, families[t] = len(families[t]), append(families[t], nil)
			}
			families[t][at] = append(families[t][at], o)
		}
	}
	return families
}

func familyName(o *op.Op) string {
	sort, _, _ := strings.Cut(o.Name, "_")
	switch {
	case sort == "convert" && (o.Ref.Out.IsFloat() || o.Ref.In[0].IsFloat()):
		return "floating conversion"
	case sort == "convert" && strings.Contains(o.Name, "_sat"):
		return "saturating conversion"
	case sort == "convert" || sort == "cast" || sort == "as":
		return "conversion"
	case sort == "dot":
		return "dot product"
	}
	return o.Name
}

func pick[T any](r *mtrand.Rand, list []T) T { return list[r.IntN(len(list))] }

// Stream returns a source of programs. Those with different numbers are
// independent, and may be used at the same time.
func (g *Generator) Stream(number int) func() Program {
	r := mtrand.Stream(g.env.Seed, "fuzz program "+strconv.Itoa(number))
	return func() Program { return g.draw(r) }
}

// draw returns a program that is defined for much of the table, and whose result varies over it.
func (g *Generator) draw(r *mtrand.Rand) Program {
	for {
		t := tree{Generator: g, r: r, Builder: expr.Builder{Catalogue: g.catalogue, Width: 1}}
		if r.IntN(2) == 0 {
			t.Width = pick(r, typeinfo.VectorWidths)
		}
		main := pick(r, g.types)
		sample := expr.Scope{Env: g.env, Width: t.Width}
		for k := range 2 + r.IntN(check.MaxInputs-1) {
			operand := main
			if k > 1 && r.IntN(3) == 0 {
				operand = pick(r, g.types)
			}
			t.inputs = append(t.inputs, expr.NewInput(operand, k))
			sample.Inputs = append(sample.Inputs, table(g.env.Seed, k, operand).Slice(0, sampleLanes))
		}
		root := t.grow(main, fewestOperations+r.IntN(mostOperations-fewestOperations+1), place{Scope: sample})
		if root == nil {
			continue
		}
		if v := sample.Eval(root); mostlyDefined(v) && varies(v) {
			return Program{Root: root, Width: t.Width, Table: true}
		}
	}
}

func mostlyDefined(v expr.Value) bool {
	return 2*class.Count(v.Classes, class.Defined) >= len(v.Classes)
}

func varies(v expr.Value) bool {
	// Lanes a period apart have the same position in a vector of any width.
	return !slices.Equal(v.Slice(0, inputs.Period).Bytes, v.Slice(inputs.Period, sampleLanes).Bytes)
}

// tree grows one program.
type tree struct {
	*Generator
	expr.Builder
	r      *mtrand.Rand
	inputs []*expr.Node
}

// place is where in a tree a node is to stand: the locals that it may use, with a sample of their values.
type place struct {
	expr.Scope
	locals []*expr.Node
	inLoop bool
}

// with returns the place inside a further local, and that local.
func (at place) with(value typeinfo.Column) (place, *expr.Node) {
	local := expr.NewLocal(value.Type, len(at.locals))
	at.Scope, at.locals = at.Bind(local.Index, value), append(slices.Clip(at.locals), local)
	return at, local
}

// grow returns a tree of the given type with about size operations, or nil if it found none.
func (t tree) grow(want typeinfo.Type, size int, at place) *expr.Node {
	if size <= 0 && !want.IsFloat() {
		return t.leaf(want, at)
	}
	for range 4 {
		var n *expr.Node
		switch choice := t.r.IntN(40); {
		case want.IsFloat() || size < 2 || choice > 7:
			n = t.call(want, size, at)
		case choice < 3:
			n = t.let(want, size, at)
		case choice < 5:
			n = t.branch(expr.If, 2, want, size, at)
		case choice == 5:
			n = t.branch(expr.Switch, 3+t.r.IntN(3), want, size, at)
		case choice == 6 && !at.inLoop:
			n = t.loop(want, size, at)
		case choice == 7 && t.Width > 1:
			n = expr.Compose(expr.Turn, 1+t.r.IntN(t.Width-1), t.grow(want, size-1, at))
		}
		if n != nil {
			return n
		}
	}
	return nil
}

func (t tree) leaf(want typeinfo.Type, at place) *expr.Node {
	if t.r.IntN(4) == 0 {
		return t.constant(want)
	}
	from := t.inputs
	if len(at.locals) > 0 && t.r.IntN(3) != 0 {
		from = at.locals
	}
	n := pick(t.r, from)
	if n.Type != want {
		// A second try makes a conversion less likely.
		n = pick(t.r, from)
	}
	return t.Wrap(n, want)
}

func (t tree) constant(want typeinfo.Type) *expr.Node {
	lanes := make([]uint64, 1)
	if t.r.IntN(4) == 0 {
		lanes = make([]uint64, t.Width)
	}
	for j := range lanes {
		lanes[j] = draw(want, t.r)
	}
	return expr.NewConstant(want, lanes...)
}

// share splits a size at random into parts.
func (t tree) share(size, parts int) []int {
	sizes := make([]int, parts)
	for range size {
		sizes[t.r.IntN(parts)]++
	}
	return sizes
}

func (t tree) call(want typeinfo.Type, size int, at place) *expr.Node {
	overloads := pick(t.r, t.families[min(1, t.Width-1)][want])
	o := pick(t.r, overloads)
	// Most overloads of a scalar operator mix types, but most calls should not.
	mixes := func(u typeinfo.Type) bool { return u != want }
	plain := slices.IndexFunc(overloads, func(o *op.Op) bool { return !slices.ContainsFunc(o.Ref.In, mixes) })
	if plain >= 0 && familyName(o) == o.Name && t.r.IntN(4) != 0 {
		o = overloads[plain]
	}
	if o.Ref.In[0].IsFloat() && size < 1 {
		return nil
	}
	args := make([]*expr.Node, len(o.Ref.In))
	for k, part := range t.share(size-1, len(args)) {
		if args[k] = t.grow(o.Ref.In[k], part, at); args[k] == nil {
			return nil
		}
	}
	for _, guard := range guards {
		if n := t.Call(o.Name, guard(t.Builder, slices.Clone(args))...); n != nil && mostlyDefined(at.Eval(n)) {
			return t.Wrap(n, want)
		}
	}
	return nil
}

// guards are ways to bring operands into the range for which an operation is
// defined, mildest first. The inputs that still fall outside are never sent.
var guards = []func(expr.Builder, []*expr.Node) []*expr.Node{
	func(_ expr.Builder, args []*expr.Node) []*expr.Node { return args },
	// A divisor is made odd.
	func(b expr.Builder, args []*expr.Node) []*expr.Node {
		args[len(args)-1] = withConstant(b, "or", args[len(args)-1], 1)
		return args
	},
	// An upper bound is raised to the lower one.
	func(b expr.Builder, args []*expr.Node) []*expr.Node {
		if len(args) == 3 {
			args[2] = b.Call("max", args[1], args[2])
		}
		return args
	},
	// Terms lose a bit, and factors half of theirs.
	shrinking(func(int) int { return 1 }),
	shrinking(func(bits int) int { return bits/2 + 1 }),
	// The last two operands become a position and a length within a byte.
	func(b expr.Builder, args []*expr.Node) []*expr.Node {
		for k := max(0, len(args)-2); k < len(args); k++ {
			args[k] = withConstant(b, "and", args[k], 3)
		}
		return args
	},
}

func shrinking(by func(bits int) int) func(expr.Builder, []*expr.Node) []*expr.Node {
	return func(b expr.Builder, args []*expr.Node) []*expr.Node {
		return mapped(args, func(x *expr.Node) *expr.Node { return withConstant(b, "shift_right", x, uint64(by(x.Type.Bits()))) })
	}
}

// withConstant applies an operator to x and a constant, and keeps the type of x.
func withConstant(b expr.Builder, operator string, x *expr.Node, constant uint64) *expr.Node {
	if x == nil {
		return nil
	}
	return b.Wrap(b.Call(operator, x, expr.NewConstant(x.Type, constant)), x.Type)
}

func (t tree) let(want typeinfo.Type, size int, at place) *expr.Node {
	sizes := t.share(size-2, 2)
	value := t.grow(want, sizes[0]+1, at)
	if value == nil {
		return nil
	}
	inner, local := at.with(at.Eval(value).Column)
	return expr.Compose(expr.Let, local.Index, value, t.grow(want, sizes[1]+1, inner))
}

var comparisons = []string{"less", "less_equal", "greater", "greater_equal", "equal", "not_equal"}

func (t tree) branch(kind expr.Kind, arms int, want typeinfo.Type, size int, at place) *expr.Node {
	args := mapped(t.share(size-1, arms+1), func(part int) *expr.Node { return t.grow(want, part, at) })
	if kind == expr.If {
		args[0] = t.Call(pick(t.r, comparisons), args[0], t.leaf(want, at))
	} else {
		args[0] = withConstant(t.Builder, "and", args[0], pick(t.r, []uint64{3, 7}))
	}
	return expr.Compose(kind, 0, args...)
}

// loop runs a fixed number of turns, or up to seven as an operand says.
func (t tree) loop(want typeinfo.Type, size int, at place) *expr.Node {
	start, bound := t.leaf(want, at), expr.NewConstant(want, uint64(2+t.r.IntN(8)))
	if t.r.IntN(2) == 0 {
		bound = withConstant(t.Builder, "and", t.leaf(want, at), 7)
	}
	at.inLoop = true
	inner, value := at.with(at.Eval(start).Column)
	inner, turns := inner.with(at.Eval(expr.NewConstant(want, 1)).Column)
	n := expr.Compose(expr.Loop, value.Index, start, t.Call("less", turns, bound), t.grow(want, size-1, inner), value)
	if n == nil || !mostlyDefined(at.Eval(n)) {
		return nil
	}
	return n
}
