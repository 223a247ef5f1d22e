package op

import (
	"regexp"
	"slices"
	"strings"

	"conform/harness/check"
	"conform/typeinfo"
)

// variables matches the names that the harness declares for an operation: its operands and the index.
var variables = regexp.MustCompile(`\b[abcdi]\b`)

// substitute replaces each variable that has a text.
func substitute(code string, texts map[string]string) string {
	return variables.ReplaceAllStringFunc(code, func(name string) string {
		if text, ok := texts[name]; ok {
			return text
		}
		return name
	})
}

// Inline returns Expr at a width, with the given OpenCL C in place of the operands.
func (o *Op) Inline(width int, operands []string) string {
	texts := map[string]string{}
	for k, text := range operands {
		texts[check.OperandName(k)] = text
	}
	return substitute(o.expand(o.Expr, width), texts)
}

// VectorLiteral renders the lanes of a column as one constant, a scalar if there is only one.
func VectorLiteral(c typeinfo.Column) string {
	lanes := make([]string, c.Len())
	for j := range lanes {
		lanes[j] = c.Type.Literal(c.At(j))
	}
	if len(lanes) == 1 {
		return lanes[0]
	}
	if len(slices.Compact(slices.Clone(lanes))) == 1 {
		lanes = lanes[:1]
	}
	return "((" + c.Type.Vector(c.Len()) + ")(" + strings.Join(lanes, ", ") + "))"
}
