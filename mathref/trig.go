package mathref

import (
	"math"
	"math/bits"

	"conform/mathref/dd"
)

// An angle is a whole number of steps of sinTable, plus at most half a step in
// radians. The table is exactly zero where the sine is, so a result near zero
// is as accurate as that rest.
const (
	quarterTurn = turnSteps / 4
	stepRadians = 2 * math.Pi / turnSteps
)

// narrowAngle splits a float in radians.
func narrowAngle(x float64) (steps int, rest float64) {
	factor := floatSteps[math.Float32bits(float32(x))>>23&0xff]
	k, steps := nearest(x, factor.Hi)
	return steps, math.FMA(x, factor.Lo, math.FMA(x, factor.Hi, -k)) * stepRadians
}

// piSteps splits πx. The rest is exact, and in steps.
func piSteps(x float64) (steps int, rest float64) {
	if math.Abs(x) >= 0x1p40 {
		x -= float64(2 * math.Trunc(x/2))
	}
	k, steps := nearest(x, turnSteps/2)
	return steps, math.FMA(x, turnSteps/2, -k)
}

func narrowSine(steps int, r float64) float64 {
	s, c := sinTable[steps&(turnSteps-1)].Hi, sinTable[(steps+quarterTurn)&(turnSteps-1)].Hi
	square := r * r
	return mad(c*r, mad(square, -1.0/6, 1), mad(s*square, mad(square, 1.0/24, -0.5), s))
}

func narrowTangent(steps int, r float64) float64 {
	return narrowSine(steps, r) / narrowSine(steps+quarterTurn, r)
}

func narrowSin(x, _ float64) float64 { return narrowSine(narrowAngle(x)) }

func narrowCos(x, _ float64) float64 {
	steps, r := narrowAngle(x)
	return narrowSine(steps+quarterTurn, r)
}

func narrowTan(x, _ float64) float64 { return narrowTangent(narrowAngle(x)) }

func narrowSinPi(x, _ float64) float64 {
	steps, r := piSteps(x)
	return narrowSine(steps, r*stepRadians)
}

func narrowCosPi(x, _ float64) float64 {
	steps, r := piSteps(x)
	return narrowSine(steps+quarterTurn, r*stepRadians)
}

func narrowTanPi(x, _ float64) float64 {
	steps, r := piSteps(x)
	return narrowTangent(steps, r*stepRadians)
}

// wideAngle splits a double in radians by the method of Payne and Hanek. The
// fraction of a turn is right to 139 bits, and no double is within 2^-64 of a
// quarter turn.
func wideAngle(x float64) (steps int, rest dd.DD) {
	if math.Abs(x) < stepRadians/2 {
		return 0, dd.Of(x)
	}
	raw := math.Float64bits(x)
	m := raw&(1<<52-1) | 1<<52
	// Digits before this position only add whole turns.
	position := raw>>52&0x7ff - 1075 + 128
	d, n := turnDigits[position/64:][:4], position%64
	f0, _ := bits.Mul64(m, d[2]<<n|d[3]>>(64-n))
	high, f1 := bits.Mul64(m, d[1]<<n|d[2]>>(64-n))
	f1, carry := bits.Add64(f1, f0, 0)
	f2 := m*(d[0]<<n|d[1]>>(64-n)) + high + carry
	low := m * (d[2]<<n | d[3]>>(64-n))

	k := (f2 + 1<<(63-turnBits)) >> (64 - turnBits)
	r := dd.Sum(float64(int64(f2-k<<(64-turnBits))), float64(float64(int64(f1>>11))*0x1p-53))
	r.Lo = math.FMA(float64(int64(f1&0x7ff<<42|low>>22)), 0x1p-106, r.Lo)
	sign := math.Copysign(1, x)
	return int(sign) * int(k), r.Mul(pi.Scale(sign * 0x1p-63))
}

func widePiAngle(x float64) (int, dd.DD) {
	steps, r := piSteps(x)
	return steps, pi.Times(r * (2.0 / turnSteps))
}

func wideSine(steps int, r dd.DD) dd.DD {
	s, c := sinTable[steps&(turnSteps-1)], sinTable[(steps+quarterTurn)&(turnSteps-1)]
	h := r.Hi
	square := h * h
	// sin(r) is h+sinTail, and cos(r) is 1+cosTail.
	sinTail := math.FMA(square*h, math.FMA(square, math.FMA(square, -1.0/5040, 1.0/120), -1.0/6), r.Lo)
	cosTail := math.FMA(square, math.FMA(square, math.FMA(square, -1.0/720, 1.0/24), -0.5), -h*r.Lo)
	lead := dd.Product(c.Hi, h)
	sum := dd.Ordered(s.Hi, lead.Hi)
	return dd.Ordered(sum.Hi, math.FMA(s.Hi, cosTail, math.FMA(c.Hi, sinTail, math.FMA(c.Lo, h, s.Lo+lead.Lo+sum.Lo))))
}

func wideTangent(steps int, r dd.DD) Value {
	return plain(wideSine(steps, r).Div(wideSine(steps+quarterTurn, r)))
}

func wideSin(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return exactly(x)
	}
	return plain(wideSine(wideAngle(x)))
}

func wideCos(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return exactly(1)
	}
	steps, r := wideAngle(x)
	return plain(wideSine(steps+quarterTurn, r))
}

func wideTan(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return exactly(x)
	}
	return wideTangent(wideAngle(x))
}

func wideSinPi(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return scaled(x, pi)
	}
	return plain(wideSine(widePiAngle(x)))
}

func wideCosPi(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return exactly(1)
	}
	steps, r := widePiAngle(x)
	return plain(wideSine(steps+quarterTurn, r))
}

func wideTanPi(x, _ float64) Value {
	if math.Abs(x) < tiny {
		return scaled(x, pi)
	}
	return wideTangent(widePiAngle(x))
}
