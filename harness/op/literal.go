package op

import (
	"fmt"
	"hash/crc32"
	"strings"

	"conform/harness/check"
	"conform/typeinfo"
)

// How many statements a case has. Compile time goes by statements, so a vector
// case has few and gets its constants from its lanes.
const (
	// foldedStatements is doubled where there are several operands to combine.
	foldedStatements = 16
	scalarStatements = 12
	vectorStatements = 4
	// moreStatements is for the scalar cases that the full tier adds.
	moreStatements = 48
)

// The quick tier has the scalar case of each operation and type, and one in
// this many of the rest.
const (
	quickVectorOdds   = 16
	quickOverloadOdds = 32
)

// literalForm is one case in which some operands are constants in the source.
// It has several statements, each of which runs the operation on constants of
// its own, and its data repeats those constants in the operands' columns.
//
// The statements follow one another. As the arms of a switch they would be
// merged into one that looks its constants up at run time.
type literalForm struct {
	*Op
	// constant names the operands that are literals: one, or all.
	constant          string
	width, statements int
	// skip is how many of the most telling constants other cases take care of.
	skip int
}

// appendLiteralCases adds "literal", and "literal-a" and so on where there are several operands.
func appendLiteralCases(cases []check.Case, suite string, ops []Op) []check.Case {
	principal := principals(ops)
	for i := range ops {
		o := &ops[i]
		if o.Loads || o.SendUnspecified && o.Variant != "" {
			// The first has no operand to replace. The second differs from its
			// principal only by inputs that are never made constants.
			continue
		}
		all, first := "abcd"[:len(o.Ref.In)], principal[o.overloaded()] == o
		cases = o.appendLiteralForm(cases, suite, "literal", all, first)
		for k := 0; k < len(all) && len(all) > 1; k++ {
			cases = o.appendLiteralForm(cases, suite, "literal-"+all[k:k+1], all[k:k+1], first)
		}
	}
	return cases
}

// overloadSet is the declarations that share a name and the first operand's type.
type overloadSet struct {
	name  string
	first typeinfo.Type
}

func (o *Op) overloaded() overloadSet { return overloadSet{o.Name, o.Ref.In[0]} }

// principals returns the plainest declaration of each set.
func principals(ops []Op) map[overloadSet]*Op {
	plain := func(o *Op) bool { return o.Variant == "" && o.widths()[0] == 1 }
	found := map[overloadSet]*Op{}
	for i := range ops {
		o := &ops[i]
		if other := found[o.overloaded()]; other == nil || plain(o) && !plain(other) {
			found[o.overloaded()] = o
		}
	}
	return found
}

func (o *Op) appendLiteralForm(cases []check.Case, suite, form, constant string, principal bool) []check.Case {
	needs := o.needs()
	add := func(f literalForm, form string, quick bool) {
		c := check.Case{
			Name: o.caseName(suite, form, f.width), Needs: needs, Options: o.Options,
			Weight: (1 + f.statements/4) * max(1, o.Weight), Make: f.check,
		}
		if !quick {
			c.Tier = check.Full
		}
		cases = append(cases, c)
	}
	// The sample goes round the widths as the type changes, from a start that
	// differs between operations and forms.
	turn := int(crc32.ChecksumIEEE([]byte(o.Name+o.Variant+o.Scalars+form))>>8) + 5*int(o.Ref.In[0])
	odds := quickVectorOdds
	if o.Variant != "" || o.Scalars != "" {
		odds = quickOverloadOdds
	}
	for n, width := range o.widths() {
		if o.stride(width) != width {
			continue
		}
		f := literalForm{Op: o, constant: constant, width: width, statements: vectorStatements}
		if width == 1 {
			if f.statements = scalarStatements; f.folds() {
				f.statements = foldedStatements * min(2, len(constant))
			}
		}
		add(f, form, principal && n == 0 || (turn+n)%odds == 0)
		if principal && width == 1 {
			f.skip, f.statements = f.statements, moreStatements
			add(f, form+"-more", false)
		}
	}
	return cases
}

// folds reports whether every operand is a constant.
func (f literalForm) folds() bool { return len(f.constant) == len(f.Ref.In) }

func (f literalForm) isConstant(k int) bool {
	return strings.Contains(f.constant, check.OperandName(k))
}

func (f literalForm) check(env *check.Env) *check.Check {
	tables := f.tables(env)
	if len(tables) == 0 {
		return &check.Check{Skip: "no constant gives the operation a defined result"}
	}
	setup, expr := f.expand(f.Setup, f.width), f.expand(f.Expr, f.width)
	statements := make([]string, len(tables))
	for s, table := range tables {
		setup, expr := setup, expr
		if f.folds() && !f.Stores && s%2 == 1 {
			// Front ends evaluate the initialiser of a constant themselves, before any optimiser sees it.
			setup, expr = setup+"const "+f.Ref.Out.Vector(f.width)+" folded = "+expr+"; ", "folded"
		}
		statements[s] = f.statement(setup, expr, table, fmt.Sprintf("%d * i + %d", len(tables), s))
	}
	return &check.Check{
		Expression: fmt.Sprintf("%s /* literal: %s */", strings.TrimSpace(setup+" "+expr), strings.Join(strings.Split(f.constant, ""), ", ")),
		Decls:      f.expand(f.Decls, f.width), Body: strings.Join(statements, "\n"),
		Stride: f.width * len(tables), Width: f.width,
		Data: f.dataOf(env, "", func() []check.Part {
			return []check.Part{{Blocks: 1, Fill: func(_ int, b *check.Block) {
				b.In = f.interleave(tables)
				f.evaluate(env, b)
			}}}
		}),
	}
}

// statement returns the block that computes the vector at an index, with the constants of a table.
func (f literalForm) statement(setup, expr string, table []typeinfo.Column, index string) string {
	texts, loads := map[string]string{}, ""
	for k, column := range table {
		switch name := check.OperandName(k); {
		case f.isConstant(k) && f.isScalar(k):
			texts[name] = VectorLiteral(column.Slice(0, 1))
		case f.isConstant(k):
			texts[name] = VectorLiteral(column.Slice(0, f.width))
		default:
			loads += fmt.Sprintf("const %s %s = %s; ", f.operandType(k, f.width), name, f.load(k, f.width, index))
		}
	}
	if f.Stores {
		texts["i"] = "(" + index + ")"
	}
	setup, expr = substitute(setup, texts), substitute(expr, texts)
	if f.Stores {
		return "{ " + loads + setup + expr + "; }"
	}
	return "{ " + loads + setup + f.store(expr, f.width, index) + " }"
}

// interleave lays the statements' tables out as work-items read them: a vector of each in turn.
func (f literalForm) interleave(tables [][]typeinfo.Column) []typeinfo.Column {
	columns := make([]typeinfo.Column, len(f.Ref.In))
	for k, t := range f.Ref.In {
		lanes := tables[0][k].Len()
		columns[k] = typeinfo.NewColumn(t, lanes*len(tables))
		for s, table := range tables {
			for at := 0; at < lanes; at += f.width {
				copy(columns[k].Bytes[(at*len(tables)+s*f.width)*t.Size():], table[k].Slice(at, at+f.width).Bytes)
			}
		}
	}
	return columns
}
