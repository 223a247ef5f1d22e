// Package suites lists the suites that ship with conform.
package suites

import (
	"conform/harness/check"
	"conform/suites/conversions"
	integerops "conform/suites/integer_ops"
)

// All returns every built-in suite.
func All() []check.Suite {
	return []check.Suite{
		integerops.Suite,
		conversions.Suite,
	}
}
