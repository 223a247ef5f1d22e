package mathref

import (
	"math"
	"math/big"

	"conform/mathref/bigmath"
	"conform/mathref/dd"
)

func isInteger(x float64) bool { return x == math.Trunc(x) }

func isOdd(x float64) bool { return math.Abs(x) < 0x1p53 && isInteger(x) && int64(x)&1 == 1 }

// powerSign returns the sign of x^y, or 0 if that is not real.
func powerSign(x, y float64) float64 {
	switch {
	case !math.Signbit(x):
		return 1
	case !isInteger(y):
		return 0
	case isOdd(y):
		return -1
	}
	return 1
}

// rootSign returns the sign of the nth root of x, or 0 if that is not real.
func rootSign(x, n float64) float64 {
	if x < 0 && !isOdd(n) {
		return 0
	}
	return math.Copysign(1, x)
}

func narrowPow(x, y float64) float64 {
	sign := powerSign(x, y)
	if sign == 0 {
		return 0
	}
	return sign * narrowExp(y*narrowLog(math.Abs(x), 0), 0)
}

func narrowPowr(x, y float64) float64 {
	if x < 0 {
		return 0
	}
	return narrowExp(y*narrowLog(x, 0), 0)
}

func narrowRootn(x, n float64) float64 {
	return rootSign(x, n) * narrowExp(narrowLog(math.Abs(x), 0)/n, 0)
}

func narrowCbrt(x, _ float64) float64 {
	return math.Copysign(narrowExp(narrowLog(math.Abs(x), 0)*(1.0/3), 0), x)
}

func widePow(x, y float64) Value {
	sign := powerSign(x, y)
	if sign == 0 {
		return Value{}
	}
	// Any x but 1 has left the range long before y reaches vast.
	return exp(logAbs(x).Times(clamp(y, vast))).signed(sign)
}

func widePowr(x, y float64) Value {
	if x < 0 {
		return Value{}
	}
	return widePow(x, y)
}

func wideRootn(x, n float64) Value {
	sign := rootSign(x, n)
	if sign == 0 {
		return Value{}
	}
	return exp(logAbs(x).Div(dd.Of(n))).signed(sign)
}

func wideCbrt(x, _ float64) Value { return wideRootn(x, 3) }

func wideSqrt(x, _ float64) Value {
	m, e := split(x)
	return Value{dd.Of(m * float64(1+e&1)).Sqrt(), e >> 1}
}

func wideRsqrt(x, _ float64) Value {
	root := wideSqrt(x, 0)
	return Value{one.Div(root.DD), -root.Exp}
}

func wideDivide(x, y float64) Value {
	mx, ex := split(x)
	my, ey := split(y)
	return Value{dd.Of(mx).Div(dd.Of(my)), ex - ey}
}

// align writes x and y as a and b times 2^e, with the larger magnitude in
// [1, 2). If the other is negligible, it becomes some other negligible number.
func align(x, y float64) (a, b float64, e int) {
	a, ea := split(x)
	b, eb := split(y)
	e = max(ea, eb)
	return float64(a * power(max(ea-e, -200))), float64(b * power(max(eb-e, -200))), e
}

func wideHypot(x, y float64) Value {
	a, b, e := align(x, y)
	return Value{dd.Product(a, a).Add(dd.Product(b, b)).Sqrt(), e}
}

func precisePow(c bigmath.Calc, x, y *big.Float) *big.Float {
	base, _ := x.Float64()
	exponent, _ := y.Float64()
	return c.Mul(bigmath.Num(powerSign(base, exponent)), c.Pow(bigmath.Abs(x), y))
}

func preciseRootn(c bigmath.Calc, x, n *big.Float) *big.Float {
	return c.Mul(bigmath.Num(float64(x.Sign())), c.Exp(c.Quo(c.Log(bigmath.Abs(x)), n)))
}
