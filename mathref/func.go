// Package mathref evaluates the inexact functions of the OpenCL C math library
// with a known error, at three levels of cost.
//
//   - [Func.Narrow] serves half and float operands, in float64.
//   - [Func.Wide] serves doubles, in double-double.
//   - [Func.Precise] gives any number of bits, for lanes too close to call.
//
// The first two are table-driven and use only IEEE 754 basic operations and
// explicit fused multiply-adds, so every host computes the same bits. Their
// tables are computed on first use. A result far outside the range of the
// operands' type may be replaced by another such value of the same sign.
package mathref

import (
	"math"
	"math/big"

	"conform/mathref/bigmath"
	"conform/mathref/dd"
)

// The limits on the relative error of [Func.Narrow] and [Func.Wide].
const (
	NarrowError = 0x1p-37
	WideError   = 0x1p-60
)

// Func is a function of one or two operands. An integer operand is passed as a
// float64, and a function of one operand ignores y.
type Func struct {
	// Name is the function's name in OpenCL C.
	Name   string
	binary bool
	// edge recognises every case with a zero, infinite or NaN operand or result.
	edge func(x, y float64) (float64, Kind)
	// The evaluators see only finite, non-zero operands. If those are an edge
	// case, narrow and wide return zero, a NaN or the right value.
	narrow  func(x, y float64) float64
	wide    func(x, y float64) Value
	precise func(c bigmath.Calc, x, y *big.Float) *big.Float
	// tables fills the tables that narrow and wide read, once.
	tables []func()
}

// Kind says what the specification makes of a function's operands.
type Kind uint8

const (
	// Ordinary operands have a finite, non-zero result that must be computed.
	Ordinary Kind = iota
	// Prescribed operands must give exactly the stated result.
	Prescribed
	// Limit operands have an exact result, to which the error bound applies.
	Limit
	// halfTurns operands give the stated multiple of π.
	halfTurns
)

// Edge returns the result of an edge case, if x and y are one.
func (f *Func) Edge(x, y float64) (float64, Kind) {
	if v, kind := f.edge(x, y); kind != halfTurns {
		return v, kind
	}
	return 0, Ordinary
}

func (f *Func) load() {
	for _, fill := range f.tables {
		fill()
	}
}

// second returns the second operands. A function of one ignores them, so the first will do.
func (f *Func) second(x, y []float64) []float64 {
	if f.binary {
		return y[:len(x)]
	}
	return x
}

// regular reports whether x is finite and not zero.
func regular(x float64) bool { return math.Float64bits(x)<<1-1 < 0x7ff<<53-1 }

// Narrow sets each out[i] to f(x[i], y[i]), for operands that a float can hold.
// y may be nil for a function of one operand.
func (f *Func) Narrow(out, x, y []float64) {
	f.load()
	narrow, out, y := f.narrow, out[:len(x)], f.second(x, y)
	for i, a := range x {
		b := y[i]
		if regular(a) && regular(b) {
			if v := narrow(a, b); regular(v) {
				out[i] = v
				continue
			}
		}
		v, kind := f.edge(a, b)
		if kind == halfTurns {
			v *= math.Pi
		}
		out[i] = v
	}
}

// Wide sets each out[i] to f(x[i], y[i]). y may be nil for a function of one operand.
func (f *Func) Wide(out []Value, x, y []float64) {
	f.load()
	wide, out, y := f.wide, out[:len(x)], f.second(x, y)
	for i, a := range x {
		b := y[i]
		if regular(a) && regular(b) {
			if v := wide(a, b); regular(v.Hi) {
				out[i] = v
				continue
			}
		}
		if v, kind := f.edge(a, b); kind == halfTurns {
			out[i] = Value{DD: pi.Times(v)}
		} else {
			out[i] = Value{DD: dd.Of(v)}
		}
	}
}

// Precise returns f(x, y) with a relative error below 2^-bits, or nil if that
// is a NaN. [Lgamma], on which no verdict depends, is precise only up to a
// magnitude of 256.
func (f *Func) Precise(x, y float64, bits uint) *big.Float {
	c := bigmath.For(bits)
	switch v, kind := f.edge(x, y); {
	case kind == Ordinary && f.binary:
		return f.precise(c, bigmath.Num(x), bigmath.Num(y))
	case kind == Ordinary:
		return f.precise(c, bigmath.Num(x), nil)
	case kind == halfTurns:
		return c.Mul(bigmath.Num(v), c.Pi())
	case math.IsNaN(v):
		return nil
	default:
		return bigmath.Num(v)
	}
}
