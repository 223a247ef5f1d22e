// Package expr composes declared operations into larger programs: typed trees
// with locals, branches and loops. A tree gives both its OpenCL C and its right
// answers, and takes each from the operations' own declarations.
//
// Every node of a tree has the same vector width. Where OpenCL C needs a
// scalar, as in the condition of an if, the first lane stands for the vector.
package expr

import (
	"iter"
	"slices"

	"conform/harness/check"
	"conform/harness/op"
	"conform/typeinfo"
)

// Kind says what a node does with its arguments.
type Kind uint8

// The kinds of node.
const (
	// Input is operand Index, read from memory.
	Input Kind = iota
	// Constant is a literal whose lanes repeat Lanes.
	Constant
	// Local is the variable Index of an enclosing Let or Loop.
	Local
	// Call applies Op to the arguments.
	Call
	// Turn gives each lane the value of the one Index places further on, which is less than the width.
	Turn
	// Let(value, body) is body, in which local Index is value.
	Let
	// If(condition, then, else) runs only the side that it takes.
	If
	// Switch(selector, case 0, case 1, ..., default) runs only the arm that it takes.
	Switch
	// Loop(start, condition, step, result) sets local Index to start and then,
	// while the condition holds, to step. Local Index+1 counts the turns.
	Loop
)

// MaxTurns bounds a loop. Inputs for which it would go on count as undefined.
const MaxTurns = 64

// Node is a tree. It is never changed once built, so trees may share parts.
type Node struct {
	Kind  Kind
	Type  typeinfo.Type
	Args  []*Node
	Op    *op.Op
	Index int
	Lanes []uint64
}

// NewInput returns operand k.
func NewInput(t typeinfo.Type, k int) *Node { return &Node{Kind: Input, Type: t, Index: k} }

// NewLocal returns a use of a local variable.
func NewLocal(t typeinfo.Type, index int) *Node { return &Node{Kind: Local, Type: t, Index: index} }

// NewConstant returns a literal whose lanes repeat the given values, cut to the size of t.
func NewConstant(t typeinfo.Type, values ...uint64) *Node {
	lanes := make([]uint64, len(values))
	for j, v := range values {
		lanes[j] = v & t.Mask()
	}
	if slices.Min(lanes) == slices.Max(lanes) {
		lanes = lanes[:1]
	}
	return &Node{Kind: Constant, Type: t, Lanes: lanes}
}

// Compose returns a Turn, Let, If, Switch or Loop, or nil if an argument is
// nil or the arguments do not suit the kind.
func Compose(kind Kind, index int, args ...*Node) *Node {
	n := len(args)
	if n == 0 || slices.Contains(args, nil) {
		return nil
	}
	t, ok := args[n-1].Type, false
	switch kind {
	case Turn:
		ok = n == 1
	case Let:
		ok = n == 2
	case If, Switch:
		ok = (n == 3 || n > 3 && kind == Switch) && !args[0].Type.IsFloat() &&
			!slices.ContainsFunc(args[1:], func(arm *Node) bool { return arm.Type != t })
	case Loop:
		ok = n == 4 && args[0].Type == args[2].Type && !args[0].Type.IsFloat() && !args[1].Type.IsFloat()
	}
	if !ok {
		return nil
	}
	return &Node{Kind: kind, Type: t, Args: args, Index: index}
}

// Name returns what a node with arguments is called in case names.
func (n *Node) Name() string {
	if n.Kind == Call {
		return n.Op.Name
	}
	return kindNames[n.Kind]
}

var kindNames = [...]string{Turn: "turn", Let: "let", If: "if", Switch: "switch", Loop: "loop"}

// Binds returns how many locals, from Index on, the node declares for argument k.
func (n *Node) Binds(k int) int {
	switch {
	case k > 0 && n.Kind == Let:
		return 1
	case k > 0 && n.Kind == Loop:
		return 2
	}
	return 0
}

// All yields the node and everything below it, parents first.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.Contains(func(m *Node) bool { return !yield(m) }) }
}

// Contains reports whether the node or one below it satisfies f.
func (n *Node) Contains(f func(*Node) bool) bool {
	return f(n) || slices.ContainsFunc(n.Args, func(arg *Node) bool { return arg.Contains(f) })
}

// Inputs returns the type of each operand up to the last that the tree reads,
// and at least one. An operand that it does not read is a uint.
func (n *Node) Inputs() []typeinfo.Type {
	types, count := slices.Repeat([]typeinfo.Type{typeinfo.UInt}, check.MaxInputs), 1
	for m := range n.All() {
		if m.Kind == Input {
			types[m.Index], count = m.Type, max(count, m.Index+1)
		}
	}
	return types[:count]
}

// Needs lists the features that a device must have to run the tree.
func (n *Node) Needs() (needs []string) {
	for m := range n.All() {
		needs = append(needs, check.NeedsOf(m.Type)...)
		if m.Kind == Call {
			needs = append(needs, m.Op.Needs...)
		}
	}
	slices.Sort(needs)
	return slices.Compact(needs)
}

// takesScalar reports whether only the first lane of argument k counts.
func (n *Node) takesScalar(k int) bool {
	switch n.Kind {
	case Call:
		return slices.Contains([]byte(n.Op.Scalars), check.OperandName(k)[0])
	case If, Switch:
		return k == 0
	}
	return n.Kind == Loop && k == 1
}

// CrossesLanes reports whether a lane of a vector result may depend on other lanes.
func (n *Node) CrossesLanes() bool {
	return n.Contains(func(m *Node) bool {
		return m.Kind == Turn || m.Kind >= If || len(m.Lanes) > 1 || m.Kind == Call && m.Op.Scalars != ""
	})
}
