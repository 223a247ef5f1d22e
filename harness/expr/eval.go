package expr

import (
	"maps"
	"slices"

	"conform/class"
	"conform/harness/check"
	"conform/typeinfo"
)

// Value is a node's result in every lane. A lane's class is the greatest of
// all the steps that run for it, whether or not their results are used.
type Value struct {
	typeinfo.Column
	Classes []class.Class
}

// Scope is what a tree is evaluated on.
type Scope struct {
	Env *check.Env
	// Width is the vector width. A tree that does not cross lanes has the same values at any.
	Width int
	// Inputs has a column for each operand, all of the same whole number of vectors.
	Inputs []typeinfo.Column
	// Seen, if not nil, is given the first value of each node.
	Seen map[*Node]typeinfo.Column

	locals map[int]typeinfo.Column
}

// Bind returns the scope with a local set.
func (s Scope) Bind(index int, value typeinfo.Column) Scope {
	locals := map[int]typeinfo.Column{}
	maps.Copy(locals, s.locals)
	locals[index], s.locals = value, locals
	return s
}

// Eval computes a tree. The result's column may be shared, but its classes are the caller's.
func (s Scope) Eval(n *Node) Value {
	v := Value{Classes: make([]class.Class, s.Inputs[0].Len())}
	switch n.Kind {
	case Input:
		v.Column = s.Inputs[n.Index]
	case Local:
		v.Column = s.locals[n.Index]
	case Constant:
		v.Column = s.constant(n.Type, n.Lanes...)
	case Call:
		s.call(n, &v)
	case Turn:
		v = s.shuffle(s.Eval(n.Args[0]), func(j int) int { return (j + n.Index) % s.Width })
	case Let:
		bound := s.Eval(n.Args[0])
		v = s.Bind(n.Index, bound.Column).Eval(n.Args[1])
		class.Raise(v.Classes, bound.Classes)
	case If, Switch:
		s.branch(n, &v)
	case Loop:
		v = s.loop(n)
	}
	if _, ok := s.Seen[n]; !ok && s.Seen != nil {
		s.Seen[n] = v.Column
	}
	return v
}

func (s Scope) constant(t typeinfo.Type, lanes ...uint64) typeinfo.Column {
	c := typeinfo.NewColumn(t, s.Inputs[0].Len())
	if c.Fill(lanes[0]); len(lanes) > 1 {
		for i := range c.Len() {
			c.Set(i, lanes[i%s.Width%len(lanes)])
		}
	}
	return c
}

// argument evaluates argument k as the node sees it.
func (s Scope) argument(n *Node, k int) Value {
	v := s.Eval(n.Args[k])
	if n.takesScalar(k) && s.Width > 1 {
		return s.shuffle(v, func(int) int { return 0 })
	}
	return v
}

// shuffle gives lane j of each vector the value of lane from(j). Every lane
// was computed, so the whole vector has the class of its worst.
func (s Scope) shuffle(v Value, from func(j int) int) Value {
	at := make([]int, v.Len())
	for first := 0; first < len(at); first += s.Width {
		worst := slices.Max(v.Classes[first : first+s.Width])
		for j := range s.Width {
			at[first+j], v.Classes[first+j] = first+from(j), worst
		}
	}
	moved := typeinfo.NewColumn(v.Type, len(at))
	moved.Gather(v.Column, at)
	return Value{moved, v.Classes}
}

func (s Scope) call(n *Node, v *Value) {
	args, in := make([]Value, len(n.Args)), make([]typeinfo.Column, len(n.Args))
	for k := range args {
		args[k] = s.argument(n, k)
		in[k] = args[k].Column
	}
	v.Column = typeinfo.NewColumn(n.Type, len(v.Classes))
	n.Op.Ref.Eval(s.Env, in, v.Column, v.Classes)
	for _, arg := range args {
		class.Raise(v.Classes, arg.Classes)
	}
}

func (s Scope) branch(n *Node, v *Value) {
	selector, arms := s.argument(n, 0), make([]Value, len(n.Args)-1)
	for k := range arms {
		arms[k] = s.Eval(n.Args[k+1])
	}
	v.Column = typeinfo.NewColumn(n.Type, len(v.Classes))
	for i := range v.Classes {
		taken := min(selector.At(i), uint64(len(arms)-1))
		if n.Kind == If {
			taken = 1 - taken
		}
		v.Set(i, arms[taken].At(i))
		v.Classes[i] = max(selector.Classes[i], arms[taken].Classes[i])
	}
}

func (s Scope) loop(n *Node) Value {
	start := s.Eval(n.Args[0])
	value, turns, classes := start.Column, s.constant(start.Type, 0), start.Classes
	running := make([]int, len(classes))
	for i := range running {
		running[i] = i
	}
	for turn := uint64(1); ; turn++ {
		inner := s.Bind(n.Index, value).Bind(n.Index+1, turns)
		condition, step := inner.argument(n, 1), inner.Eval(n.Args[2])
		running = slices.DeleteFunc(running, func(i int) bool {
			classes[i] = max(classes[i], condition.Classes[i])
			if condition.At(i) != 0 && turn > MaxTurns {
				classes[i] = class.Undefined
			}
			return condition.At(i) == 0 || turn > MaxTurns
		})
		if len(running) == 0 {
			result := inner.Eval(n.Args[3])
			class.Raise(result.Classes, classes)
			return result
		}
		value, turns = value.Clone(), turns.Clone()
		for _, i := range running {
			value.Set(i, step.At(i))
			turns.Set(i, turn)
			classes[i] = max(classes[i], step.Classes[i])
		}
	}
}
