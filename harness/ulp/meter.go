package ulp

import (
	"math"
	"slices"

	"conform/class"
	"conform/harness/check"
	"conform/typeinfo"
)

// offsetBits is how finely a meter divides an ULP.
const offsetBits = 16

// meter settles most lanes in integers, from where the true value lies between
// its neighbours. It leaves the rest to the judge.
type meter[B lane] struct {
	judge
	function *Bounded
	classes  []class.Class
	wanted   []B
	// offsets holds how far each true magnitude is above the wanted one, in its
	// own ULP. It is zero for an edge case, and for any result that is not normal.
	offsets []int16
	// fraction masks the stored significand, and inf is positive infinity.
	fraction, inf B
	bound         float64
	// An error up to safe, in the unit of offsets, is within the bound despite
	// that of the reference.
	safe int64
}

func newMeter[B lane](b *Bounded, j judge, classes []class.Class, referenceError float64) *meter[B] {
	t := j.want.Type
	m := &meter[B]{
		judge: j, function: b, classes: classes, wanted: typeinfo.Lanes[B](j.want), offsets: make([]int16, len(classes)),
		fraction: 1<<t.FractionBits() - 1, inf: B(t.Inf()), bound: b.Bounds.In(j.mode), safe: math.MaxInt64,
	}
	if m.bound != Unbounded {
		m.safe = int64((m.bound-math.Ldexp(referenceError, t.FractionBits()+1))*(1<<offsetBits)) - 4
	}
	return m
}

// ones returns all ones for true, and zero for false.
func ones(condition bool) uint64 {
	var bit uint64
	if condition {
		bit = 1
	}
	return -bit
}

// mostSteps keeps an error in the unit of offsets from overflowing.
const mostSteps = 1 << 40

// estimate returns the error of a lane in the unit of offsets, and whether that
// is surely allowed. It gives up on anything but a normal result near to the
// wanted one.
func (m *meter[B]) estimate(lane int, got B) (units int64, sure bool) {
	want, offset := m.wanted[lane], int64(m.offsets[lane])
	steps, size := int64(got)-int64(want), want<<1>>1
	switch {
	case steps == 0:
		return max(offset, -offset), true
	case size > m.inf:
		return 0, got<<1 > m.inf<<1
	case size == m.inf || size <= m.fraction+1 || uint64(steps+mostSteps) > 2*mostSteps:
		return 0, false
	case offset == 0 && m.isPrescribed(lane):
		return 0, false
	case want&m.fraction != 0:
		units = steps<<offsetBits - offset
		units = max(units, -units)
		return units, want^got <= m.fraction && units <= m.safe
	}
	// Above a power of two the values are twice as far apart. Only the smaller
	// ULP is safe, though the true value may well have the larger.
	units = max(steps, 2*steps)<<offsetBits - max(offset, 2*offset)
	units = max(units, -units)
	sure = max(steps, -steps) <= int64(m.fraction) && units <= m.safe
	if offset > 0 || offset == 0 && steps > 0 {
		units /= 2
	}
	return units, sure
}

func (m *meter[B]) isPrescribed(lane int) bool {
	var operands [2]float64
	for k, c := range m.in {
		operands[k] = decode(c.Type, c.At(lane))
	}
	_, ok := m.function.prescribed(operands[0], operands[1])
	return ok
}

// Allows implements [check.Tolerance].
func (m *meter[B]) Allows(lane int, got uint64) bool {
	_, sure := m.estimate(lane, B(got))
	return sure || m.judge.Allows(lane, got)
}

// unremarkable counts the first results that are plainly right, with an error
// up to limit. Nearly all lanes end here, so it has one branch for each.
func (m *meter[B]) unremarkable(from int, results []B, limit int64) int {
	wanted, offsets := m.wanted[from:][:len(results)], m.offsets[from:][:len(results)]
	fraction, nans := m.fraction, m.inf<<1
	// A result near to the wanted one shares these bits with it.
	shared := ^(uint64(fraction) & (mostSteps - 1))
	for i, got := range results {
		want, offset := wanted[i], int64(offsets[i])
		counts := ones(min(want<<1, got<<1) <= nans)
		units := (int64(got)-int64(want))<<offsetBits&int64(counts) - offset
		telling := shared | ones(offset == 0) | ones(want&fraction == 0)
		if uint64(want^got)&counts&telling|ones(uint64(units+limit) > uint64(2*limit)) != 0 {
			return i
		}
	}
	return len(results)
}

// Measure implements [check.Meter].
func (m *meter[B]) Measure(got typeinfo.Column) check.Measurement {
	worst := check.Measurement{Lane: -1, Bound: m.bound, Right: true}
	results := typeinfo.Lanes[B](got)[:len(m.wanted)]
	// record is the worst error in the unit of offsets.
	record := int64(0)
	for i := 0; i < len(results); i++ {
		if i += m.unremarkable(i, results[i:], min(record, m.safe)); i == len(results) {
			break
		}
		e, sure := m.estimate(i, results[i])
		if sure && e <= record || !m.classes[i].Compared() {
			continue
		}
		units, bits := float64(e)/(1<<offsetBits), uint64(results[i])
		if !sure || m.wanted[i]&m.fraction == 0 && results[i] != m.wanted[i] {
			worst.Right = worst.Right && (sure || m.judge.Allows(i, bits))
			units, _ = m.measure(i, bits)
		}
		if !math.IsInf(units, 0) && units > worst.ULP {
			worst.Lane, worst.ULP, record = i, units, int64(math.Ceil(min(units, mostSteps)*(1<<offsetBits)))
		}
	}
	if worst.Lane < 0 && worst.Right {
		// No lane had any error.
		worst.Lane = slices.IndexFunc(m.classes, class.Class.Compared)
	}
	return worst
}
