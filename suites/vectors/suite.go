// Package vectors checks the vector types themselves: their size and
// alignment, literals, components, shuffles, loads and stores.
package vectors

import (
	"slices"

	"conform/harness/check"
	"conform/harness/op"
	"conform/harness/table"
	"conform/typeinfo"
)

const name = "vectors"

// Suite is "vectors".
var Suite = check.Suite{Name: name, Cases: cases}

func cases() []check.Case {
	var declared []table.Case
	for _, family := range []struct {
		widths []int
		cases  func(vector) []table.Case
	}{
		{typeinfo.Widths, sizes},
		{typeinfo.Widths, alignments},
		{typeinfo.Widths, members},
		{typeinfo.VectorWidths, literals},
		{typeinfo.VectorWidths, swizzles},
		{shuffleWidths, shuffles},
		{typeinfo.VectorWidths, loadsAndStores},
	} {
		for _, t := range typeinfo.All {
			for _, width := range family.widths {
				declared = append(declared, family.cases(vector{t, width})...)
			}
		}
	}
	return slices.Concat(table.WithNoOpt(table.Cases(declared)), op.Cases(name, padded(), 0))
}

// vector is the type under test; a scalar has one lane.
type vector struct {
	element typeinfo.Type
	width   int
}

func (v vector) String() string { return v.element.Vector(v.width) }

// size is also the alignment.
func (v vector) size() int { return v.element.VectorSize(v.width) }

// moves declares a case whose output is lanes of v.
func (v vector) moves(operation, form string, weight int, write func(*table.Table)) table.Case {
	return table.Case{Name: table.Name(name, operation, v.String(), form), Out: v.element, Weight: weight, Write: write}
}

// measures declares a case whose output is numbers about v.
func (v vector) measures(operation, form string, weight int, write func(*table.Table)) table.Case {
	c := v.moves(operation, form, weight, write)
	c.Out, c.Needs, c.Items = typeinfo.UInt, check.NeedsOf(v.element), 3
	return c
}

// number is the expectation that an expression gives n.
func number(expr string, n int) table.Value { return table.Constant(expr, typeinfo.UInt, uint64(n)) }
