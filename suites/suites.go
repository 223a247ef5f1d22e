// Package suites lists the suites that ship with conform.
package suites

import (
	"conform/harness/check"
	"conform/suites/calls"
	"conform/suites/conversions"
	"conform/suites/expressions"
	floatops "conform/suites/float_ops"
	integerops "conform/suites/integer_ops"
	"conform/suites/math"
	"conform/suites/relationals"
	"conform/suites/vectors"
	"conform/suites/workitem"
)

// All returns every built-in suite.
func All() []check.Suite {
	return []check.Suite{
		integerops.Suite,
		conversions.Suite,
		floatops.Suite,
		math.Suite,
		relationals.Suite,
		vectors.Suite,
		calls.Suite,
		workitem.Suite,
		expressions.Suite,
		expressions.Fuzz,
	}
}
