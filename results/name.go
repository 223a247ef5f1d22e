package results

import (
	"slices"
	"strings"

	"conform/typeinfo"
)

// Name is a case name taken apart: suite/operation/type/form.
type Name struct {
	Suite, Operation string
	// Type includes the width, and Form holds all remaining segments.
	Type, Form string
}

// ParseName splits a case name. Segments that it lacks are left empty.
func ParseName(name string) Name {
	var n Name
	n.Suite, name, _ = strings.Cut(name, "/")
	n.Operation, name, _ = strings.Cut(name, "/")
	n.Type, n.Form, _ = strings.Cut(name, "/")
	return n
}

// Element is the type without its width: "long" for "long4".
func (n Name) Element() string {
	if !n.Typed() {
		return n.Type
	}
	return n.stem()
}

func (n Name) stem() string { return strings.TrimRight(n.Type, "0123456789") }

// Typed reports whether the third segment is an OpenCL C type. Where a case
// has no operand, it names something else, such as an NDRange or a macro.
func (n Name) Typed() bool {
	stem := n.stem()
	return slices.ContainsFunc(typeinfo.All, func(t typeinfo.Type) bool { return t.String() == stem })
}

// Width is the width as the name spells it, and "1" for a scalar.
func (n Name) Width() string {
	if width := n.Type[len(n.Element()):]; width != "" {
		return width
	}
	return "1"
}
