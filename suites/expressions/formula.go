package expressions

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"maps"
	"strings"

	"conform/harness/expr"
	"conform/typeinfo"
)

// A formula spells a tree as a Go expression, with Go's precedence, for any
// integer type T. Every operator gives the type of its left operand, and
// constants take the type of what they meet. These names are known:
//
//	a, b, c, d              operands of type T, from memory
//	N, H, MIN, MAX          the bits of T, half of them, and its limits
//	lanes(k, ...)           a literal of type T whose lanes repeat the constants
//	signed(x), unsigned(x)  x in the twin of its type
//	wide(x), narrow(x)      x in twice its size, and in T, modulo the size
//	half(x)                 x in half its size, modulo that
//	cond(p, x, y)           p ? x : y, where p is a comparison
//	when(p, x, y)           the same with an if
//	pick(s, x, ..., y)      a switch on s, with y as the default
//	let(s, x, y)            y, with the local s set to x
//	loop(x, p, step, y)     y, after v = x and then v = step while p holds; i counts the turns
//	turn(x)                 x with each lane taken from the next
//
// Any other function is the built-in of that name, in which _T stands for the type.
type formula struct {
	expr.Builder
	t      typeinfo.Type
	locals map[string]*expr.Node
	depth  int
}

var operators = map[token.Token]string{
	token.ADD: "add", token.SUB: "subtract", token.MUL: "multiply", token.QUO: "divide", token.REM: "remainder",
	token.AND: "and", token.OR: "or", token.XOR: "xor", token.SHL: "shift_left", token.SHR: "shift_right",
	token.LSS: "less", token.LEQ: "less_equal", token.GTR: "greater", token.GEQ: "greater_equal",
	token.EQL: "equal", token.NEQ: "not_equal", token.LAND: "logical_and", token.LOR: "logical_or",
}

var unaryOperators = map[token.Token]string{token.SUB: "negate", token.XOR: "complement", token.NOT: "logical_not"}

// compile returns the tree of a formula. Formulas are part of the program, so a faulty one panics.
func compile(text string, t typeinfo.Type, width int) *expr.Node {
	e, err := parser.ParseExpr(text)
	if err != nil {
		panic(fmt.Sprintf("%s: %v", text, err))
	}
	f := formula{Builder: expr.Builder{Catalogue: Catalogue(), Width: width}, t: t, locals: map[string]*expr.Node{}}
	for k, name := range []string{"a", "b", "c", "d"} {
		f.locals[name] = expr.NewInput(t, k)
	}
	n := f.node(e, t)
	if n == nil {
		panic(fmt.Sprintf("%s has no meaning for %s", text, t.Vector(width)))
	}
	return n
}

// fold returns the value of a constant expression, or nil.
func (f formula) fold(e ast.Expr) constant.Value {
	switch e := ast.Unparen(e).(type) {
	case *ast.BasicLit:
		return constant.MakeFromLiteral(e.Value, e.Kind, 0)
	case *ast.Ident:
		return map[string]constant.Value{
			"N": constant.MakeInt64(int64(f.t.Bits())), "H": constant.MakeInt64(int64(f.t.Bits() / 2)),
			"MIN": constant.MakeInt64(int64(f.t.Extend(f.t.Min()))), "MAX": constant.MakeUint64(f.t.Max()),
		}[e.Name]
	case *ast.UnaryExpr:
		if x := f.fold(e.X); x != nil {
			return constant.UnaryOp(e.Op, x, 0)
		}
	case *ast.BinaryExpr:
		switch x, y := f.fold(e.X), f.fold(e.Y); {
		case x == nil || y == nil:
		case e.Op == token.SHL || e.Op == token.SHR:
			return constant.Shift(x, e.Op, uint(bitsOf(y)))
		default:
			return constant.BinaryOp(x, e.Op, y)
		}
	}
	return nil
}

func bitsOf(v constant.Value) uint64 {
	bits, _ := constant.Uint64Val(constant.BinaryOp(v, token.AND, constant.MakeUint64(^uint64(0))))
	return bits
}

