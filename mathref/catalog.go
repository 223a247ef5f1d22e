package mathref

import (
	"math"
	"math/big"

	"conform/mathref/bigmath"
	"conform/mathref/dd"
)

type (
	calc        = bigmath.Calc
	narrowFunc  = func(x, y float64) float64
	wideFunc    = func(x, y float64) Value
	preciseFunc = func(c calc, x, y *big.Float) *big.Float
)

// Functions of one operand.
var (
	Exp   = unary("exp", edgeExp, narrowExp, wideExp, calc.Exp, loadExp)
	Exp2  = unary("exp2", edgeExp, narrowExp2, wideExp2, expBase(2), loadExp)
	Exp10 = unary("exp10", edgeExp10, narrowExp10, wideExp10, expBase(10), loadExp)
	Expm1 = unary("expm1", limits(-1, 0, inf), narrowExpm1, wideExpm1, calc.Expm1, loadExp)
	Sinh  = unary("sinh", edgeUnbounded, narrowSinh, wideSinh, calc.Sinh, loadExp)
	Cosh  = unary("cosh", limits(inf, 1, inf), narrowCosh, wideCosh, calc.Cosh, loadExp)
	Tanh  = unary("tanh", edgeSigmoid, narrowTanh, wideTanh, calc.Tanh, loadExp)

	Log   = unary("log", edgeLog, narrowLog, wideLog, calc.Log, loadLog)
	Log2  = unary("log2", edgeLog, narrowLog2, wideLog2, logBase(2), loadLog)
	Log10 = unary("log10", edgeLog, narrowLog10, wideLog10, logBase(10), loadLog)
	Log1p = unary("log1p", points{from: -1, atFrom: -inf, to: inf, atTo: inf}.edge, narrowLog1p, wideLog1p, calc.Log1p, loadLog)
	Asinh = unary("asinh", edgeUnbounded, narrowAsinh, wideAsinh, calc.Asinh, loadLog)
	Acosh = unary("acosh", points{from: 1, to: inf, atTo: inf}.edge, narrowAcosh, wideAcosh, calc.Acosh, loadLog)
	Atanh = unary("atanh", points{from: -1, atFrom: -inf, to: 1, atTo: inf}.edge, narrowAtanh, wideAtanh, calc.Atanh, loadLog)

	Sin   = unary("sin", edgeSin, narrowSin, wideSin, calc.Sin, loadSin)
	Cos   = unary("cos", edgeCos, narrowCos, wideCos, calc.Cos, loadSin)
	Tan   = unary("tan", edgeSin, narrowTan, wideTan, calc.Tan, loadSin)
	SinPi = unary("sinpi", edgeSinPi, narrowSinPi, wideSinPi, calc.SinPi, loadSin)
	CosPi = unary("cospi", edgeCosPi, narrowCosPi, wideCosPi, calc.CosPi, loadSin)
	TanPi = unary("tanpi", edgeTanPi, narrowTanPi, wideTanPi, calc.TanPi, loadSin)

	Asin   = unary("asin", inRadians(edgeAsinPi), narrowAsin, wideAsin, calc.Asin, loadAtan)
	Acos   = unary("acos", inRadians(edgeAcosPi), narrowAcos, wideAcos, calc.Acos, loadAtan)
	Atan   = unary("atan", inRadians(edgeAtanPi), narrowAtan, wideAtan, calc.Atan, loadAtan)
	AsinPi = overPi(Asin, edgeAsinPi)
	AcosPi = overPi(Acos, edgeAcosPi)
	AtanPi = overPi(Atan, edgeAtanPi)

	Erf    = unary("erf", edgeSigmoid, narrowErf, wideErf, calc.Erf, loadErf)
	Erfc   = unary("erfc", edgeErfc, narrowErfc, wideErfc, calc.Erfc, loadErf, loadExp)
	Tgamma = unary("tgamma", edgeTgamma, narrowTgamma, wideTgamma, calc.Gamma, loadExp, loadLog, loadSin)
	Lgamma = unary("lgamma", edgeLgamma, narrowLgamma, wideLgamma, preciseLgamma, loadLog, loadSin)

	Sqrt = unary("sqrt", points{to: inf, atTo: inf}.edge,
		func(x, _ float64) float64 { return math.Sqrt(x) }, wideSqrt, calc.Sqrt)
	Rsqrt = unary("rsqrt", edgeRsqrt,
		func(x, _ float64) float64 { return 1 / math.Sqrt(x) }, wideRsqrt,
		func(c calc, x *big.Float) *big.Float { return c.Quo(bigmath.Num(1), c.Sqrt(x)) })
	Cbrt = unary("cbrt", edgeUnbounded, narrowCbrt, wideCbrt,
		func(c calc, x *big.Float) *big.Float { return preciseRootn(c, x, bigmath.Num(3)) }, loadExp, loadLog)
	Recip = unary("recip",
		func(x, _ float64) (float64, Kind) { return edgeDivide(1, x) },
		func(x, _ float64) float64 { return 1 / x },
		func(x, _ float64) Value { return wideDivide(1, x) },
		func(c calc, x *big.Float) *big.Float { return c.Quo(bigmath.Num(1), x) })

	Degrees = multiple("degrees", toDegree, func(c calc) *big.Float { return c.Quo(bigmath.Num(180), c.Pi()) })
	Radians = multiple("radians", toRadian, func(c calc) *big.Float { return c.Quo(c.Pi(), bigmath.Num(180)) })
)

