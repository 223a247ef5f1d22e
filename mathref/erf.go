package mathref

import (
	"math"
	"math/big"
	"sync"

	"conform/mathref/bigmath"
	"conform/mathref/dd"
)

const (
	// erfSteps is the number of nodes in each unit of x.
	erfSteps = 32
	// Beyond erfEnd, erf is 1 to 74 bits; beyond erfcEnd, erfc is below 2^-1136.
	erfEnd  = 7
	erfcEnd = 28
)

// taylor is a function's series around one node.
type taylor struct {
	value, slope dd.DD
	higher       [9]float64
}

// erfTable holds erf(x), and erfcTable erfc(x)*e^(x²), which varies slowly.
var (
	erfTable  [erfEnd*erfSteps + 1]taylor
	erfcTable [erfcEnd*erfSteps + 1]taylor
)

func newTaylor(coefficients []*big.Float) taylor {
	t := taylor{value: dd.FromBig(coefficients[0]), slope: dd.FromBig(coefficients[1])}
	for i := range t.higher {
		t.higher[i], _ = coefficients[i+2].Float64()
	}
	return t
}

// loadErf follows y' = 2xy - 2/√π, the equation of erfc(x)*e^(x²), downward from
// a rough value well beyond the table. In that direction an error shrinks as
// e^(x²) does, so the start is forgotten long before the table is reached.
var loadErf = sync.OnceFunc(func() {
	const start, terms = erfcEnd + 2, 22
	c, num := tableCalc, bigmath.Num
	peak := c.Quo(num(2), c.Sqrt(c.Pi()))
	y := num(1 / (start * math.SqrtPi))
	for i := start * erfSteps; i >= 0; i-- {
		x := num(float64(i) / erfSteps)
		series := []*big.Float{y, c.Sub(bigmath.Shift(c.Mul(x, y), 1), peak)}
		for n := 2; n < terms; n++ {
			series = append(series, c.Quo(c.Add(c.Mul(x, series[n-1]), series[n-2]), num(float64(n)/2)))
		}
		if i < len(erfcTable) {
			erfcTable[i] = newTaylor(series)
		}
		if i < len(erfTable) {
			erfTable[i] = erfSeries(x, y, peak)
		}
		y = num(0)
		for n := terms - 1; n >= 0; n-- {
			y = c.Add(c.Mul(y, num(-1.0/erfSteps)), series[n])
		}
	}
	erfTable[0].value = dd.DD{}
})

// erfSeries expands erf around x, given erfc(x)*e^(x²) and 2/√π.
func erfSeries(x, scaledErfc, peak *big.Float) taylor {
	c, num := tableCalc, bigmath.Num
	bell := c.Exp(bigmath.Neg(c.Mul(x, x)))
	series := []*big.Float{c.Sub(num(1), c.Mul(bell, scaledErfc)), c.Mul(bell, peak)}
	for n := 2.0; len(series) < 2+len(taylor{}.higher); n++ {
		last := series[len(series)-2:]
		sum := c.Add(c.Mul(c.Mul(x, last[1]), num(n-1)), c.Mul(last[0], num(n-2)))
		series = append(series, c.Quo(sum, num(-n*(n-1)/2)))
	}
	return newTaylor(series)
}

// nodeOf returns the series nearest to x, and the distance from its node.
func nodeOf(table []taylor, x float64) (*taylor, float64) {
	k, i := nearest(x, erfSteps)
	return &table[i], math.FMA(k, -1.0/erfSteps, x)
}

func horner(coefficients []float64, h float64) (sum float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = mad(sum, h, coefficients[i])
	}
	return sum
}

func narrowTaylor(table []taylor, x float64) float64 {
	t, h := nodeOf(table, x)
	return mad(mad(horner(t.higher[:6], h), h, t.slope.Hi), h, t.value.Hi)
}

func wideTaylor(table []taylor, x float64) dd.DD {
	t, h := nodeOf(table, x)
	return t.at(h)
}

// at returns the function's value at a distance from the node.
func (t *taylor) at(h float64) dd.DD {
	return t.value.Add(t.slope.Plus(float64(horner(t.higher[:], h) * h)).Times(h))
}

func narrowErf(x, _ float64) float64 {
	return math.Copysign(narrowTaylor(erfTable[:], clamp(math.Abs(x), erfEnd)), x)
}

func narrowErfc(x, _ float64) float64 {
	if x < 1 {
		return 1 - narrowErf(x, 0)
	}
	x = clamp(x, erfcEnd)
	return narrowExp(-x*x, 0) * narrowTaylor(erfcTable[:], x)
}

func wideErf(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return scaled(x, erfTable[0].slope)
	}
	return plain(wideTaylor(erfTable[:], clamp(math.Abs(x), erfEnd))).signed(x)
}

func wideErfc(x, _ float64) Value {
	switch {
	case math.Abs(x) < tiny:
		return plain(erfTable[0].slope.Times(-x).Plus(1))
	case x < 0:
		return plain(wideErf(-x, 0).Plus(1))
	}
	x = clamp(x, erfcEnd)
	return exp(dd.Product(-x, x)).mul(wideTaylor(erfcTable[:], x))
}
