package ulp

import (
	"cmp"
	"iter"
	"math"
	"math/big"
	"slices"
	"sort"

	"conform/conversions"
	"conform/harness/check"
	"conform/typeinfo"
)

// Operands are the values on which one lane of a result depends.
type Operands struct {
	// A, B and C hold N lanes each, and Lane is the one whose result is wanted.
	A, B, C [4]float64
	N, Lane int
}

func (v *Operands) vector(k int) *[4]float64 { return [...]*[4]float64{&v.A, &v.B, &v.C}[k] }

// judge is the Tolerance that every kind of reference falls back on. It knows
// the specification's general rules, and works each lane out afresh.
type judge struct {
	mode Mode
	in   []typeinfo.Column
	want typeinfo.Column
	// width is how many lanes of each operand a result depends on.
	width int

	target func(Mode, Operands) Target
	// precise gives the true value of a loose target.
	precise func(v Operands, bits uint) *big.Float
	// others, if set, lists exact answers besides the target.
	others func(Mode, Operands) []float64
}

func (j *judge) operands(lane int) Operands {
	v := Operands{N: j.width, Lane: lane % j.width}
	for k, c := range j.in {
		for i := range v.N {
			v.vector(k)[i] = decode(c.Type, c.At(lane-v.Lane+i))
		}
	}
	return v
}

// readings yields the operands, then each way in which the device may flush them.
func (j *judge) readings(lane int) iter.Seq[Operands] {
	return func(yield func(Operands) bool) { j.flushFrom(0, j.operands(lane), yield) }
}

func (j *judge) flushFrom(position int, v Operands, yield func(Operands) bool) bool {
	if !j.mode.Flush || position == len(j.in)*v.N {
		return yield(v)
	}
	if !j.flushFrom(position+1, v, yield) {
		return false
	}
	if x := &v.vector(position / v.N)[position%v.N]; j.mode.Subnormal(*x) {
		for _, zero := range [...]float64{0, math.Copysign(0, -1)} {
			if *x = zero; !j.flushFrom(position+1, v, yield) {
				return false
			}
		}
	}
	return true
}

// matches reports whether got is the exact answer x: rounded, or flushed.
func (j *judge) matches(x float64, got uint64) bool {
	t := j.want.Type
	if math.IsNaN(x) {
		return t.IsNaN(got)
	}
	return got == encode(t, x, j.mode.Rounding) || j.mayBeFlushed(got) && j.mode.Subnormal(x)
}

func (j *judge) mayBeFlushed(got uint64) bool {
	t := j.want.Type
	return j.mode.Flush && t.IsFloat() && got&^t.SignBit() == 0
}

func (j *judge) preciseAt(v Operands) func(uint) *big.Float {
	return func(bits uint) *big.Float { return j.precise(v, bits) }
}

// accepts reports whether got is right for one reading of the operands.
func (j *judge) accepts(v Operands, got uint64) bool {
	if j.others != nil && slices.ContainsFunc(j.others(j.mode, v), func(x float64) bool { return j.matches(x, got) }) {
		return true
	}
	t, g := j.want.Type, j.target(j.mode, v)
	switch {
	case g.free():
		return true
	case !g.loose():
		return j.matches(g.Value.Float64(), got)
	}
	return j.flushed(&g, v, got) || !t.IsNaN(got) && g.within(t, t.Float64(got), j.preciseAt(v))
}

// flushed reports whether got is a zero that may stand for a loose target. A
// conforming result is flushed if it is subnormal, even where the true value is not.
func (j *judge) flushed(g *Target, v Operands, got uint64) bool {
	if !j.mayBeFlushed(got) {
		return false
	}
	t := j.want.Type
	largest := math.Copysign(t.Float64(1<<t.FractionBits()-1), g.Value.Hi)
	return g.subnormal(j.mode, j.preciseAt(v)) || g.Bound != Unbounded && g.within(t, largest, j.preciseAt(v))
}

