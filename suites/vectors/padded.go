package vectors

import (
	"slices"
	"strings"

	"conform/harness/op"
	floatops "conform/suites/float_ops"
	integerops "conform/suites/integer_ops"
)

// padded derives the operators on three lanes with their operands and result
// stored as T3, in four slots, where the other suites use vload3 and vstore3.
func padded() (ops []op.Op) {
	for _, o := range slices.Concat(integerops.Ops(), floatops.Ops()) {
		isOperator := !strings.Contains(o.Expr, "(a")
		if isOperator && o.Scalars == "" && o.Variant == "" && (o.Widths == nil || slices.Contains(o.Widths, 3)) {
			o.Widths, o.Padded, o.Variant = []int{3}, true, "padded"
			ops = append(ops, o)
		}
	}
	return ops
}
