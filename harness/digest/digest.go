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

// Each word is mixed with a key and a factor that both depend on its position,
// so that errors cannot cancel each other, however regular they are.
const (
	keyStep     uint64 = 0x9e3779b97f4a7c15
	firstFactor uint64 = 0xc2b2ae3d27d4eb4f
	factorStep  uint64 = 0xd6e8feb86659fd92 // even, so that every factor is odd
)

// Macros defines the constants for the digest kernel.
var Macros = fmt.Sprintf("#define KEY_STEP %#xUL\n#define FIRST_FACTOR %#xUL\n#define FACTOR_STEP %#xUL\n", keyStep, firstFactor, factorStep)

// Of returns the digest of a column that is a whole number of 64-bit words.
func Of(c typeinfo.Column) (sum uint64) {
	key, factor := keyStep, firstFactor
	for _, word := range typeinfo.Lanes[uint64](c) {
		high, low := bits.Mul64(word^key, factor)
		sum += high ^ low
		key += keyStep
		factor += factorStep
	}
	return sum
}

// Join adds the digest of one more operand to that of those before it.
func Join(before, next uint64) uint64 { return before*firstFactor + next }

// Summary is all that must be known of a block for a device to check it.
type Summary struct {
	// In joins the digests of the operands, and Want is that of the right answers.
	In, Want uint64
	Flags    Flags
}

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
func Summarize(b *check.Block) (s Summary) {
	if b.Void {
		return Summary{Flags: Void}
	}
	for _, in := range b.In {
		s.In = Join(s.In, Of(in))
	}
	if b.Repaired {
		s.Flags |= Repaired
	}
	if _, measured := b.Tolerance.(check.Meter); measured || class.CountCompared(b.Classes) < len(b.Classes) {
		s.Flags |= Inexact
	} else {
		s.Want = Of(b.Want)
	}
	return s
}
