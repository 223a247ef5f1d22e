package expr

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"conform/class"
	"conform/harness/check"
	"conform/harness/op"
	"conform/typeinfo"
)

// Declare returns the tree as an operation at one width.
func (n *Node) Declare(name string, width int) op.Op {
	w := writer{width: width}
	text := bare(w.expression(n, nil))
	o := op.Op{
		Name: name, Setup: w.statements.String(), Expr: text, Widths: []int{width},
		Needs: n.Needs(), Weight: n.Weight(), AcrossLanes: width > 1 && n.CrossesLanes(),
	}
	if !o.AcrossLanes {
		// Every vector width has the same values, and may share them.
		width = 1
	}
	o.Ref = op.Reference{
		Key: fmt.Sprint(n, " ", width, o.Widths[0] == 1), In: n.Inputs(), Out: n.Type,
		Eval: func(env *check.Env, in []typeinfo.Column, out typeinfo.Column, classes []class.Class) check.Tolerance {
			v := Scope{Env: env, Width: width, Inputs: in}.Eval(n)
			copy(out.Bytes, v.Bytes)
			copy(classes, v.Classes)
			return nil
		},
	}
	return o
}

// Operations counts the nodes that have arguments.
func (n *Node) Operations() (count int) {
	for m := range n.All() {
		count += min(1, len(m.Args))
	}
	return count
}

// Weight estimates the cost of compiling the tree, as [check.Case] counts it.
func (n *Node) Weight() int { return 1 + n.Operations()/8 }

// writer renders a tree as statements and a final expression. No node has a
// side effect, so a node's statements may run ahead of the expression it is in.
type writer struct {
	width      int
	statements strings.Builder
	variables  int
}

// names holds the text of each local in scope.
type names map[int]string

func (outer names) with(index int, text string) names {
	inner := names{}
	maps.Copy(inner, outer)
	inner[index] = text
	return inner
}

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(&w.statements, format+" ", args...) }

func (w *writer) variable() string {
	w.variables++
	return "v" + strconv.Itoa(w.variables)
}

// expression returns a primary or postfix expression for the node.
func (w *writer) expression(n *Node, locals names) string {
	switch n.Kind {
	case Input:
		return check.OperandName(n.Index)
	case Local:
		return locals[n.Index]
	case Constant:
		lanes := typeinfo.NewColumn(n.Type, w.width)
		for j := range w.width {
			lanes.Set(j, n.Lanes[j%len(n.Lanes)])
		}
		return op.VectorLiteral(lanes)
	case Call:
		return w.call(n, locals)
	case Turn:
		const digits = "0123456789abcdef"
		return w.expression(n.Args[0], locals) + ".s" + digits[n.Index:w.width] + digits[:n.Index]
	case Let:
		value, name := w.expression(n.Args[0], locals), w.variable()
		w.printf("%s %s = %s;", n.Args[0].Type.Vector(w.width), name, bare(value))
		return w.expression(n.Args[1], locals.with(n.Index, name))
	case Loop:
		return w.loop(n, locals)
	}
	return w.branch(n, locals)
}

// argument renders argument k as the node takes it.
func (w *writer) argument(n *Node, k int, locals names) string {
	switch arg := n.Args[k]; {
	case w.width == 1 || !n.takesScalar(k):
		return w.expression(arg, locals)
	case arg.Kind == Constant:
		return arg.Type.Literal(arg.Lanes[0])
	default:
		// Without the parentheses, a cast of "(x + y).s0" to a vector would read as a vector literal.
		return "(" + w.expression(arg, locals) + ".s0)"
	}
}

func (w *writer) call(n *Node, locals names) string {
	function := strings.HasSuffix(n.Op.Expr, ")")
	operands := make([]string, len(n.Args))
	for k := range operands {
		if operands[k] = w.argument(n, k, locals); function {
			operands[k] = bare(operands[k])
		}
	}
	if function {
		return n.Op.Inline(w.width, operands)
	}
	return "(" + n.Op.Inline(w.width, operands) + ")"
}

func (w *writer) branch(n *Node, locals names) string {
	selector, result := bare(w.argument(n, 0, locals)), w.variable()
	arm := func(k int, before, after string) {
		w.printf("%s {", before)
		w.printf("%s = %s; %s}", result, bare(w.expression(n.Args[k], locals)), after)
	}
	w.printf("%s %s;", n.Type.Vector(w.width), result)
	if n.Kind == If {
		arm(1, "if ("+selector+")", "")
		arm(2, "else", "")
		return result
	}
	w.printf("switch (%s) {", selector)
	last := len(n.Args) - 1
	for k := 1; k < last; k++ {
		arm(k, fmt.Sprintf("case %d:", k-1), "break; ")
	}
	arm(last, "default:", "")
	w.printf("}")
	return result
}

func (w *writer) loop(n *Node, locals names) string {
	t, start := n.Args[0].Type, w.expression(n.Args[0], locals)
	value, turns := w.variable(), w.variable()
	counter := turns
	if w.width > 1 {
		counter = "((" + t.Vector(w.width) + ")(" + turns + "))"
	}
	locals = locals.with(n.Index, value).with(n.Index+1, counter)
	w.printf("%s %s = %s; %s %s = 0; for (;; %[5]s++) {", t.Vector(w.width), value, bare(start), t, turns)
	w.printf("if (!%s) break;", w.argument(n, 1, locals))
	w.printf("%s = %s; }", value, bare(w.expression(n.Args[2], locals)))
	return w.expression(n.Args[3], locals)
}

// bare drops the parentheses around a whole expression.
func bare(text string) string {
	depth := 0
	for i, c := range text {
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth == 0 {
			if i > 0 && i == len(text)-1 {
				return text[1:i]
			}
			break
		}
	}
	return text
}
