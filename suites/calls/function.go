package calls

import (
	"fmt"
	"slices"
	"strings"

	"conform/harness/table"
)

// manyArguments is more than any calling convention passes in registers.
const manyArguments = 10

// functions declares calls to functions that a compiler is free to inline, and to ones it is told not to.
func (s subject) functions() (cases []table.Case) {
	for _, form := range []struct{ name, attribute string }{{"inline", ""}, {"noinline", "__attribute__((noinline)) "}} {
		add := func(operation string, weight int, write func(caller)) {
			c := s.declare(operation, form.name, weight, func(t *table.Table) { write(caller{t, s, form.attribute}) })
			// A compiler that runs work-items side by side may give that up for a whole
			// kernel at one call that it cannot widen, which would hide faults in the others.
			if form.attribute != "" && !strings.HasPrefix(operation, "struct") {
				c.Kernel = table.Apart
			}
			cases = append(cases, c)
		}
		add("alone", 1, caller.alone)
		add("between", 3, func(c caller) { c.passAll(s.between(c.Table)) })
		add("many", 3, func(c caller) { c.passAll(slices.Repeat([]subject{s}, manyArguments)) })
		add("struct", 4, func(c caller) { c.passStruct(s.mixed()) })
		// Small structs of one type travel in registers, by rules of their own.
		add("struct_of_one", 1, func(c caller) { c.passStruct(table.Struct{Members: []table.Member{s.member("one", 0)}}) })
		add("struct_of_two", 2, func(c caller) {
			c.passStruct(table.Struct{Members: []table.Member{s.member("one", 0), s.member("two", 0)}})
		})
	}
	return cases
}

// caller writes a function $f and calls to it. The function changes what it
// returns, or a compiler could use the argument in place of the result.
type caller struct {
	*table.Table
	subject
	attribute string
}

// alone calls a function of one argument on two inputs, and on its own result.
func (c caller) alone() {
	call := func(v table.Value) table.Value { return inverted(v).As("$f(" + v.Expr + ")") }
	a, b := c.Input(c.element, c.width), c.Input(c.element, c.width)
	c.Declare("%[1]s%[2]s $f(%[2]s p) { return %[3]s; }", c.attribute, c.subject, inverted(a.As("p")).Expr)
	c.Put(observed(call(a))...)
	c.Put(call(call(b)))
}

// passAll calls a function that stores each of its arguments and returns the last of the subject's type.
func (c caller) passAll(types []subject) {
	var parameters, arguments, stores []string
	var result table.Value
	for _, s := range types {
		// The parameter has the argument's name, which reports then give the value of.
		v := c.Input(s.element, s.width)
		parameters, arguments = append(parameters, v.TypeName()+" "+v.Expr), append(arguments, v.Expr)
		for _, seen := range observed(v) {
			stores = append(stores, c.Store(seen))
		}
		if s == c.subject {
			result = inverted(v)
		}
	}
	c.Expression = fmt.Sprintf("%s%s f(%s)", c.attribute, c.subject, strings.Join(parameters, ", "))
	c.Declare("%s%s $f(%s, global %s *dst) {\n%s\nreturn %s;\n}",
		c.attribute, c.subject, strings.Join(parameters, ", "), c.element, strings.Join(stores, "\n"), result.Expr)
	c.Put(result.As("$f(" + strings.Join(arguments, ", ") + ", dst)"))
}

// passStruct calls a function that changes every field of its copy of a
// struct and returns it. The caller's own must stay as it was.
func (c caller) passStruct(s table.Struct) {
	var changes []string
	var results []table.Value
	c.Do("$S given;")
	for _, f := range s.Fields() {
		v := c.Input(f.Type, f.Width)
		c.Do("given%s = %s;", f.Path, v.Expr)
		changes = append(changes, fmt.Sprintf("p%s = %s;", f.Path, inverted(v.As("p"+f.Path)).Expr))
		results = append(results, inverted(v).As("returned"+f.Path), v.As("given"+f.Path))
	}
	c.Expression = fmt.Sprintf("returned = f(given), for %sS f(S p) where S is %s", c.attribute, s)
	c.Declare("typedef %s $S;\n%s$S $f($S p) { %s return p; }", s, c.attribute, strings.Join(changes, " "))
	c.Do("const $S returned = $f(given);")
	c.Put(results...)
}
