package fuzz

import (
	"maps"
	"math/bits"
	"slices"
	"strings"

	"conform/harness/check"
	"conform/harness/expr"
	"conform/harness/inputs"
	"conform/typeinfo"
)

// plainest orders the types by how gladly a reduced program has them. A fault
// that every type has thus always reduces to the same one.
var plainest = []typeinfo.Type{
	typeinfo.UInt, typeinfo.Int, typeinfo.ULong, typeinfo.Long,
	typeinfo.UChar, typeinfo.Char, typeinfo.UShort, typeinfo.Short,
}

// cost orders programs, simplest first, under slices.Compare. The figures
// before the values say what the source text is like.
func (p Program) cost() []int {
	var constants, leaves, rank, values int
	weigh := func(t typeinfo.Type, lanes []uint64) {
		for _, v := range lanes {
			// A value is as simple as it has few runs of equal bits, and then as it is short.
			values += 64*bits.OnesCount64((v^v>>1)&(t.Mask()>>1)) + bits.Len64(v) + 1
		}
	}
	for n := range p.Root.All() {
		if n.Kind == expr.Constant {
			constants++
			weigh(n.Type, n.Lanes)
		}
		if len(n.Args) == 0 {
			leaves, rank = leaves+1, rank+slices.Index(plainest, n.Type)
		}
	}
	types := p.Root.Inputs()
	for k, lanes := range p.Pinned {
		weigh(types[k], lanes)
	}
	return []int{p.Root.Operations(), leaves, p.Width, constants, rank, -len(types), values}
}

// simplifier proposes simpler programs that keep the values which made one fail.
type simplifier struct {
	Program
	expr.Builder
	// lane is the position of the wrong result in the pinned vector.
	lane int
	// values holds the lanes of each node for the pinned vector, also of new inputs.
	values map[*expr.Node]typeinfo.Column
}

func newSimplifier(catalogue *expr.Catalogue, env *check.Env, p Program, lane int) simplifier {
	s := simplifier{p, expr.Builder{Catalogue: catalogue, Width: p.Width}, lane, map[*expr.Node]typeinfo.Column{}}
	scope := expr.Scope{Env: env, Width: p.Width, Seen: s.values}
	for k, t := range p.Root.Inputs() {
		scope.Inputs = append(scope.Inputs, typeinfo.ColumnOf(t, slices.Repeat(p.Pinned[k], p.Width)[:p.Width]))
	}
	scope.Eval(p.Root)
	return s
}

func lanesOf(c typeinfo.Column) []uint64 {
	lanes := make([]uint64, c.Len())
	for j := range lanes {
		lanes[j] = c.At(j)
	}
	return lanes
}

// input returns an operand that has the value of n, or n itself if that is floating.
func (s simplifier) input(n *expr.Node) *expr.Node {
	if n.Type.IsFloat() || n.Kind == expr.Input {
		return n
	}
	return s.newInput(n)
}

func (s simplifier) newInput(n *expr.Node) *expr.Node {
	// Its number is provisional, and need only differ from all the others.
	in := expr.NewInput(n.Type, check.MaxInputs+len(s.values))
	s.values[in] = s.values[n]
	return in
}

// constant returns a literal that has the value of n, or n itself if that is floating.
func (s simplifier) constant(n *expr.Node) *expr.Node {
	if n.Type.IsFloat() {
		return n
	}
	return expr.NewConstant(n.Type, lanesOf(s.values[n])...)
}

// leaf stands in for n: a literal if the compiler can fold n, and else an operand.
func (s simplifier) leaf(n *expr.Node) *expr.Node {
	if folds(n) {
		return s.constant(n)
	}
	return s.input(n)
}

func folds(n *expr.Node) bool {
	return !n.Contains(func(m *expr.Node) bool { return m.Kind == expr.Input || m.Kind == expr.Local })
}

