//go:build linux

// Package mpfrtest gives tests a second opinion from the system's MPFR, 4.2 or
// later. No released program imports it.
package mpfrtest

import (
	"math/big"
	"runtime"
	"sync"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"conform/internal/testenv"
)

// number has the layout of mpfr_t.
type number struct {
	precision int64
	sign      int32
	exponent  int64
	limbs     *big.Word
}

// The exponents that mark a zero, a NaN and an infinity.
const (
	zeroExponent = -1<<63 + 1 + iota
	nanExponent
	infExponent
)

var (
	initialise func(x *number, precision int64)
	release    func(x *number)
	setDouble  func(x *number, value float64, mode int32) int32

	library = sync.OnceValues(func() (uintptr, error) {
		handle, err := purego.Dlopen("libmpfr.so.6", purego.RTLD_NOW)
		if err == nil {
			purego.RegisterLibFunc(&initialise, handle, "mpfr_init2")
			purego.RegisterLibFunc(&release, handle, "mpfr_clear")
			purego.RegisterLibFunc(&setDouble, handle, "mpfr_set_d")
		}
		return handle, err
	})
)

// spelling holds the functions that MPFR names differently from OpenCL C. A
// name that ends in _si takes an integer last.
var spelling = map[string]string{
	"tgamma": "gamma", "rsqrt": "rec_sqrt", "divide": "div", "pown": "pow_si", "rootn": "rootn_si",
	"fabs": "abs", "fdim": "dim", "fmax": "max", "fmin": "min", "ldexp": "mul_2si",
	"ceil": "rint_ceil", "floor": "rint_floor", "round": "rint_round", "trunc": "rint_trunc",
}

// Func returns the function with the given name in OpenCL C or in MPFR. It
// rounds to nearest at the given precision, and returns nil for a NaN.
func Func(tb testing.TB, name string, bits uint) func(operands ...float64) *big.Float {
	tb.Helper()
	handle, err := library()
	testenv.Need(tb, "MPFR (libmpfr6)", err)
	switch name {
	case "recip":
		divide := Func(tb, "div", bits)
		return func(x ...float64) *big.Float { return divide(1, x[0]) }
	case "degrees", "radians":
		return angleUnit(tb, name, bits)
	}
	if other, ok := spelling[name]; ok {
		name = other
	}
	symbol, err := purego.Dlsym(handle, "mpfr_"+name)
	testenv.Need(tb, "MPFR 4.2 or later", err)
	return func(operands ...float64) *big.Float { return call(symbol, name, bits, operands) }
}

func angleUnit(tb testing.TB, name string, bits uint) func(...float64) *big.Float {
	tb.Helper()
	factor := new(big.Float).Quo(Func(tb, "acos", bits)(-1), big.NewFloat(180))
	if name == "degrees" {
		factor.Quo(big.NewFloat(1), factor)
	}
	copyOf := Func(tb, "set", bits)
	return func(x ...float64) *big.Float {
		v := copyOf(x[0])
		if v == nil {
			return nil
		}
		return new(big.Float).Mul(v, factor)
	}
}

func call(symbol uintptr, name string, bits uint, operands []float64) *big.Float {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	// The last number is room for the sign that lgamma stores.
	numbers := make([]number, len(operands)+2)
	pinner.Pin(&numbers[0])
	address := func(i int) uintptr { return uintptr(unsafe.Pointer(&numbers[i])) }

	initialise(&numbers[0], int64(bits))
	defer release(&numbers[0])
	args := []uintptr{address(0)}
	if name == "lgamma" {
		args = append(args, address(len(numbers)-1))
	}
	for i, x := range operands {
		initialise(&numbers[i+1], 53)
		defer release(&numbers[i+1])
		setDouble(&numbers[i+1], x, 0)
		args = append(args, address(i+1))
	}
	if n := len(name); n > 2 && name[n-2:] == "si" {
		args[len(args)-1] = uintptr(int64(operands[len(operands)-1]))
	}
	purego.SyscallN(symbol, append(args, 0)...)
	return numbers[0].big()
}

func (x *number) big() *big.Float {
	v := new(big.Float)
	switch x.exponent {
	case nanExponent:
		return nil
	case zeroExponent:
	case infExponent:
		v.SetInf(false)
	default:
		limbs := unsafe.Slice(x.limbs, (x.precision+63)/64)
		v.SetMantExp(v.SetInt(new(big.Int).SetBits(limbs)), int(x.exponent)-64*len(limbs))
	}
	if x.sign < 0 {
		v.Neg(v)
	}
	return v
}