// node returns the tree of e, or nil. If e is a constant, it gets type t.
func (f formula) node(e ast.Expr, t typeinfo.Type) *expr.Node {
	if v := f.fold(e); v != nil {
		return expr.NewConstant(t, bitsOf(v))
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return f.locals[e.Name]
	case *ast.UnaryExpr:
		return f.operator(unaryOperators[e.Op], f.alike(e.X))
	case *ast.BinaryExpr:
		return f.operator(operators[e.Op], f.alike(e.X, e.Y))
	case *ast.CallExpr:
		return f.call(fmt.Sprint(e.Fun), e.Args)
	}
	return nil
}

// alike returns trees that all have the type of the first that is not a constant.
func (f formula) alike(list ...ast.Expr) []*expr.Node {
	nodes, t := make([]*expr.Node, len(list)), f.t
	for k := len(list) - 1; k >= 0; k-- {
		if f.fold(list[k]) != nil {
			continue
		}
		if nodes[k] = f.node(list[k], t); nodes[k] == nil {
			return nodes
		}
		t = nodes[k].Type
	}
	for k, e := range list {
		if nodes[k] == nil {
			nodes[k] = f.node(e, t)
		}
		nodes[k] = f.Wrap(nodes[k], t)
	}
	return nodes
}

func (f formula) operator(name string, args []*expr.Node) *expr.Node {
	n := f.Call(name, args...)
	if n == nil {
		return nil
	}
	return f.Wrap(n, args[0].Type)
}

// conversions gives the type that each converting function makes of an operand's.
func (f formula) conversions() map[string]func(typeinfo.Type) typeinfo.Type {
	return map[string]func(typeinfo.Type) typeinfo.Type{
		"signed": typeinfo.Type.Signed, "unsigned": typeinfo.Type.Unsigned,
		"wide":   func(t typeinfo.Type) typeinfo.Type { return t + 2 },
		"half":   func(t typeinfo.Type) typeinfo.Type { return t - 2 },
		"narrow": func(typeinfo.Type) typeinfo.Type { return f.t },
	}
}

func (f formula) call(name string, args []ast.Expr) *expr.Node {
	switch name {
	case "lanes":
		values := make([]uint64, len(args))
		for j, e := range args {
			values[j] = bitsOf(f.fold(e))
		}
		return expr.NewConstant(f.t, values[:min(len(values), f.Width)]...)
	case "let":
		value := f.node(args[1], f.t)
		return expr.Compose(expr.Let, f.depth, value, f.declare(value, fmt.Sprint(args[0])).node(args[2], f.t))
	case "loop":
		start := f.node(args[0], f.t)
		inner := f.declare(start, "v", "i")
		return expr.Compose(expr.Loop, f.depth, start, inner.node(args[1], f.t), f.Wrap(inner.node(args[2], start.Type), start.Type), inner.node(args[3], f.t))
	case "cond":
		arms := f.alike(args[1:]...)
		return f.operator("conditional", []*expr.Node{f.Wrap(f.node(args[0], f.t), arms[0].Type), arms[0], arms[1]})
	case "when", "pick":
		kind := map[string]expr.Kind{"when": expr.If, "pick": expr.Switch}[name]
		return expr.Compose(kind, 0, append(f.alike(args[0]), f.alike(args[1:]...)...)...)
	case "turn":
		return expr.Compose(expr.Turn, 1, f.alike(args...)...)
	}
	operands := f.alike(args...)
	if to := f.conversions()[name]; to != nil && operands[0] != nil {
		return f.Wrap(operands[0], to(operands[0].Type))
	}
	return f.Call(strings.Replace(name, "_T", "_"+f.t.String(), 1), operands...)
}

// declare returns the formula with further locals, of the same type as a value.
func (f formula) declare(value *expr.Node, names ...string) formula {
	f.locals = maps.Clone(f.locals)
	for _, name := range names {
		f.locals[name] = expr.NewLocal(value.Type, f.depth)
		f.depth++
	}
	return f
}
