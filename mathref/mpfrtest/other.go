//go:build !linux

package mpfrtest

import (
	"math/big"
	"testing"
)

// Func skips the test: MPFR is loaded only on Linux.
func Func(t testing.TB, _ string, _ uint) func(operands ...float64) *big.Float {
	t.Skip("MPFR is loaded only on Linux")
	return nil
}
