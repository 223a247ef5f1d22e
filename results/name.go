package results

import "strings"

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
func (n Name) Element() string { return strings.TrimRight(n.Type, "0123456789") }

// Width is the width as the name spells it, and "1" for a scalar.
func (n Name) Width() string {
	if width := n.Type[len(n.Element()):]; width != "" {
		return width
	}
	return "1"
}
