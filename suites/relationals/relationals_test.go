package relationals

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/backend/mock"
	"conform/class"
	"conform/harness/check"
	"conform/internal/casetest"
	"conform/typeinfo"
)

var suite = casetest.In(Suite)

// blocks returns every block of a case in the quick tier.
func blocks(c casetest.Made) (all []check.Block) {
	for _, part := range c.Data.Parts() {
		for n := range part.Blocks {
			var b check.Block
			part.Fill(n, &b)
			all = append(all, b)
		}
	}
	return all
}

// number is a floating value taken apart. Magnitudes of one type order as their bits do.
type number struct {
	negative                bool
	exponent, top, fraction uint64
	rank                    int64
}

func decode(t typeinfo.Type, bits uint64) number {
	fraction := [...]int{2: 10, 4: 23, 8: 52}[t.Size()]
	magnitude := bits << (65 - t.Bits()) >> (65 - t.Bits())
	n := number{bits != magnitude, magnitude >> fraction, 1<<(t.Bits()-1-fraction) - 1, bits & (1<<fraction - 1), int64(magnitude)}
	if n.negative {
		n.rank = -n.rank
	}
	return n
}

func (n number) isNaN() bool { return n.exponent == n.top && n.fraction != 0 }

// relations says which of less, equal, greater and unordered make each comparison true.
var relations = map[string]string{
	"isequal": "=", "isnotequal": "<>?", "isgreater": ">", "isgreaterequal": ">=", "isless": "<", "islessequal": "<=",
	"islessgreater": "<>", "isordered": "<=>", "isunordered": "?",
}

func holds(function string, a, b number) bool {
	switch function {
	case "isfinite":
		return a.exponent < a.top
	case "isinf":
		return a.exponent == a.top && a.fraction == 0
	case "isnan":
		return a.isNaN()
	case "isnormal":
		return 0 < a.exponent && a.exponent < a.top
	case "signbit":
		return a.negative
	}
	relation := "<=>"[cmp.Compare(a.rank, b.rank)+1]
	if a.isNaN() || b.isNaN() {
		relation = '?'
	}
	return strings.IndexByte(relations[function], relation) >= 0
}

func TestPredicates(t *testing.T) {
	cases := 0
	for element, vectorResult := range map[typeinfo.Type]typeinfo.Type{typeinfo.Half: typeinfo.Short, typeinfo.Float: typeinfo.Int, typeinfo.Double: typeinfo.Long} {
		for _, width := range []int{1, 3} {
			result, yes := typeinfo.Int, uint64(1)
			if width > 1 {
				result, yes = vectorResult, vectorResult.Mask()
			}
			operand := "/" + element.Vector(width) + "/buffer"
			for _, c := range suite.All(t, mock.Device(), "relationals/is*"+operand, "relationals/signbit"+operand) {
				cases++
				function, answers := strings.Split(c.Name, "/")[1], map[uint64]bool{}
				for _, b := range blocks(c) {
					for i, got := range casetest.Bits(b.Want) {
						want := uint64(0)
						if holds(function, decode(element, b.In[0].At(i)), decode(element, b.In[len(b.In)-1].At(i))) {
							want = yes
						}
						if answers[got] = true; got != want || b.Want.Type != result || b.Classes[i] != class.Defined || b.Tolerance != nil {
							t.Fatalf("%s of %s is the %s %#x, want exactly the %s %#x", c.Name, c.Data.Operands(&b, i), b.Want.Type, got, result, want)
						}
					}
				}
				if len(answers) != 2 {
					t.Errorf("%s always has the same answer", c.Name)
				}
			}
		}
	}
	if cases != 14*3*2 {
		t.Errorf("checked %d cases", cases)
	}
}

func TestLatitudeOfWeakerDevices(t *testing.T) {
	device := mock.Device()
	device.FloatFP = backend.RoundToNearest
	const tiny, one, inf = 1, 0x3f800000, 0x7f800000
	c := suite.One(t, device, "relationals/isequal/float/buffer")
	b := check.Block{In: typeinfo.ColumnsOf(c.Data.In, [][]uint64{{tiny, tiny, one, inf}, {0, one, one, inf}})}
	c.Data.Evaluate(&b)
	if !b.Tolerance.Allows(0, 1) || b.Tolerance.Allows(1, 1) || b.Tolerance.Allows(2, 0) {
		t.Error("flushing must let a subnormal equal zero, and change nothing else")
	}
	if want := []class.Class{class.Defined, class.Defined, class.Defined, class.Unspecified}; !slices.Equal(b.Classes, want) {
		t.Errorf("without infinities the classes are %v, want %v", b.Classes, want)
	}
}

func TestSelections(t *testing.T) {
	for _, element := range typeinfo.All {
		top := element.Bits() - 1
		for pattern, pick := range map[string]func(c uint64, bit int) bool{
			"select/%s/buffer-*":   func(c uint64, _ int) bool { return c != 0 },
			"select/%s2/buffer-*":  func(c uint64, _ int) bool { return c>>top == 1 },
			"bitselect/%s4/buffer": func(c uint64, bit int) bool { return c>>bit&1 == 1 },
		} {
			for _, c := range suite.All(t, mock.Device(), "relationals/"+fmt.Sprintf(pattern, element)) {
				for _, b := range blocks(c) {
					for i := 0; i < b.Want.Len(); i += 7 {
						var want uint64
						from, condition := [2]uint64{b.In[0].At(i), b.In[1].At(i)}, b.In[2].At(i)
						for bit := range top + 1 {
							if pick(condition, bit) {
								want |= from[1] & (1 << bit)
							} else {
								want |= from[0] & (1 << bit)
							}
						}
						if b.Want.At(i) != want || b.Classes[i] != class.Defined || b.Tolerance != nil {
							t.Fatalf("%s of %s is %#x, want exactly %#x", c.Name, c.Data.Operands(&b, i), b.Want.At(i), want)
						}
					}
				}
			}
		}
	}
}

// signs returns the top bits of the vector that starts at a lane.
func signs(c typeinfo.Column, first, width int) (pattern int) {
	for j := range width {
		pattern |= int(c.At(first+j)>>(c.Type.Bits()-1)) << j
	}
	return pattern
}

func TestAnyAndAll(t *testing.T) {
	for _, c := range suite.All(t, mock.Device(), "relationals/any/*/buffer", "relationals/all/*/buffer") {
		all := strings.Contains(c.Name, "/all/")
		for _, b := range blocks(c) {
			for first := 0; first < b.Want.Len(); first += c.Stride {
				pattern, want := signs(b.In[0], first, c.Stride), uint64(0)
				if pattern == 1<<c.Stride-1 || !all && pattern != 0 {
					want = 1
				}
				if b.Want.At(first) != want || b.Want.At(first+c.Stride-1) != want {
					t.Fatalf("%s of %s is not %d", c.Name, c.Data.Operands(&b, first), want)
				}
			}
		}
	}
}

func TestEveryPatternOfTopBitsIsTried(t *testing.T) {
	for _, c := range suite.All(t, mock.Device(), "relationals/all/char*/buffer", "relationals/select/half*/buffer-unsigned") {
		seen := make([]bool, 1<<c.Stride)
		for _, b := range blocks(c) {
			for first := 0; first < b.Want.Len(); first += c.Stride {
				seen[signs(b.In[len(b.In)-1], first, c.Stride)] = true
			}
		}
		if missing := slices.Index(seen, false); missing >= 0 {
			t.Errorf("%s never has the top bits %b", c.Name, missing)
		}
	}
}
