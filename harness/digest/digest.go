// Package digest sums up blocks of lanes in 64 bits, so that a device can
// compare them with a reference without sending them back, and caches the
// sums of references on disk.
package digest

import (
	"fmt"
	"math/bits"

	"conform/class"
	"conform/harness/check"
	"conform/typeinfo"
)

// The words of each pair are multiplied, after mixing each with a key that
// depends on its position, so that errors cannot cancel each other, however
// regular they are.
const (
	evenStep uint64 = 0x9e3779b97f4a7c15
	oddStep  uint64 = 0xc2b2ae3d27d4eb4f
)

// Macros defines the constants for the digest kernel.
var Macros = fmt.Sprintf("#define EVEN_STEP %#xUL\n#define ODD_STEP %#xUL\n", evenStep, oddStep)

// Of returns the digest of a column that is a whole number of 32-byte pieces.
func Of(c typeinfo.Column) (sum uint64) {
	even, odd := evenStep, oddStep
	for words := typeinfo.Lanes[uint64](c); len(words) >= 4; words = words[4:] {
		high, low := bits.Mul64(words[0]^even, words[1]^odd)
		sum += high ^ low
		even, odd = even+evenStep, odd+oddStep
		high, low = bits.Mul64(words[2]^even, words[3]^odd)
		sum += high ^ low
		even, odd = even+evenStep, odd+oddStep
	}
	return sum
}

// Join adds the digest of one more operand to that of those before it.
func Join(before, next uint64) uint64 { return before*oddStep + next }

// Summary is all that must be known of a block for a device to check it.
type Summary struct {
	// In joins the digests of the operands, and Want is that of the right answers.
	In, Want uint64
	Flags    Flags
}

// NeedsHost reports whether the block must be computed again in order to be run.
func (s Summary) NeedsHost() bool { return s.Flags&(Repaired|Inexact) != 0 }

// Flags says how a block must be treated.
type Flags uint8

// The flags.
const (
	// Repaired inputs come from the host, and a Void block is not run: see [check.Block].
	Repaired Flags = 1 << iota
	Void
	// Inexact means that matching Want does not settle the block: its error
	// must be measured, or not every lane is compared.
	Inexact
)

// Summarize returns the summary of a block of a sweep.
func Summarize(b *check.Block) Summary { return Resummarize(b, new(uint64)) }

// Resummarize is Summarize for one of many references on the same sweep. It
// keeps the digest of the block's generated inputs in known, which starts as 0.
func Resummarize(b *check.Block, known *uint64) (s Summary) {
	if b.Void {
		return Summary{Flags: Void}
	}
	if b.Repaired {
		s.Flags, known = Repaired, new(uint64)
	}
	if *known == 0 {
		for _, in := range b.In {
			*known = Join(*known, Of(in))
		}
	}
	s.In = *known
	if _, measured := b.Tolerance.(check.Meter); measured || class.CountCompared(b.Classes) < len(b.Classes) {
		s.Flags |= Inexact
	} else {
		s.Want = Of(b.Want)
	}
	return s
}