func (s simplifier) replace(root, old, by *expr.Node) *expr.Node {
	return s.Rewrite(root, func(n *expr.Node) *expr.Node {
		if n == old {
			return by
		}
		return n
	})
}

// structures returns programs with fewer nodes, fewer lanes or plainer types.
func (s simplifier) structures() (programs []Program) {
	add := func(root *expr.Node) { programs = append(programs, s.close(root, s.Builder)...) }
	for n := range s.Root.All() {
		add(n)
		for _, by := range s.replacements(n) {
			add(s.replace(s.Root, n, by))
		}
		if n.Kind != expr.Call {
			continue
		}
		// Most faults need one operation or two, so each is tried alone and with each operand's.
		add(s.With(n, mapped(n.Args, s.constant)...))
		add(s.With(n, mapped(n.Args, s.leaf)...))
		for k, arg := range n.Args {
			if args := mapped(n.Args, s.leaf); arg.Kind == expr.Call {
				args[k] = s.With(arg, mapped(arg.Args, s.leaf)...)
				add(s.With(n, args...))
			}
		}
	}
	for _, width := range typeinfo.Widths {
		if width < s.Program.Width {
			programs = append(programs, s.close(s.Root, expr.Builder{Catalogue: s.Catalogue, Width: width})...)
		}
	}
	for _, t := range plainest {
		add(s.retyped(t))
	}
	// Operands that need not be the same one are told apart, so that the finding covers more.
	add(s.Rewrite(s.Root, func(n *expr.Node) *expr.Node {
		if n.Kind == expr.Input {
			return s.newInput(n)
		}
		return n
	}))
	return programs
}

// replacements returns what may stand where n does.
func (s simplifier) replacements(n *expr.Node) []*expr.Node {
	list := []*expr.Node{s.input(n)}
	if n.Kind == expr.Let || n.Kind == expr.Loop {
		// The body alone, or one turn, with the first value in place of the local.
		list = append(list, s.Rewrite(n.Args[len(n.Args)/2], func(m *expr.Node) *expr.Node {
			if m.Kind == expr.Local && m.Index == n.Index {
				return n.Args[0]
			}
			return m
		}))
	}
	if len(n.Args) > 0 {
		list = append(list, s.constant(n))
	}
	for _, arg := range n.Args {
		// A conversion may be all that keeps two operations apart.
		list = append(list, arg, s.Wrap(arg, n.Type))
	}
	return list
}

// retyped returns the tree with every operand and literal of type t.
func (s simplifier) retyped(t typeinfo.Type) *expr.Node {
	return s.Rewrite(s.Root, func(n *expr.Node) *expr.Node {
		if len(n.Args) > 0 {
			return n
		}
		m := *n
		m.Type, m.Lanes = t, mapped(n.Lanes, func(v uint64) uint64 { return n.Type.Extend(v) & t.Mask() })
		s.values[&m] = typeinfo.ColumnOf(t, mapped(lanesOf(s.values[n]), n.Type.Extend))
		return &m
	})
}

// close makes a program of a tree at the builder's width, or none. Locals that
// have lost their declaration become operands, and the operands are numbered afresh.
func (s simplifier) close(root *expr.Node, b expr.Builder) []Program {
	if root == nil {
		return nil
	}
	c := closer{simplifier: s, to: b, operands: map[leafID]*expr.Node{}}
	if root = c.node(root, nil); root == nil || root.Type.IsFloat() && root.Kind != expr.Call {
		return nil
	}
	if c.pinned == nil {
		c.pinned = [][]uint64{{0}}
	}
	return []Program{{Root: root, Width: b.Width, Pinned: c.pinned, Table: true}}
}

type leafID struct {
	kind  expr.Kind
	index int
}

type closer struct {
	simplifier
	to       expr.Builder
	operands map[leafID]*expr.Node
	pinned   [][]uint64
}

