package op

import (
	"fmt"
	"strconv"
	"strings"

	"conform/harness/check"
	"conform/typeinfo"
)

// check returns the form that reads every operand from memory.
func (o *Op) check(width int, data *check.Data) *check.Check {
	var body strings.Builder
	if !o.Loads {
		for k := range o.Ref.In {
			fmt.Fprintf(&body, "const %s %s = %s; ", o.operandType(k, width), check.OperandName(k), o.load(k, width, "i"))
		}
	}
	setup, expr := o.expand(o.Setup, width), o.expand(o.Expr, width)
	body.WriteString(setup)
	if o.Stores {
		body.WriteString(expr + ";")
	} else {
		body.WriteString(o.store(expr, width, "i"))
	}
	return &check.Check{
		Expression: strings.TrimSpace(setup + " " + expr),
		Decls:      o.expand(o.Decls, width), Body: body.String(),
		Stride: o.stride(width), Data: data, Bulk: true,
	}
}

// stride returns how many elements of a buffer a vector takes up.
func (o *Op) stride(width int) int {
	if o.Padded {
		return typeinfo.Slots(width)
	}
	return width
}

// expand fills in the placeholders of Expr, Setup or Decls.
func (o *Op) expand(text string, width int) string {
	if !strings.Contains(text, "{") {
		return text
	}
	for k := range o.Ref.In {
		text = strings.ReplaceAll(text, "{"+strings.ToUpper(check.OperandName(k))+"}", o.operandType(k, width))
	}
	text = strings.ReplaceAll(text, "{R}", o.Ref.Out.Vector(width))
	return strings.ReplaceAll(text, "{n}", typeinfo.Suffix(width))
}

// load returns the expression that reads the vector at an index of operand k.
func (o *Op) load(k, width int, index string) string {
	in := "in" + strconv.Itoa(k)
	switch {
	case width == 1:
		return in + "[" + index + "]"
	case o.isScalar(k):
		return fmt.Sprintf("%s[%d * (%s)]", in, o.stride(width), index)
	case o.stride(width) == 3:
		return "vload3(" + index + ", " + in + ")"
	}
	return fmt.Sprintf("((global const %s *)%s)[%s]", o.operandType(k, width), in, index)
}

// store returns the statement that writes a result as the vector at an index.
func (o *Op) store(expr string, width int, index string) string {
	result := o.Ref.Out.Vector(width)
	switch o.stride(width) {
	case 1:
		return "out[" + index + "] = " + expr + ";"
	case 3:
		return "{ const " + result + " result = " + expr + "; vstore3(result, " + index + ", out); }"
	}
	return "((global " + result + " *)out)[" + index + "] = " + expr + ";"
}
