package vectors

import (
	"go/ast"
	"go/parser"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"conform/internal/casetest"
	"conform/typeinfo"
)

// machine runs the text of a case that only moves values. It knows the
// language's rules for components, literals, shuffles, loads and stores, and
// nothing of how the suite arrives at its expectations.
type machine struct {
	variables map[string]value
	in        [][]*cell
	out       []*cell
}

// cell is one element in memory or in a variable.
type cell struct {
	bits                 uint64
	known, read, written bool
}

// value is the lanes of a scalar or vector, or all that lies from a pointer on.
type value struct {
	cells   []*cell
	pointer bool
}

func scalar(n uint64) value { return value{cells: []*cell{{bits: n, known: true}}} }

func (v value) number() uint64 { return v.cells[0].bits }

func blank(n int) []*cell {
	cells := make([]*cell, n)
	for i := range cells {
		cells[i] = &cell{}
	}
	return cells
}

func (v value) copied() value {
	if v.pointer {
		return v
	}
	cells := make([]*cell, len(v.cells))
	for i, c := range v.cells {
		cells[i], c.read = &cell{bits: c.bits, known: c.known}, true
	}
	return value{cells: cells}
}

func (v value) set(from value) {
	if len(v.cells) != len(from.cells) {
		panic("an assignment between different widths")
	}
	for i, c := range from.copied().cells {
		if slices.Index(v.cells, v.cells[i]) != i {
			panic("an assignment names a component twice")
		}
		*v.cells[i] = cell{bits: c.bits, known: c.known, written: true}
	}
}

// toGo rewrites OpenCL C into statements whose expressions Go can parse.
var toGo = []struct {
	from *regexp.Regexp
	to   string
}{
	{regexp.MustCompile(`for \(volatile int k = 0; k < (\d+); k\+\+\) (.+)\[k\] = (.+)\[k\]`), "at($1, $2) = at($1, $3)"},
	{regexp.MustCompile(`\*\((?:global|constant) (?:const )?[a-z]+(\d*) \*\)(\([^()]*\)|\w+)`), "at(0$1, $2)"},
	{regexp.MustCompile(`\(\(u(?:char|short)\)(\d+)\)|\b(\d+)UL?\b`), "$1$2"},
	{regexp.MustCompile(`\([a-z]+(\d+)\)\(`), "literal($1, "},
	{regexp.MustCompile(`\b(vload|vstore)(\d+)\(`), "$1($2, "},
	{regexp.MustCompile(`(?m)^[a-z]+ (\w+)\[(\d+)\]`), "$1 := array($2)"},
	{regexp.MustCompile(`(?:global |constant |const )*[a-z]+\d* \*?(\w+) =`), "$1 :="},
	{regexp.MustCompile(`\b0(\d)`), "$1"},
	{regexp.MustCompile(`[{}]`), ""},
}

// execute runs every work-item of a case.
func execute(c casetest.Made) (*machine, error) {
	text := c.Body
	for _, rule := range toGo {
		text = rule.from.ReplaceAllString(text, rule.to)
	}
	body, err := parser.ParseExpr("func() {" + text + "}")
	if err != nil {
		return nil, err
	}
	m := &machine{out: blank(c.Want.Len())}
	m.variables = map[string]value{"out": {m.out, true}}
	for k, column := range c.In {
		m.in = append(m.in, memory(column))
		m.variables["in"+strconv.Itoa(k)] = value{m.in[k], true}
	}
	for i := range c.Want.Len() / c.Stride {
		m.variables["i"] = scalar(uint64(i))
		for _, statement := range body.(*ast.FuncLit).Body.List {
			m.do(statement)
		}
	}
	return m, nil
}

func memory(column typeinfo.Column) []*cell {
	cells := blank(column.Len())
	for i, c := range cells {
		c.bits, c.known = column.At(i), true
	}
	return cells
}

func (m *machine) do(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.ExprStmt:
		m.evaluate(s.X)
	case *ast.AssignStmt:
		if right := m.evaluate(s.Rhs[0]); s.Tok == token.DEFINE {
			m.variables[s.Lhs[0].(*ast.Ident).Name] = right.copied()
		} else {
			m.evaluate(s.Lhs[0]).set(right)
		}
	}
}

func (m *machine) evaluate(expr ast.Expr) value {
	switch e := expr.(type) {
	case *ast.Ident:
		return m.variables[e.Name]
	case *ast.BasicLit:
		n, _ := strconv.ParseUint(e.Value, 10, 64)
		return scalar(n)
	case *ast.ParenExpr:
		return m.evaluate(e.X)
	case *ast.IndexExpr:
		return value{cells: m.evaluate(e.X).cells[m.evaluate(e.Index).number():][:1]}
	case *ast.SelectorExpr:
		return value{cells: components(m.evaluate(e.X).cells, e.Sel.Name)}
	case *ast.BinaryExpr:
		left, right := m.evaluate(e.X), m.evaluate(e.Y).number()
		if e.Op == token.MUL {
			return scalar(left.number() * right)
		}
		return value{left.cells[right:], true}
	}
	call := expr.(*ast.CallExpr)
	arguments := make([]value, len(call.Args))
	for k, argument := range call.Args {
		arguments[k] = m.evaluate(argument)
	}
	return builtIn(call.Fun.(*ast.Ident).Name, arguments)
}

func builtIn(function string, arguments []value) (result value) {
	n, last := arguments[0].number(), len(arguments)-1
	switch function {
	case "array":
		return value{blank(int(n)), true}
	case "at":
		result.cells = arguments[1].cells[:max(1, n)]
	case "vload", "vstore":
		result.cells = arguments[last].cells[arguments[last-1].number()*n:][:n]
		if function == "vstore" {
			result.set(arguments[1])
		}
	case "literal":
		for _, part := range arguments[1:] {
			result.cells = append(result.cells, part.cells...)
		}
		if len(result.cells) != int(n) {
			panic("a literal has the wrong number of lanes")
		}
	case "shuffle", "shuffle2":
		// The low bits of a mask's lane give the component, and the next the vector.
		width := uint64(len(arguments[0].cells))
		for _, mask := range arguments[last].cells {
			from := arguments[0]
			if mask.bits&width != 0 {
				from = arguments[last-1]
			}
			result.cells = append(result.cells, from.cells[mask.bits&(width-1)])
		}
	default:
		panic("no function " + function)
	}
	return result
}

func components(vector []*cell, selector string) (cells []*cell) {
	if len(vector) == 1 {
		panic("a component of a scalar")
	}
	if slices.Contains([]string{"lo", "hi", "even", "odd"}, selector) {
		if len(vector) == 3 {
			vector = slices.Concat(vector, blank(1))
		}
		for j, c := range vector {
			if map[string]bool{"lo": 2*j < len(vector), "hi": 2*j >= len(vector), "even": j&1 == 0, "odd": j&1 == 1}[selector] {
				cells = append(cells, c)
			}
		}
		return cells
	}
	letters := "xyzw"
	if digits, numeric := strings.CutPrefix(strings.ToLower(selector), "s"); numeric {
		letters, selector = "0123456789abcdef", digits
	} else if strings.ContainsAny(selector, "rgba") {
		letters = "rgba"
	}
	for _, letter := range selector {
		cells = append(cells, vector[strings.IndexRune(letters, letter)])
	}
	if !slices.Contains([]int{1, 2, 3, 4, 8, 16}, len(cells)) {
		panic("no type has as many lanes as ." + selector)
	}
	return cells
}