// narrowed returns a literal with as many of the lanes as the new width holds, the wrong one among them.
func (c *closer) narrowed(t typeinfo.Type, lanes []uint64) *expr.Node {
	first := min(c.lane-c.lane%c.to.Width, c.Program.Width-c.to.Width)
	return expr.NewConstant(t, slices.Repeat(lanes, c.Program.Width)[first:first+c.to.Width]...)
}

// node rebuilds n, given the types of the locals that are declared around it.
func (c *closer) node(n *expr.Node, declared map[int]typeinfo.Type) *expr.Node {
	if t, ok := declared[n.Index]; ok && n.Kind == expr.Local {
		return expr.NewLocal(t, n.Index)
	}
	switch n.Kind {
	case expr.Constant:
		return c.narrowed(n.Type, n.Lanes)
	case expr.Input, expr.Local:
		return c.operand(n)
	}
	args := make([]*expr.Node, len(n.Args))
	for k, arg := range n.Args {
		inner := map[int]typeinfo.Type{}
		maps.Copy(inner, declared)
		for i := range n.Binds(k) {
			inner[n.Index+i] = args[0].Type
		}
		// Scalars are promoted where vectors are not, so a new width may change an operand's type.
		if args[k] = c.to.Wrap(c.node(arg, inner), arg.Type); args[k] == nil {
			return nil
		}
	}
	if plain, ok := strings.CutPrefix(n.Name(), "convert_"); ok && c.to.Width == 1 && c.Program.Width > 1 {
		if cast := c.to.Call("cast_"+plain, args...); cast != nil {
			return cast
		}
	}
	return c.to.With(n, args...)
}

// operand returns the input that stands for a leaf, or a literal once there is no room for more.
func (c *closer) operand(n *expr.Node) *expr.Node {
	id := leafID{n.Kind, n.Index}
	if in := c.operands[id]; in != nil {
		return c.to.Wrap(in, n.Type)
	}
	in := c.narrowed(n.Type, lanesOf(c.values[n]))
	if len(c.pinned) < check.MaxInputs {
		in, c.pinned = expr.NewInput(n.Type, len(c.pinned)), append(c.pinned, in.Lanes)
	}
	c.operands[id] = in
	return in
}

// plainerValues returns the program with one operand or literal made simpler, in each of many ways.
func (s simplifier) plainerValues() (programs []Program) {
	for k, t := range s.Root.Inputs() {
		for _, lanes := range s.plainerLanes(t, s.Pinned[k]) {
			p := s.Program
			p.Pinned = slices.Clone(p.Pinned)
			p.Pinned[k] = lanes
			programs = append(programs, p)
		}
	}
	for n := range s.Root.All() {
		if n.Kind != expr.Constant {
			continue
		}
		for _, lanes := range s.plainerLanes(n.Type, n.Lanes) {
			p := s.Program
			p.Root = s.replace(p.Root, n, expr.NewConstant(n.Type, lanes...))
			programs = append(programs, p)
		}
	}
	return programs
}

func (s simplifier) plainerLanes(t typeinfo.Type, lanes []uint64) (plainer [][]uint64) {
	add := func(change func(v uint64) uint64) {
		plainer = append(plainer, expr.NewConstant(t, mapped(lanes, change)...).Lanes)
	}
	for _, edge := range append(slices.Clone(inputs.Of(t).Edges()[:6]), lanes[s.lane%len(lanes)]) {
		add(func(uint64) uint64 { return edge })
	}
	for j := 0; j < len(lanes) && len(lanes) > 1; j++ {
		plainer = append(plainer, slices.Replace(slices.Clone(lanes), j, j+1, 0))
	}
	for by := t.Bits() / 2; by > 0; by /= 2 {
		add(func(v uint64) uint64 { return v >> by })
		add(func(v uint64) uint64 { return v & (1<<by - 1) })
		add(func(v uint64) uint64 { return v >> (t.Bits() - by) << (t.Bits() - by) })
	}
	add(func(v uint64) uint64 { return v & (v - 1) })
	return plainer
}
