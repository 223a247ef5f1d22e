package judge

import (
	"math/bits"

	"conform/harness/check"
	"conform/typeinfo"
)

// traits is a set of things that wrong lanes may have in common: one bit for
// each operand and each of operandTraits, and one for a missing store.
type traits uint64

const (
	notStored traits = 1 << 63
	allTraits        = ^traits(0)
)

var operandTraits = [...]struct {
	text  string
	holds func(t typeinfo.Type, v uint64) bool
}{
	{"is NaN", typeinfo.Type.IsNaN},
	{"is infinite", typeinfo.Type.IsInf},
	{"is subnormal", typeinfo.Type.IsSubnormal},
	{"is zero", func(t typeinfo.Type, v uint64) bool { return v == 0 || t.IsFloat() && v == t.SignBit() }},
	{"is negative", func(t typeinfo.Type, v uint64) bool { return t.IsSigned() && v&t.SignBit() != 0 && !t.IsNaN(v) }},
	{"is its type's minimum", func(t typeinfo.Type, v uint64) bool { return t.IsSigned() && v == t.Min() }},
	{"is its type's maximum", func(t typeinfo.Type, v uint64) bool { return v == t.Max() }},
}

// narrow drops the traits that a wrong lane does not have.
func (s *traits) narrow(b *Block, lane int, got uint64) {
	if *s&notStored != 0 && !b.unwritten(lane, got) {
		*s &^= notStored
	}
	for rest := *s &^ notStored; rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros64(uint64(rest))
		k, trait := bit/len(operandTraits), operandTraits[bit%len(operandTraits)]
		if b.Data.Evaluate == nil || b.Data.Across > 0 || k >= len(b.In) || !trait.holds(b.In[k].Type, b.In[k].At(lane)) {
			*s &^= 1 << bit
		}
	}
}

func (s traits) list() (texts []string) {
	if s&notStored != 0 {
		texts = append(texts, "nothing is stored")
	}
	for rest := s &^ notStored; rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros64(uint64(rest))
		texts = append(texts, check.OperandName(bit/len(operandTraits))+" "+operandTraits[bit%len(operandTraits)].text)
	}
	return texts
}
