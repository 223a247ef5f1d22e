// Package calls checks that values of every type cross function and kernel
// boundaries intact, and that the predefined macros describe the device.
package calls

import (
	"conform/harness/check"
	"conform/harness/table"
	"conform/typeinfo"
)

const name = "calls"

// Suite is "calls".
var Suite = check.Suite{Name: name, Cases: cases}

func cases() []check.Case {
	var declared []table.Case
	for _, t := range typeinfo.All {
		for _, width := range typeinfo.Widths {
			s := subject{t, width}
			declared = append(append(declared, s.functions()...), s.kernelArguments()...)
		}
	}
	return append(table.WithNoOpt(table.Cases(declared)), table.Cases(macros())...)
}

// subject is a type that is passed; a scalar has one lane.
type subject struct {
	element typeinfo.Type
	width   int
}

func (s subject) String() string { return s.element.Vector(s.width) }

func (s subject) declare(operation, form string, weight int, write func(*table.Table)) table.Case {
	return table.Case{Name: table.Name(name, operation, s.String(), form), Out: s.element, Weight: weight, Write: write}
}

// between returns three of s among scalars of other sizes, each of which
// leaves the next argument as badly aligned as it can.
func (s subject) between(t *table.Table) []subject {
	wide := typeinfo.Long
	if s.element.Size() == 8 || !t.Env.Device.Has(wide.Feature()) {
		wide = typeinfo.Int
	}
	return []subject{{typeinfo.Char, 1}, s, {typeinfo.UShort, 1}, s, {wide, 1}, {typeinfo.Char, 1}, s, {typeinfo.UShort, 1}}
}

func (s subject) member(name string, count int) table.Member {
	return table.Member{Name: name, Type: s.element, Width: s.width, Count: count}
}

// mixed returns a struct that holds s, alone and in an array, among smaller members.
func (s subject) mixed() table.Struct {
	char, ushort := subject{typeinfo.Char, 1}, subject{typeinfo.UShort, 1}
	return table.Struct{Members: []table.Member{char.member("first", 0), s.member("one", 0), ushort.member("middle", 0), s.member("many", 2), char.member("last", 0)}}
}

// inverted returns a value with every bit changed, or for a floating type its sign.
func inverted(v table.Value) table.Value {
	if v.Type.IsFloat() {
		return v.Map("-"+v.Expr, v.Type, func(bits uint64) uint64 { return bits ^ v.Type.SignBit() })
	}
	return v.Map("~"+v.Expr, v.Type, func(bits uint64) uint64 { return ^bits })
}

// observed returns a value and, for an integer scalar narrower than int, also
// its promotion: calling conventions differ on who extends such a value.
func observed(v table.Value) []table.Value {
	if len(v.Lanes) == 1 && v.Type < typeinfo.Int {
		return []table.Value{v, v.Convert(typeinfo.Int)}
	}
	return []table.Value{v}
}