// Functions of two operands, which they take in the order of OpenCL C.
var (
	Divide = binary("divide", edgeDivide, func(x, y float64) float64 { return x / y }, wideDivide, calc.Quo)
	Hypot  = binary("hypot", edgeHypot,
		func(x, y float64) float64 { return math.Sqrt(math.FMA(x, x, y*y)) }, wideHypot,
		func(c calc, x, y *big.Float) *big.Float { return c.Hypot(x, y) })
	Atan2   = binary("atan2", inRadians(edgeAtan2Pi), narrowAtan2, wideAtan2, calc.Atan2, loadAtan)
	Atan2Pi = overPi(Atan2, edgeAtan2Pi)
	Pow     = binary("pow", edgePow, narrowPow, widePow, precisePow, loadExp, loadLog)
	Pown    = binary("pown", edgePown, narrowPow, widePow, precisePow, loadExp, loadLog)
	Powr    = binary("powr", edgePowr, narrowPowr, widePowr, precisePow, loadExp, loadLog)
	Rootn   = binary("rootn", edgeRootn, narrowRootn, wideRootn, preciseRootn, loadExp, loadLog)
)

func binary(name string, edge edgeFunc, narrow narrowFunc, wide wideFunc, precise preciseFunc, tables ...func()) *Func {
	return &Func{Name: name, binary: true, edge: edge, narrow: narrow, wide: wide, precise: precise, tables: tables}
}

func unary(name string, edge edgeFunc, narrow narrowFunc, wide wideFunc, precise func(calc, *big.Float) *big.Float, tables ...func()) *Func {
	f := binary(name, edge, narrow, wide, func(c calc, x, _ *big.Float) *big.Float { return precise(c, x) }, tables...)
	f.binary = false
	return f
}

// overPi returns f divided by π.
func overPi(f *Func, edge edgeFunc) *Func {
	g := *f
	g.Name, g.edge = f.Name+"pi", edge
	g.narrow = func(x, y float64) float64 { return f.narrow(x, y) * (1 / math.Pi) }
	g.wide = func(x, y float64) Value { return f.wide(x, y).mul(invPi) }
	g.precise = func(c calc, x, y *big.Float) *big.Float { return c.Quo(f.precise(c, x, y), c.Pi()) }
	return &g
}

// multiple returns the function that multiplies by a constant.
func multiple(name string, factor dd.DD, precise func(calc) *big.Float) *Func {
	return unary(name, unprescribed(edgeUnbounded),
		func(x, _ float64) float64 { return x * factor.Hi },
		func(x, _ float64) Value { return scaled(x, factor) },
		func(c calc, x *big.Float) *big.Float { return c.Mul(x, precise(c)) })
}

func expBase(base float64) func(calc, *big.Float) *big.Float {
	return func(c calc, x *big.Float) *big.Float { return c.Pow(bigmath.Num(base), x) }
}

func logBase(base float64) func(calc, *big.Float) *big.Float {
	return func(c calc, x *big.Float) *big.Float { return c.Quo(c.Log(x), c.Log(bigmath.Num(base))) }
}
