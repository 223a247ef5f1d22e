package ulp

import (
	"bytes"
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
	// own ULP. It is zero for an edge case, and means nothing unless the
	// wanted value is above the smallest normal one.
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

// mostSteps keeps an error in the unit of offsets from overflowing.
const mostSteps = 1 << 40

// estimate returns the error of a lane in the unit of offsets, and whether that
// is surely allowed. It gives up on anything but a normal result near to the
// wanted one.
func (m *meter[B]) estimate(lane int, got B) (units int64, sure bool) {
	want, offset := m.wanted[lane], int64(m.offsets[lane])
	steps, size := int64(got)-int64(want), want<<1>>1
	switch {
	case size > m.inf:
		return 0, got<<1 > m.inf<<1
	case size == m.inf || size <= m.fraction+1:
		return 0, steps == 0
	case steps == 0:
		return max(offset, -offset), true
	case uint64(steps+mostSteps) > 2*mostSteps:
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

// survey is the state of one measurement.
type survey struct {
	check.Measurement
	// record is the worst error in the unit of offsets.
	record int64
}

// Measure implements [check.Meter].
func (m *meter[B]) Measure(got typeinfo.Column) check.Measurement {
	s := survey{Measurement: check.Measurement{Lane: -1, Bound: m.bound, Right: true}}
	results := typeinfo.Lanes[B](got)
	var scratch [chunk]uint16
	for from := 0; from < len(results); from += chunk {
		to := min(from+chunk, len(results))
		if !bytes.Equal(got.Slice(from, to).Bytes, m.want.Slice(from, to).Bytes) {
			m.inspect(&s, from, results, differing(results[from:to], m.wanted[from:to], m.inf, &scratch))
		}
	}
	// A wanted value is at most half an ULP off, which is seldom the worst.
	for i := 0; i < len(results) && s.record < 1<<(offsetBits-1); i++ {
		if i += within(m.offsets[i:], s.record); i < len(results) && results[i] == m.wanted[i] {
			m.consider(&s, i, results[i])
		}
	}
	if s.Lane < 0 && s.Right {
		// No lane had any error.
		s.Lane = slices.IndexFunc(m.classes, class.Class.Compared)
	}
	return s.Measurement
}

// within counts the first offsets whose magnitude is at most limit.
func within(offsets []int16, limit int64) int {
	for i, offset := range offsets {
		if uint64(int64(offset)+limit) > uint64(2*limit) {
			return i
		}
	}
	return len(offsets)
}

// differing lists the lanes in which got is not want, counting all NaNs as one.
// It has no branch, which random operands would defeat.
func differing[B lane](got, want []B, inf B, scratch *[chunk]uint16) []uint16 {
	n, want := 0, want[:len(got)]
	for i, bits := range got {
		scratch[n&(chunk-1)] = uint16(i)
		differs := bits ^ want[i]
		if min(bits<<1, want[i]<<1) > inf<<1 {
			differs = 0
		}
		if differs != 0 {
			n++
		}
	}
	return scratch[:n]
}

// inspect considers some lanes, counted from the given one. The usual kind is
// dismissed here: in the wanted value's binade, and no worse than the record.
func (m *meter[B]) inspect(s *survey, from int, results []B, lanes []uint16) {
	near, normals := uint64(m.fraction)&(mostSteps-1), m.inf-m.fraction-1
	for _, lane := range lanes {
		i := from + int(lane)
		got, want, offset, limit := results[i], m.wanted[i], int64(m.offsets[i]), min(s.record, m.safe)
		units := (int64(got)-int64(want))<<offsetBits - offset
		if uint64(units+limit) > uint64(2*limit) || uint64(got^want) > near ||
			offset == 0 || want&m.fraction == 0 || want<<1>>1-m.fraction-1 >= normals {
			m.consider(s, i, got)
		}
	}
}

func (m *meter[B]) consider(s *survey, lane int, got B) {
	e, sure := m.estimate(lane, got)
	if sure && e <= s.record || !m.classes[lane].Compared() {
		return
	}
	units := float64(e) / (1 << offsetBits)
	if want := m.wanted[lane]; !sure || want&m.fraction == 0 && got != want {
		s.Right = s.Right && (sure || m.judge.Allows(lane, uint64(got)))
		units, _ = m.measure(lane, uint64(got))
	}
	if !math.IsInf(units, 0) && units > s.ULP {
		s.Lane, s.ULP, s.record = lane, units, int64(math.Ceil(min(units, mostSteps)*(1<<offsetBits)))
	}
}
