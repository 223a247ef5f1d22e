//go:build !linux

package mpfrtest

import (
	"math/big"
	"testing"
)

// Func skips the test: MPFR is loaded only on Linux.
func Func(tb testing.TB, _ string, _ uint) func(operands ...float64) *big.Float {
	tb.Skip("MPFR is loaded only on Linux")
	return nil
}
