// Package op turns one declaration of an operation into all of its cases:
// widths, operand forms, build variants and inputs at every tier.
package op

import (
	"strings"

	"conform/harness/check"
	"conform/harness/inputs"
	"conform/typeinfo"
)

// Op is one overload of an operation, at any number of widths. Name, Expr and
// Ref are all that most declarations set.
type Op struct {
	// Name is the operation in case names; a built-in goes by its own.
	Name string
	// Expr is the OpenCL C under test, over the constant operands a, b, c and
	// d. In it, {A} to {D} stand for their types and {R} for the result's, at
	// the case's width, and {n} for that width's suffix. Setup, if set, is
	// statements that run first; Decls is as in [check.Check].
	Expr, Setup, Decls string
	// Ref gives the types of the operands and of the result, and the right answers.
	Ref Reference

	// Variant ends the form in case names, to tell overloads or results apart.
	// It defaults to the types of the other operands where one is in Scalars.
	Variant string
	// Widths defaults to all six.
	Widths []int
	// Scalars names the operands, such as "bc", that stay scalar at every width.
	Scalars string
	// Needs lists features beyond those of the types, and Options build options.
	Needs   []string
	Options string
	// Weight is as in [check.Case].
	Weight int

	// Domains replaces the usual inputs of each operand whose entry is not nil.
	Domains []*inputs.Domain
	// Extra, if set, returns further inputs: a column for each operand, whose
	// length is a multiple of [inputs.Period].
	Extra func() []typeinfo.Column
	// Screen, if set, returns inputs as Extra does. They run first, and a case
	// that fails on them stops: for loops that a faulty driver may never leave.
	Screen func() []typeinfo.Column
	// FullLanes is the least number of random lanes in the full tier; 0 means 2^21.
	FullLanes int
	// Mend, if set, changes undefined operands into defined ones, where
	// shrinking them would not. What it does to scalar operands may depend on
	// scalar operands alone.
	Mend func(operands *inputs.Tuple)
	// Safe is operands with a defined result, if all ones are not.
	Safe []uint64
	// SendUnspecified sends inputs whose result is unspecified, to see that
	// they neither trap nor spoil other lanes. Without it they are replaced.
	// It applies to the boundary values only.
	SendUnspecified bool

	// AcrossLanes says that a lane's result depends on its whole vector. The
	// Op then has one width, and Ref is given whole vectors, none of which may
	// be undefined. A scalar result is expected in every lane.
	AcrossLanes bool
	// Loads says that Expr itself reads element i of in0, and Stores that it is
	// a statement that writes element i of out. Neither needs that type's feature.
	Loads, Stores bool
	// Padded lays three-lane vectors out in four slots, and moves them as T3.
	Padded bool
}

// Forms chooses what is derived from an operation besides the form "buffer".
type Forms uint8

// The forms.
const (
	// NoOpt is "noopt": from the full tier on, the quick inputs under -cl-opt-disable.
	NoOpt Forms = 1 << iota
	// Literal is "literal", with every operand a constant, and "literal-a"
	// and so on, with one.
	Literal
)

// Suite returns the suite that holds the cases of the given operations.
func Suite(name string, ops func() []Op, forms Forms) check.Suite {
	return check.Suite{Name: name, Cases: func() []check.Case { return Cases(name, ops(), forms) }}
}

// Cases returns the cases of the given operations.
func Cases(suite string, ops []Op, forms Forms) []check.Case {
	cases := make([]check.Case, 0, 8*len(ops))
	for i := range ops {
		cases = ops[i].appendCases(cases, suite, "buffer", check.Exhaustive)
	}
	if forms&Literal != 0 {
		cases = appendLiteralCases(cases, suite, ops)
	}
	if forms&NoOpt != 0 {
		for _, o := range ops {
			first := len(cases)
			o.Options = strings.TrimSpace(o.Options + " -cl-opt-disable")
			cases = o.appendCases(cases, suite, "noopt", check.Quick)
			for i := first; i < len(cases); i++ {
				cases[i].Tier = check.Full
			}
		}
	}
	return cases
}

// appendCases adds a case for each width, whose inputs grow no further than those of the given tier.
func (o *Op) appendCases(cases []check.Case, suite, form string, limit check.Tier) []check.Case {
	needs, source := o.needs(), inputs.Key(o.operands())
	group := o.dataKey()
	lanes := func(tier check.Tier) uint64 { return o.lanes(min(tier, limit)) }
	for _, width := range o.widths() {
		cases = append(cases, check.Case{
			Name: o.caseName(suite, form, width), Needs: needs, Options: o.Options,
			Group: group, Inputs: source, Weight: o.Weight, Lanes: lanes,
			Make: func(env *check.Env) *check.Check { return o.check(width, o.data(env, min(env.Tier, limit), width)) },
		})
	}
	return cases
}

func (o *Op) widths() []int {
	if o.Widths == nil {
		return typeinfo.Widths
	}
	return o.Widths
}

func (o *Op) isScalar(k int) bool { return strings.Contains(o.Scalars, check.OperandName(k)) }

// operandType returns the OpenCL C type of operand k at a width.
func (o *Op) operandType(k, width int) string {
	if o.isScalar(k) {
		width = 1
	}
	return o.Ref.In[k].Vector(width)
}

func (o *Op) caseName(suite, form string, width int) string {
	switch {
	case o.Variant != "":
		form += "-" + o.Variant
	case o.Scalars != "":
		for k := 1; k < len(o.Ref.In); k++ {
			form += "-" + o.operandType(k, width)
		}
	}
	if o.isScalar(0) && o.Variant != "" {
		// Nothing else in the name would show the width.
		form += typeinfo.Suffix(width)
	}
	return suite + "/" + o.Name + "/" + o.operandType(0, width) + "/" + form
}

func (o *Op) needs() []string {
	var types []typeinfo.Type
	if !o.Loads {
		types = append(types, o.Ref.In...)
	}
	if !o.Stores {
		types = append(types, o.Ref.Out)
	}
	return append(check.NeedsOf(types...), o.Needs...)
}
