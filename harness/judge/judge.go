// Package judge compares what a device wrote with what a block expects, and
// adds the findings up into a case's outcome.
package judge

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"conform/class"
	"conform/harness/check"
	"conform/results"
	"conform/typeinfo"
)

// keptMismatches is how many wrong lanes an outcome describes.
const keptMismatches = 8

// Verdict is what one output of one block amounts to. It does not depend on
// which case produced it.
type Verdict struct {
	// Lanes were compared. Wrong ones fail; Uncustomary ones only warn.
	Lanes, Wrong, Uncustomary int
	// NoPoison says that flipping the output's [PoisonBits] would put one of those lanes right.
	NoPoison bool

	// wrong and uncustomary describe the first few of each.
	wrong, uncustomary findings
	accuracy           *results.Accuracy
}

type findings struct {
	mismatches []results.Mismatch
	traits     traits
}

// Clean reports whether every lane was right.
func (v *Verdict) Clean() bool { return v.Wrong+v.Uncustomary == 0 }

// PoisonBits are flipped in a right answer to make a wrong one. They include
// every type's sign and top exponent bit. They are not all the bits, since
// real faults give the complement: the minimum in place of the maximum.
const PoisonBits uint64 = 0xc7c7c7c7c7c7c7c7

// Poison writes what an output must hold before a launch: at each lane,
// something other than the right answer, unless the lane must stay untouched.
func Poison(b *check.Block, into []byte) {
	words, want := typeinfo.Lanes[uint64](typeinfo.Column{Bytes: into}), typeinfo.Lanes[uint64](b.Want)
	for i, w := range want {
		words[i] = w ^ PoisonBits
	}
	for i := 8 * len(want); i < len(b.Want.Bytes); i++ {
		into[i] = b.Want.Bytes[i] ^ byte(PoisonBits&0xff)
	}
	if class.Count(b.Classes, class.Untouched) > 0 {
		poison := typeinfo.Column{Type: b.Want.Type, Bytes: into}
		for i, c := range b.Classes {
			if c == class.Untouched {
				poison.Set(i, b.Want.At(i))
			}
		}
	}
}

// Block judges the outputs of the cases that share one block of data.
type Block struct {
	check.Block
	Data *check.Data

	exact Verdict
	// judged remembers recent outputs other than Want: widths tend to agree.
	judged []judged
}

type judged struct {
	output  []byte
	verdict *Verdict
}

// Fill computes a block of a part, reusing b's memory.
func (b *Block) Fill(data *check.Data, part check.Part, block int) {
	part.Fill(block, &b.Block)
	b.Data, b.judged, b.exact = data, b.judged[:0], Verdict{Lanes: class.CountCompared(b.Classes)}
}

// Judge returns the verdict on an output. It stays valid until the next Fill.
func (b *Block) Judge(output []byte) *Verdict {
	meter, _ := b.Tolerance.(check.Meter)
	if meter == nil && b.Observe == nil && bytes.Equal(output, b.Want.Bytes) {
		return &b.exact
	}
	for _, j := range b.judged {
		if bytes.Equal(output, j.output) {
			return j.verdict
		}
	}
	got, want := typeinfo.Column{Type: b.Want.Type, Bytes: output}, b.Want
	if b.Observe != nil {
		want = b.Observe(got)
	}
	v := b.verdict(got, want, meter)
	const remembered = 2
	b.judged = slices.Grow(b.judged, 1)[:min(len(b.judged)+1, remembered)]
	last := &b.judged[len(b.judged)-1]
	last.output, last.verdict = append(last.output[:0], output...), v
	return v
}

func (b *Block) verdict(got, want typeinfo.Column, meter check.Meter) *Verdict {
	m := check.Measurement{Lane: -1}
	if meter != nil {
		m = meter.Measure(got)
	}
	// A meter has seen every lane. Only where it has no bound may it have let poison pass.
	v, excused := &Verdict{Lanes: b.exact.Lanes}, 0
	if !m.Right || m.Lane < 0 || m.Bound < 0 {
		v, excused = b.compare(got, want, false)
	}
	if excused > b.exact.Lanes/coincidence {
		v, _ = b.compare(got, want, true)
	}
	if m.Lane >= 0 {
		v.accuracy = &results.Accuracy{ULP: m.ULP, Bound: m.Bound, Operands: b.Data.Operands(&b.Block, m.Lane)}
	}
	return v
}

// Where a tolerance is wide enough to allow a lane's poison, the device may
// have computed it by coincidence, but not in more than one lane in this many.
const coincidence = 64

// compare also counts the lanes that hold their poison and that the tolerance
// excused. If strict is set, it excuses none of those.
func (b *Block) compare(got, want typeinfo.Column, strict bool) (v *Verdict, excused int) {
	v = &Verdict{Lanes: b.exact.Lanes}
	v.wrong.traits, v.uncustomary.traits = allTraits, allTraits
	for lane := range got.Differences(want) {
		standing, bits := b.Classes[lane], got.At(lane)
		if !standing.Compared() {
			continue
		}
		if b.Tolerance != nil && b.Tolerance.Allows(lane, bits) {
			if !b.unwritten(lane, bits) {
				continue
			}
			if excused++; !strict {
				continue
			}
		}
		count, found := &v.Wrong, &v.wrong
		if standing == class.Customary {
			count, found = &v.Uncustomary, &v.uncustomary
		}
		if *count++; *count <= keptMismatches {
			found.mismatches = append(found.mismatches, results.Mismatch{
				Index: lane, Operands: b.Data.Operands(&b.Block, lane), Want: b.expected(want, lane), Got: b.actual(lane, bits),
			})
		}
		found.traits.narrow(b, lane, bits)
		flipped := bits ^ PoisonBits&want.Type.Mask()
		v.NoPoison = v.NoPoison || flipped == want.At(lane) || b.Tolerance != nil && b.Tolerance.Allows(lane, flipped)
	}
	return v, excused
}

// unwritten reports whether a lane still holds its poison.
func (b *Block) unwritten(lane int, got uint64) bool {
	return got == b.Want.At(lane)^PoisonBits&b.Want.Type.Mask() && b.Classes[lane] != class.Untouched
}

func (b *Block) actual(lane int, got uint64) string {
	text := b.Want.Type.Format(got)
	if b.unwritten(lane, got) {
		text += ", as before the launch"
	}
	return text
}

// expected describes the right answers for a lane.
func (b *Block) expected(want typeinfo.Column, lane int) string {
	t := want.Type
	answers := []string{t.Format(want.At(lane))}
	if b.Classes[lane] == class.Untouched {
		return "no store, leaving " + answers[0]
	}
	if b.Tolerance == nil {
		return answers[0]
	}
	for _, span := range b.Tolerance.Allowed(lane) {
		text := t.Format(span.Low)
		switch {
		case t.IsNaN(span.Low) && t.IsNaN(span.High):
			text = "any NaN"
		case span.High != span.Low:
			text = fmt.Sprintf("%s to %s", text, t.Format(span.High))
		}
		if !slices.Contains(answers, text) {
			answers = append(answers, text)
		}
	}
	return strings.Join(answers, " or ")
}
