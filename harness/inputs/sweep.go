package inputs

import (
	"fmt"
	"slices"

	"conform/mtrand"
	"conform/typeinfo"
)

// BlockLanes is the length of each block of a sweep.
const BlockLanes = Period * 1024

// Sweep is a long run of inputs described so briefly that a device can
// generate it: one block's worth of pattern, and one key a block.
type Sweep struct {
	// Key is shared by the sweeps that have the same blocks, as far as both go.
	Key    string
	Blocks int
	// Patterns and Keys have one entry for each operand.
	Patterns []Pattern
	Keys     [][]uint64
}

// Pattern gives an operand's lanes. In the block with a given key, a lane has
// the Free bits of Base + key, and the other bits of Base.
type Pattern struct {
	Base, Free typeinfo.Column
}

// Fill generates one block into a column for each operand.
func (s *Sweep) Fill(block int, into []typeinfo.Column) {
	for k, p := range s.Patterns {
		into[k].Reset(p.Base.Type, BlockLanes)
		p.Fill(s.Keys[k][block], into[k])
	}
}

// Fill generates the block that has the given key.
func (p Pattern) Fill(key uint64, into typeinfo.Column) {
	// The lanes of a 64-bit word are added at once, with the carries between them held back.
	t := p.Base.Type
	tops, keys := t.Repeat(t.SignBit()), t.Repeat(key)
	low, high := keys&^tops, keys&tops
	base := typeinfo.Lanes[uint64](p.Base)
	free, out := typeinfo.Lanes[uint64](p.Free)[:len(base)], typeinfo.Lanes[uint64](into)[:len(base)]
	for i, b := range base {
		rest := b &^ tops
		out[i] = b ^ ((rest+low)^rest^high)&free[i]
	}
}

var patterns memo[Pattern]

// Random returns a sweep of random values. A longer one starts with a shorter one.
func Random(operands []Operand, seed uint64, blocks int) *Sweep {
	s := &Sweep{Key: fmt.Sprint("seed ", seed, " ", Key(operands)), Blocks: blocks}
	for k, o := range operands {
		name := fmt.Sprint(k, " ", Key(operands[k:k+1]))
		s.Patterns = append(s.Patterns, patterns.get(fmt.Sprint(seed, " ", name), func() Pattern {
			return drawPattern(o, mtrand.Stream(seed, name))
		}))
		r, keys := mtrand.Stream(seed, "keys "+name), make([]uint64, blocks)
		for b := 1; b < blocks; b++ {
			keys[b] = r.Uint64()
		}
		s.Keys = append(s.Keys, keys)
	}
	return s
}

func newPattern(t typeinfo.Type) Pattern {
	return Pattern{typeinfo.NewColumn(t, BlockLanes), typeinfo.NewColumn(t, BlockLanes)}
}

func drawPattern(o Operand, r *mtrand.Rand) Pattern {
	p := newPattern(o.Type)
	var bits, free uint64
	for i := range BlockLanes {
		if !o.Scalar || i%Period == 0 {
			bits, free = o.Draw(r)
		}
		p.Base.Set(i, bits)
		p.Free.Set(i, free)
	}
	return p
}

// Bits returns the size of all the operands together.
func Bits(operands []Operand) (bits int) {
	for _, o := range operands {
		bits += o.Type.Bits()
	}
	return bits
}

// Enumerate returns a sweep through every combination of the operands' bits,
// of which there are at most 32. At least one operand is not a scalar. Some combinations come twice.
func Enumerate(operands []Operand) *Sweep {
	// A block holds spans[k] consecutive values of operand k. The first operand
	// that is not a scalar changes with every lane, the others between periods.
	fast := slices.IndexFunc(operands, func(o Operand) bool { return !o.Scalar })
	spans, strides := make([]int, len(operands)), make([]int, len(operands))
	room := BlockLanes
	for k, o := range operands {
		if k != fast {
			spans[k] = min(1<<o.Type.Bits(), room/Period)
			room /= spans[k]
			strides[k] = room
		}
	}
	spans[fast], strides[fast] = room, 1

	s := &Sweep{Key: "whole", Blocks: 1}
	steps := make([]int, len(operands))
	for k, o := range operands {
		steps[k] = (1<<o.Type.Bits() + spans[k] - 1) / spans[k]
		s.Blocks *= steps[k]
	}
	every := 1
	for k, o := range operands {
		name := fmt.Sprint(" count ", o.Type, strides[k], spans[k])
		s.Key += name
		s.Patterns = append(s.Patterns, patterns.get(name, func() Pattern {
			p := newPattern(o.Type)
			for i := range BlockLanes {
				p.Base.Set(i, uint64(i/strides[k]%spans[k]))
				p.Free.Set(i, o.Type.Mask())
			}
			return p
		}))
		keys := make([]uint64, s.Blocks)
		for b := range keys {
			keys[b] = uint64(b / every % steps[k] * spans[k])
		}
		s.Keys, every = append(s.Keys, keys), every*steps[k]
	}
	return s
}
