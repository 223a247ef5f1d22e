// Package expressions checks several operations together: the idioms that
// optimisers rewrite, and the random programs of "conform fuzz". Both are
// composed from the other suites' declarations, and have no reference of their own.
package expressions

import (
	"sync"

	"conform/harness/check"
	"conform/harness/expr"
	"conform/harness/fuzz"
	"conform/harness/op"
	"conform/suites/conversions"
	integerops "conform/suites/integer_ops"
	"conform/suites/relationals"
	"conform/typeinfo"
)

const name = "expressions"

// Suite is "expressions".
var Suite = check.Suite{Name: name, Cases: cases}

// Fuzz is the suite of generated programs.
var Fuzz = fuzz.Suite(Catalogue)

// Catalogue returns the operations that expressions are made of.
var Catalogue = sync.OnceValue(func() *expr.Catalogue {
	return expr.NewCatalogue(integerops.Ops(), conversions.Ops(), relationals.Ops())
})

// fullLanes is less than a single operation gets, since a tree costs several.
const fullLanes = 1 << 19

func cases() (list []check.Case) {
	for _, i := range idioms {
		for _, t := range i.types {
			for _, width := range i.widths {
				list = append(list, i.forms(t, width)...)
			}
		}
	}
	return list
}

// forms returns "buffer" and "noopt". Their tree is not built until they are to run.
func (i idiom) forms(t typeinfo.Type, width int) []check.Case {
	derived := sync.OnceValue(func() []check.Case {
		o := compile(i.formula, t, width).Declare(i.name, width)
		o.FullLanes = fullLanes
		return op.Cases(name, []op.Op{o}, op.NoOpt)
	})
	stem := name + "/" + i.name + "/"
	forms := []check.Case{{Name: "buffer"}, {Name: "noopt", Tier: check.Full, Options: "-cl-opt-disable"}}
	for k := range forms {
		c := &forms[k]
		c.Name, c.Group, c.Weight = stem+t.Vector(width)+"/"+c.Name, stem+t.String(), 1+len(i.formula)/40
		c.Lanes = func(tier check.Tier) uint64 { return derived()[k].Lanes(tier) }
		c.Make = func(env *check.Env) *check.Check {
			if reason := derived()[k].Missing(env.Device); reason != "" {
				return &check.Check{Skip: reason}
			}
			return derived()[k].Make(env)
		}
	}
	return forms
}
