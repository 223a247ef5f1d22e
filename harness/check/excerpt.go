package check

import "conform/class"

// Excerpt is a piece of a check's data, as a reproducer holds it.
type Excerpt struct {
	Part, Block int
	// Items lists the work-items to keep, or is nil for the whole block. It is
	// only for a check that is [Check.Divisible].
	Items []int
}

// Divisible reports whether any of a check's work-items can run without the others.
func (c *Check) Divisible() bool { return c.Kernel == nil && c.Data.Evaluate != nil }

// Of returns a check with the code of c, and the excerpt as its only block.
func (e *Excerpt) Of(c *Check) *Check {
	cut, data := *c, *c.Data
	cut.Data, data.Key = &data, ""
	data.Parts = func() []Part {
		return []Part{{Blocks: 1, Fill: func(_ int, into *Block) { *into = e.Fill(c) }}}
	}
	return &cut
}

// Fill computes the excerpt of a check.
func (e *Excerpt) Fill(c *Check) Block {
	var whole Block
	if c.Data.Parts()[e.Part].Fill(e.Block, &whole); e.Items == nil {
		return whole
	}
	var lanes []int
	var b Block
	for _, item := range e.Items {
		for lane := item * c.Stride; lane < (item+1)*c.Stride; lane++ {
			lanes = append(lanes, lane)
		}
	}
	for _, in := range whole.In {
		b.In = append(b.In, in.Pick(lanes))
	}
	b.Want, b.Classes = whole.Want.Pick(lanes), make([]class.Class, len(lanes))
	for i, lane := range lanes {
		b.Classes[i] = whole.Classes[lane]
	}
	if whole.Tolerance != nil {
		b.Tolerance = gathered{whole.Tolerance, lanes}
	}
	return b
}

// gathered is the tolerance of some lanes of a block.
type gathered struct {
	whole Tolerance
	lanes []int
}

func (g gathered) Allows(lane int, got uint64) bool { return g.whole.Allows(g.lanes[lane], got) }
func (g gathered) Allowed(lane int) []Span          { return g.whole.Allowed(g.lanes[lane]) }
