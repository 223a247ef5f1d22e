package conversions

import (
	"math"
	"slices"

	host "conform/conversions"
	"conform/harness/inputs"
	"conform/mtrand"
	"conform/typeinfo"
)

// domain derives a conversion's inputs from its pair of types.
func domain(c host.Conversion) *inputs.Domain {
	from, to, usual := c.From, c.To, inputs.Of(c.From)
	d := &inputs.Domain{Key: from.String() + " to " + to.String(), Type: from, Draw: usual.Draw}
	var edges func(from, to typeinfo.Type) []uint64
	switch {
	case from.IsFloat() && to.IsFloat():
		edges, d.Draw = narrowingEdges, func(r *mtrand.Rand) (uint64, uint64) { return drawNarrowing(from, min(from, to), r) }
	case from.IsFloat():
		edges, d.Draw = rangeEdges, func(r *mtrand.Rand) (uint64, uint64) { return drawForInteger(c, r) }
		if c.Saturate {
			d.Key += " and beyond"
		}
	case to.IsFloat():
		edges, d.Draw = tieEdges, func(r *mtrand.Rand) (uint64, uint64) { return drawForFloating(from, to, r) }
	default:
		edges = limitEdges
	}
	// The two lists take turns, since forms with literal operands use only the first few edges.
	d.Edges = inputs.Edges(from, func() []uint64 { return interleave(edges(from, to), usual.Edges()) })
	return d
}

func interleave(a, b []uint64) (both []uint64) {
	n := min(len(a), len(b))
	for i := range n {
		both = append(both, a[i], b[i])
	}
	return slices.Concat(both, a[n:], b[n:])
}

// limitEdges are an integer target's limits and their neighbours.
func limitEdges(_, to typeinfo.Type) []uint64 {
	low, high := to.Extend(to.Min()), to.Max()
	return []uint64{high, high + 1, low, low - 1, high - 1, low + 1, high + 2, low - 2}
}

// tieEdges are the integers that lie halfway between two values of a floating
// type, at every magnitude, and those that miss by one bit. The near misses
// are the ones that rounding through another type gets wrong.
func tieEdges(from, to typeinfo.Type) (edges []uint64) {
	for top := from.Bits() - 1; top > to.FractionBits(); top-- {
		first, half := uint64(1)<<top, uint64(1)<<(top-to.FractionBits()-1)
		for _, tie := range []uint64{first + half, first + 3*half, 2*first - half} {
			for _, v := range []uint64{tie + 1, tie, tie - 1, tie + half, tie - half} {
				edges = append(edges, v, -v)
			}
		}
	}
	return edges
}

// near returns the values of a floating type around each x, with both signs.
func near(t typeinfo.Type, xs []float64) (edges []uint64) {
	for _, step := range []uint64{0, math.MaxUint64, 1, math.MaxUint64 - 1, 2} {
		for _, x := range xs {
			edges = append(edges, host.FromFloat64(t, x, host.RTE)+step)
		}
	}
	return inputs.BothSigns(t, edges)
}

// rangeEdges are the floating values around an integer type's limits, and the
// ties at every magnitude.
func rangeEdges(from, to typeinfo.Type) []uint64 {
	past := 2 * float64(to.Max()/2+1)
	xs := []float64{past, past - 0.5, 0.5, 2.5, past - 1, 1.5, past + 0.5, past + 1, past - 1.5, past - 0.25, past + 0.25, 0.25, 0.75}
	for k := range 66 {
		p := math.Ldexp(1, k)
		xs = append(xs, p, p-0.5, p+0.5, p+1.5, p+1)
	}
	return near(from, xs)
}

// narrowingEdges are the ties of a narrower floating type in each of its
// binades, from below the least subnormal to the brink of overflow.
func narrowingEdges(from, to typeinfo.Type) []uint64 {
	if to >= from {
		return nil
	}
	normal := uint64(1) << to.FractionBits()
	values := []uint64{to.Max(), to.One(), 0, to.One() + 1, normal - 1, 1}
	for v := uint64(2); v < normal; v *= 2 {
		values = append(values, v, v+1, v-1)
	}
	for v := normal; v < to.Inf(); v += normal {
		values = append(values, v, v+1, v+normal-1)
	}
	var xs []float64
	for _, v := range values {
		x := to.Float64(v)
		gap := to.Float64(v|1) - to.Float64(v&^1)
		xs = append(xs, x+gap/2, x)
	}
	return near(from, xs)
}

// onTie makes the lowest bits of a value exactly a half, or one bit off it, and fixes them.
func onTie(bits, free uint64, dropped int, r *mtrand.Rand) (uint64, uint64) {
	if dropped < 1 || r.IntN(4) != 0 {
		return bits, free
	}
	low := uint64(1)<<dropped - 1
	return bits&^low | (low/2+uint64(r.IntN(3)))&low, free &^ low
}

// drawForInteger mostly gives values inside the target's range. Without
// saturation, it gives no others, since they have no particular result.
func drawForInteger(c host.Conversion, r *mtrand.Rand) (bits, free uint64) {
	from, top := c.From, c.To.Bits()-1
	if c.To.IsSigned() {
		top--
	}
	switch sort := r.IntN(16); {
	case c.Saturate && sort == 0:
		return inputs.Of(from).Draw(r)
	case c.Saturate:
		bits, free = inputs.DrawBinade(from, r, -2, top+2)
	case sort == 0:
		bits, free = inputs.DrawBinade(from, r, -from.Bias(), -2)
	default:
		bits, free = inputs.DrawBinade(from, r, -2, top)
	}
	exponent := int(bits&from.Inf()>>from.FractionBits()) - from.Bias()
	if !c.Saturate && exponent == top {
		// Stay short of the last sixty-fourth of the range, which may round past the limit.
		bit := uint64(1) << (from.FractionBits() - 1 - r.IntN(6))
		bits, free = bits&^bit, free&^bit
	}
	if !c.To.IsSigned() && (!c.Saturate || r.IntN(4) != 0) {
		bits &^= from.SignBit()
	}
	if exponent < 0 || exponent == top && top <= 6 {
		return bits, free
	}
	return onTie(bits, free, from.FractionBits()-exponent, r)
}

func drawForFloating(from, to typeinfo.Type, r *mtrand.Rand) (bits, free uint64) {
	if r.IntN(2) == 0 {
		return inputs.Of(from).Draw(r)
	}
	top := r.IntN(min(from.Bits(), to.Bias()+2))
	free = 1<<top - 1
	bits, free = onTie(1<<top|r.Uint64()&free, free, top-to.FractionBits(), r)
	if from.IsSigned() && r.IntN(2) == 0 {
		bits = -bits
	}
	return bits, free
}

// drawNarrowing gives finite values, mostly within the narrower type's range.
func drawNarrowing(from, to typeinfo.Type, r *mtrand.Rand) (bits, free uint64) {
	if r.IntN(8) == 0 {
		return inputs.DrawBinade(from, r, -from.Bias(), from.Bias())
	}
	bits, free = inputs.DrawBinade(from, r, -to.Bias()-to.FractionBits()-2, to.Bias()+1)
	return onTie(bits, free, from.FractionBits()-to.FractionBits(), r)
}
