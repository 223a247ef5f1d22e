package table

import (
	"slices"

	"conform/class"
	"conform/typeinfo"
)

// record is the part of one buffer that each work-item has to itself.
type record struct {
	element typeinfo.Type
	lanes   []Lane
	// align is the strictest alignment of anything in it, in elements.
	align int
}

// add appends lanes at the next multiple of align, and returns where they start.
func (r *record) add(lanes []Lane, align int) int {
	r.align = max(r.align, align)
	for len(r.lanes)%align != 0 {
		r.lanes = append(r.lanes, Untouched)
	}
	r.lanes = append(r.lanes, lanes...)
	return len(r.lanes) - len(lanes)
}

// addVector appends a scalar or vector, aligned and padded as OpenCL C has it.
func (r *record) addVector(lanes []Lane) int {
	if len(lanes) == 3 {
		lanes = append(slices.Clip(lanes), Unspecified)
	}
	return r.add(lanes, len(lanes))
}

// stride returns the distance between two work-items' records, in elements.
func (r *record) stride() int { return RoundUp(len(r.lanes), r.align) }

// buffer returns the records of all work-items, one after the other.
func (r *record) buffer(items int) (typeinfo.Column, []class.Class) {
	stride := r.stride()
	column := typeinfo.NewColumn(r.element, items*stride)
	classes := slices.Repeat([]class.Class{class.Untouched}, items*stride)
	for item := range items {
		for j, lane := range r.lanes {
			bits, standing := lane(item)
			column.Set(item*stride+j, bits)
			classes[item*stride+j] = standing
		}
	}
	// A stray store is likeliest to write zero or a neighbour's value, so each gap gets one of its own.
	for i, standing := range classes {
		if standing == class.Untouched {
			column.Set(i, ordinary(r.element, 0x9e3779b97f4a7c15*uint64(i%255+1)))
		}
	}
	return column, classes
}

// RoundUp returns the least multiple of align that is at least n.
func RoundUp(n, align int) int { return (n + align - 1) / align * align }
