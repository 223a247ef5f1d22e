package mathref

import (
	"math"
	"math/big"
	"sync"

	"conform/mathref/bigmath"
	"conform/mathref/dd"
)

// tableCalc has bits to spare for a double-double, even after a long recurrence.
var tableCalc = bigmath.For(64)

const (
	expBits  = 10
	expSteps = 1 << expBits
	logBits  = 9
	// logStart is 0.75, where the table's range begins, and 1 is one of its nodes.
	logStart  = 0x3fe8 << 48
	turnBits  = 10
	turnSteps = 1 << turnBits
	atanSteps = 256
)

var (
	// expTable[i] is 2^(i/expSteps).
	expTable [expSteps]dd.DD
	// logTable holds the reciprocal of each node, and minus its logarithm.
	logTable [1 << logBits]struct {
		inverse float64
		log     dd.DD
	}
	// sinTable[i] is the sine of i/turnSteps of a turn.
	sinTable [turnSteps]dd.DD
	// turnDigits is 1/2π in binary, after two words of zeros.
	turnDigits [22]uint64
	// floatSteps[e] converts a float with the biased exponent e from radians to
	// steps of sinTable, leaving out what can only add whole turns.
	floatSteps [256]dd.DD
	// atanTable[i] is the arc tangent of i/atanSteps.
	atanTable [atanSteps + 1]dd.DD
)

var loadExp = sync.OnceFunc(func() {
	c := tableCalc
	step, value := c.Exp(bigmath.Shift(c.Ln2(), -expBits)), bigmath.Num(1)
	for i := range expTable {
		expTable[i] = dd.FromBig(value)
		value = c.Mul(value, step)
	}
})

var loadLog = sync.OnceFunc(func() {
	for i := range logTable {
		inverse := 1 / math.Float64frombits(logStart+uint64(i)<<(52-logBits))
		logTable[i].inverse = inverse
		logTable[i].log = dd.FromBig(tableCalc.Log(bigmath.Num(inverse))).Neg()
	}
})

var loadSin = sync.OnceFunc(func() {
	const half = turnSteps / 2
	for i := 1; i <= half/2; i++ {
		s := dd.FromBig(tableCalc.SinPi(bigmath.Num(float64(i) / half)))
		sinTable[i], sinTable[half-i] = s, s
		sinTable[half+i], sinTable[turnSteps-i] = s.Neg(), s.Neg()
	}
	c := bigmath.For(64 * uint(len(turnDigits)))
	turns := c.Quo(bigmath.Num(0.5), c.Pi())
	// beyond returns the digits of turns that follow the first n, as a fraction.
	beyond := func(n int) *big.Float {
		shifted := bigmath.Shift(turns, n)
		whole, _ := shifted.Int(nil)
		return c.Sub(shifted, new(big.Float).SetInt(whole))
	}
	for i := range turnDigits {
		turnDigits[i], _ = bigmath.Shift(beyond(64*(i-2)), 64).Uint64()
	}
	for e := range floatSteps {
		unit := e - 127 - 23
		floatSteps[e] = dd.FromBig(bigmath.Shift(beyond(unit), turnBits-unit))
	}
})

var loadAtan = sync.OnceFunc(func() {
	for i := range atanTable {
		atanTable[i] = dd.FromBig(tableCalc.Atan(bigmath.Num(float64(i) / atanSteps)))
	}
})
