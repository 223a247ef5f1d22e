// Package expressions checks several operations together: the idioms that
// optimisers rewrite, and the random programs of "conform fuzz". Both are
// composed from the other suites' declarations, and have no reference of their own.
package expressions

import (
	"sync"

	"conform/harness/expr"
	"conform/harness/fuzz"
	"conform/suites/conversions"
	integerops "conform/suites/integer_ops"
	"conform/suites/relationals"
)

// Fuzz is the suite of generated programs.
var Fuzz = fuzz.Suite(Catalogue)

// Catalogue returns the operations that expressions are made of.
var Catalogue = sync.OnceValue(func() *expr.Catalogue {
	return expr.NewCatalogue(integerops.Ops(), conversions.Ops(), relationals.Ops())
})
