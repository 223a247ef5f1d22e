package expressions

import (
	"math"
	"math/bits"
	"testing"

	"conform/backend/mock"
	"conform/class"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/typeinfo"
)

func truth(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// An idiom's reference follows its formula, right or wrong. This checks that
// formulas mean what their names say, or no optimiser would recognise them.
func TestIdiomsMeanWhatTheyAreCalled(t *testing.T) {
	high := func(a, b uint32) uint32 { return uint32(uint64(a) * uint64(b) >> 32) }
	meanings := map[string]func(a, b uint32) uint32{
		"rotate_left":          func(a, b uint32) uint32 { return bits.RotateLeft32(a, int(b%32)) },
		"rotate_right":         func(a, b uint32) uint32 { return bits.RotateLeft32(a, -int(b%32)) },
		"funnel_left":          func(a, b uint32) uint32 { return uint32((uint64(a)<<32 | uint64(b)) >> 31) },
		"multiply_high":        high,
		"multiply_24_high":     func(a, b uint32) uint32 { return high(a%(1<<24), b%(1<<24)) },
		"multiply_overflows":   func(a, b uint32) uint32 { return truth(high(a, b) != 0) },
		"average_bitwise":      func(a, b uint32) uint32 { return uint32((uint64(a) + uint64(b)) / 2) },
		"carry_out":            func(a, b uint32) uint32 { return uint32((uint64(a) + uint64(b)) >> 32) },
		"saturate_sum":         func(a, b uint32) uint32 { return uint32(min(uint64(a)+uint64(b), math.MaxUint32)) },
		"saturate_sum_widened": func(a, b uint32) uint32 { return uint32(min(uint64(a)+uint64(b), math.MaxUint32)) },
		"saturate_difference":  func(a, b uint32) uint32 { return a - min(a, b) },
		"max_by_mask":          func(a, b uint32) uint32 { return max(a, b) },
		"byte_swap":            func(a, _ uint32) uint32 { return bits.ReverseBytes32(a) },
		"byte_swap_by_rotates": func(a, _ uint32) uint32 { return bits.ReverseBytes32(a) },
		"bit_count":            func(a, _ uint32) uint32 { return uint32(bits.OnesCount32(a)) },
		"trailing_zeros":       func(a, _ uint32) uint32 { return uint32(bits.TrailingZeros32(a)) },
		"logarithm":            func(a, _ uint32) uint32 { return uint32(bits.Len32(a) - 1) },
		"field_sign_extend":    func(a, _ uint32) uint32 { return uint32(int16(a)) },
		"switch_linear":        func(a, _ uint32) uint32 { return truth(a < 5) * 10 * (a + 1) },
		"loop_sum":             func(a, b uint32) uint32 { return a + b%8*(b%8-1)/2 },
		"loop_bit_count":       func(a, _ uint32) uint32 { return uint32(bits.OnesCount32(a)) },
		"loop_bit_length":      func(a, _ uint32) uint32 { return uint32(bits.Len32(a)) },
	}
	device := mock.Device()
	env, edges := &check.Env{Device: &device}, inputs.Of(typeinfo.UInt).Edges()
	for _, i := range idioms {
		meaning := meanings[i.name]
		if meaning == nil || i.name == "byte_swap" && i.types[0] != typeinfo.UInt {
			continue
		}
		delete(meanings, i.name)
		ref := compile(i.formula, typeinfo.UInt, 1).Declare(i.name, 1).Ref
		for n := range 3 * len(edges) {
			a, b := edges[n%len(edges)], edges[n*n/7%len(edges)]
			if got, standing := ref.At(env, a, b); got != uint64(meaning(uint32(a), uint32(b))) || standing != class.Defined {
				t.Errorf("%s(%#x, %#x) = %#x of class %d, want %#x", i.name, a, b, got, standing, meaning(uint32(a), uint32(b)))
				break
			}
		}
	}
	for name := range meanings {
		t.Errorf("there is no idiom %s", name)
	}
}

func TestReportedFaultsHaveTheirRightValues(t *testing.T) {
	device := mock.Device()
	for _, c := range []struct {
		formula    string
		a, b, want uint64
	}{
		{"wide(a&0xffffff) * wide(a&0xffffff) >> 32", 0xffffff, 0, 0xffff},
		{"a<<1 | b>>(N-1)", 2, 3, 4},
		{"rotate(1, b)", 0, 16, 0x10000},
	} {
		if got, _ := compile(c.formula, typeinfo.UInt, 2).Declare("", 2).Ref.At(&check.Env{Device: &device}, c.a, c.b); got != c.want {
			t.Errorf("%s = %#x, want %#x", c.formula, got, c.want)
		}
	}
}

func TestEveryFormulaCompilesToTheCaseThatIsListed(t *testing.T) {
	for _, i := range idioms {
		for _, element := range i.types {
			for _, width := range i.widths {
				tree := compile(i.formula, element, width)
				if tree.Operations() < 2 && i.name != "divide_by_lane" && i.name != "remainder_by_lane" && i.name != "switch_linear" {
					t.Errorf("%s on %s is a single operation", i.name, element.Vector(width))
				}
				if in := tree.Inputs()[0]; in != element {
					t.Errorf("%s on %s starts with an operand of type %s", i.name, element.Vector(width), in)
				}
			}
		}
	}
}
