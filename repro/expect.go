package repro

import (
	"slices"

	"conform/class"
	"conform/harness/check"
	"conform/harness/judge"
	"conform/results"
	"conform/typeinfo"
)

// listedLanes is how many lanes of a large table a file compares.
const listedLanes = 256

// expectation is what a C file compares.
type expectation struct {
	// Lanes are the output elements that are compared, and Before what they hold at the launch.
	Lanes  []int
	Before typeinfo.Column
	// Want holds a value for each of them. There are several such rows where
	// the driver chooses the work-group size, and any one may match.
	Want []typeinfo.Column
	Also []alternative
}

// alternative is further right answers for the lane at an index of Lanes.
type alternative struct {
	Index int
	check.Span
}

func (r *reproducer) expect(c *check.Check, b *check.Block) *expectation {
	e := &expectation{Lanes: r.lanes(c, b)}
	pick := func(column typeinfo.Column) typeinfo.Column { return column.Pick(e.Lanes) }
	poison := typeinfo.NewColumn(b.Want.Type, b.Want.Len())
	judge.Poison(b, poison.Bytes)
	e.Before, e.Want = pick(poison), []typeinfo.Column{pick(b.Want)}
	if b.Observe != nil {
		e.Want = nil
		eachChoice(c.Kernel.Range.Global, b, func(want typeinfo.Column) { e.Want = append(e.Want, pick(want)) })
	}
	for i := 0; i < len(e.Lanes) && b.Tolerance != nil; i++ {
		for _, span := range b.Tolerance.Allowed(e.Lanes[i]) {
			e.Also = append(e.Also, alternative{i, span})
		}
	}
	return e
}

// lanes chooses the lanes to compare: all, unless the data could not be cut down to a few.
func (r *reproducer) lanes(c *check.Check, b *check.Block) []int {
	var compared, wrong []int
	for lane, standing := range b.Classes {
		// A correct driver may differ from custom.
		if standing.Compared() && (standing != class.Customary || r.Outcome.Status == results.Warn) {
			compared = append(compared, lane)
		}
	}
	for _, m := range r.Outcome.Mismatches {
		// Mismatches that are not confirmed count lanes in the whole block.
		if r.Confirmed || r.Excerpt.Items == nil && m.Part == r.Excerpt.Part && m.Block == r.Excerpt.Block {
			wrong = append(wrong, m.Index)
		}
	}
	switch {
	case b.Observe != nil:
		// Each lane is listed again for each choice, so there is room for the choice and one more.
		lanes := append(slices.Clone(compared[:len(c.Kernel.Range.Global)]), append(wrong, compared[len(compared)-1])[0])
		slices.Sort(lanes)
		return slices.Compact(lanes)
	case len(compared) <= listedLanes:
		return compared
	case len(wrong) > 0:
		return wrong
	case r.Excerpt.Items != nil:
		return compared
	}
	return compared[:listedLanes]
}

// eachChoice visits the right output for each work-group size that a driver may choose.
func eachChoice(global []int, b *check.Block, visit func(want typeinfo.Column)) {
	claim, choices := typeinfo.NewColumn(b.Want.Type, b.Want.Len()), 1
	for _, size := range global {
		choices *= size
	}
	for n := range choices {
		for d, size := range global {
			claim.Set(d, uint64(n%size+1))
			n /= size
		}
		want := b.Observe(claim)
		if slices.Equal(want.Slice(0, len(global)).Bytes, claim.Slice(0, len(global)).Bytes) {
			visit(want)
		}
	}
}