// Allows implements [check.Tolerance].
func (j *judge) Allows(lane int, got uint64) bool {
	if t := j.want.Type; t.IsNaN(got) && t.IsNaN(j.want.At(lane)) {
		return true
	}
	for v := range j.readings(lane) {
		if j.accepts(v, got) {
			return true
		}
	}
	return false
}

// Allowed implements [check.Tolerance].
func (j *judge) Allowed(lane int) (spans []check.Span) {
	t := j.want.Type
	only := func(bits uint64) { spans = append(spans, check.Span{Low: bits, High: bits}) }
	exactly := func(x float64) {
		if math.IsNaN(x) {
			spans = append(spans, check.NaNs(t)...)
		} else {
			only(encode(t, x, j.mode.Rounding))
		}
	}
	for v := range j.readings(lane) {
		switch g := j.target(j.mode, v); {
		case g.free():
			return []check.Span{{Low: 0, High: t.Mask()}}
		case g.loose():
			spans = append(spans, j.interval(&g, v)...)
		default:
			exactly(g.Value.Float64())
		}
		if j.others != nil {
			for _, x := range j.others(j.mode, v) {
				exactly(x)
			}
		}
		for _, zero := range [...]uint64{0, t.SignBit()} {
			if j.mayBeFlushed(zero) && j.accepts(v, zero) {
				only(zero)
			}
		}
	}
	return merged(t, spans)
}

// interval returns the values within the bound of a loose target.
func (j *judge) interval(g *Target, v Operands) (spans []check.Span) {
	t := j.want.Type
	centre := rank(t, encode(t, g.Value.Float64(), conversions.RTE))
	// reach finds the last value inside, on the way from the centre to an infinity.
	reach := func(direction int64) int64 {
		last := centre
		for _, stop := range [...]int64{0, int64(t.Inf())} {
			// Two legs, so that no difference of ranks overflows.
			end := direction*stop + min(direction, 0)
			if steps := direction * (end - last); (end-last >= 0) == (direction > 0) && steps > 0 {
				from := last
				inside := sort.Search(int(steps), func(i int) bool {
					return !g.within(t, t.Float64(unrank(t, from+direction*int64(i+1))), j.preciseAt(v))
				})
				if last += direction * int64(inside); last != end {
					break
				}
			}
		}
		return last
	}
	low, high := reach(-1), reach(1)
	if high >= 0 {
		spans = append(spans, check.Span{Low: unrank(t, max(low, 0)), High: unrank(t, high)})
	}
	if low < 0 {
		spans = append(spans, check.Span{Low: unrank(t, min(high, -1)), High: unrank(t, low)})
	}
	return spans
}

// merged sorts spans, and joins those that touch. NaNs stay apart from numbers.
func merged(t typeinfo.Type, spans []check.Span) (joined []check.Span) {
	slices.SortFunc(spans, func(a, b check.Span) int { return cmp.Compare(a.Low, b.Low) })
	for _, s := range spans {
		if n := len(joined) - 1; n >= 0 && (s.Low <= joined[n].High || s.Low-1 == joined[n].High && t.IsNaN(s.Low) == t.IsNaN(s.Low-1)) {
			joined[n].High = max(joined[n].High, s.High)
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

// measure returns the error of a lane and its bound, under the reading of the
// operands that is kindest to it. The error is infinite if there is no distance
// to measure.
func (j *judge) measure(lane int, got uint64) (units, bound float64) {
	t := j.want.Type
	units = math.Inf(1)
	if t.IsNaN(got) || t.IsInf(got) {
		return units, 0
	}
	for v := range j.readings(lane) {
		g := j.target(j.mode, v)
		if g.Bound != 0 {
			bound = g.Bound
		}
		switch {
		case !g.loose() && j.matches(g.Value.Float64(), got), g.loose() && j.flushed(&g, v, got):
			return math.Inf(1), 0
		case g.loose():
			d, borderline := g.distance(t, t.Float64(got))
			if d > g.Bound && g.Bound > 0 && g.within(t, t.Float64(got), j.preciseAt(v)) {
				// More bits have shown the estimate to be too high.
				if borderline {
					d /= 2
				}
				d = min(d, g.Bound)
			}
			units = min(units, d)
		}
	}
	return units, bound
}
