package mathref

import "math"

// The edge cases are those of C99 Annex F and of the specification's
// "Additional Requirements Beyond C99 TC2".

var inf, nan = math.Inf(1), math.NaN()

// points lists the edge cases of a function of one operand.
type points struct {
	// The result is a NaN outside [from, to], and atFrom or atTo at the ends.
	from, atFrom, to, atTo float64
	// atZero is the result for either zero; a zero takes the operand's sign.
	atZero float64
	// rootAtOne is set if the result for 1 is +0.
	rootAtOne bool
}

func (p points) edge(x, _ float64) (float64, Kind) {
	switch {
	case !(p.from <= x && x <= p.to):
		return nan, Prescribed
	case x == 0 && p.atZero == 0:
		return x, Prescribed
	case x == 0:
		return p.atZero, Prescribed
	case x == p.from:
		return p.atFrom, Prescribed
	case x == p.to:
		return p.atTo, Prescribed
	case x == 1 && p.rootAtOne:
		return 0, Prescribed
	}
	return 0, Ordinary
}

type edgeFunc = func(x, y float64) (float64, Kind)

// limits returns the edge cases of a function defined on the whole line.
func limits(atMinusInf, atZero, atPlusInf float64) edgeFunc {
	return points{from: -inf, atFrom: atMinusInf, atZero: atZero, to: inf, atTo: atPlusInf}.edge
}

var (
	edgeUnbounded = limits(-inf, 0, inf)
	edgeSigmoid   = limits(-1, 0, 1)
	edgeExp       = limits(0, 1, inf)
	edgeSin       = limits(nan, 0, nan)
	edgeCos       = limits(nan, 1, nan)
	edgeAtanPi    = limits(-0.5, 0, 0.5)
	edgeLog       = points{atZero: -inf, to: inf, atTo: inf, rootAtOne: true}.edge
)

// unprescribed turns the edge cases of base into limits, for a function on
// which the specification is silent.
func unprescribed(base edgeFunc) edgeFunc {
	return func(x, y float64) (float64, Kind) {
		v, kind := base(x, y)
		if kind == Prescribed {
			kind = Limit
		}
		return v, kind
	}
}

// inRadians turns the edge cases of a function in half turns into those of the
// same function in radians. No float is a multiple of π, except zero.
func inRadians(base edgeFunc) edgeFunc {
	return func(x, y float64) (float64, Kind) {
		v, kind := base(x, y)
		if regular(v) {
			kind = halfTurns
		}
		return v, kind
	}
}

func edgeExp10(x, _ float64) (float64, Kind) {
	if x == 0 {
		return 1, Limit
	}
	return edgeExp(x, 0)
}

func edgeAsinPi(x, _ float64) (float64, Kind) {
	if math.Abs(x) == 1 {
		return x / 2, Limit
	}
	return points{from: -1, to: 1}.edge(x, 0)
}

func edgeAcosPi(x, _ float64) (float64, Kind) {
	if x == 0 || x == -1 {
		return (1 - x) / 2, Limit
	}
	return points{from: -1, to: 1}.edge(x, 0)
}

func edgeAtan2Pi(y, x float64) (float64, Kind) {
	var v float64
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return nan, Prescribed
	case regular(x) && regular(y):
		return 0, Ordinary
	case math.IsInf(x, 0) && math.IsInf(y, 0):
		v = 0.25
	case y != 0 && !math.IsInf(x, 0):
		v = 0.5
	}
	if math.Signbit(x) {
		v = 1 - v
	}
	return math.Copysign(v, y), Prescribed
}

func edgeSinPi(x, _ float64) (float64, Kind) {
	if regular(x) && isInteger(x) {
		return math.Copysign(0, x), Prescribed
	}
	return edgeSin(x, 0)
}

func edgeCosPi(x, _ float64) (float64, Kind) {
	if isOdd(2 * x) {
		return 0, Prescribed
	}
	return edgeCos(x, 0)
}

func edgeTanPi(x, _ float64) (float64, Kind) {
	sign := 1.0
	if isOdd(math.Floor(x)) {
		sign = -1
	}
	switch {
	case regular(x) && isInteger(x):
		return math.Copysign(0, sign*x), Prescribed
	case isOdd(2 * x):
		return sign * inf, Prescribed
	}
	return edgeSin(x, 0)
}

func edgeTgamma(x, _ float64) (float64, Kind) {
	switch {
	case x == 0 || x == inf:
		return math.Copysign(inf, x), Prescribed
	case math.IsNaN(x) || x < 0 && isInteger(x):
		return nan, Prescribed
	}
	return 0, Ordinary
}

func edgeLgamma(x, _ float64) (float64, Kind) {
	switch {
	case math.IsNaN(x):
		return nan, Prescribed
	case x == inf || x <= 0 && isInteger(x):
		return inf, Prescribed
	case x == 1 || x == 2:
		return 0, Prescribed
	}
	return 0, Ordinary
}

// extreme returns the magnitude of x^y where that is zero or infinite.
func extreme(x, y float64) float64 {
	if math.Abs(x) > 1 == (y > 0) {
		return inf
	}
	return 0
}

func edgePow(x, y float64) (float64, Kind) {
	switch {
	case y == 0 || x == 1 || x == -1 && math.IsInf(y, 0):
		return 1, Prescribed
	case math.IsNaN(x) || math.IsNaN(y) || regular(x) && powerSign(x, y) == 0:
		return nan, Prescribed
	case regular(x) && regular(y):
		return 0, Ordinary
	}
	return math.Copysign(extreme(x, y), powerSign(x, y)), Prescribed
}

func edgePown(x, n float64) (float64, Kind) {
	v, kind := edgePow(x, n)
	if kind == Prescribed && x != 0 && n != 0 {
		kind = Limit
	}
	return v, kind
}

func edgePowr(x, y float64) (float64, Kind) {
	switch {
	case !(x >= 0) || math.IsNaN(y) || y == 0 && !regular(x) || x == 1 && math.IsInf(y, 0):
		return nan, Prescribed
	case x != 0 && (x == inf || math.IsInf(y, 0)):
		return extreme(x, y), Limit
	}
	return edgePow(math.Abs(x), y)
}

func edgeRootn(x, n float64) (float64, Kind) {
	switch {
	case n == 0 || math.IsNaN(x) || rootSign(x, n) == 0:
		return nan, Prescribed
	case regular(x):
		return 0, Ordinary
	}
	return edgePown(x, n)
}

func edgeHypot(x, y float64) (float64, Kind) {
	switch {
	case math.IsInf(x, 0) || math.IsInf(y, 0):
		return inf, Prescribed
	case regular(x) && regular(y):
		return 0, Ordinary
	}
	return math.Abs(x) + math.Abs(y), Prescribed
}

func edgeDivide(x, y float64) (float64, Kind) {
	if regular(x) && regular(y) {
		return 0, Ordinary
	}
	return x / y, Prescribed
}

func edgeRsqrt(x, _ float64) (float64, Kind) {
	if regular(x) && x > 0 {
		return 0, Ordinary
	}
	return 1 / math.Sqrt(x), Limit
}

func edgeErfc(x, _ float64) (float64, Kind) {
	if x == 0 {
		return 1, Limit
	}
	return points{from: -inf, atFrom: 2, to: inf}.edge(x, 0)
}
