package op_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"conform/backend/mock"
	"conform/class"
	"conform/harness/check"
	"conform/harness/op"
	"conform/typeinfo"
)

func literalCases() []check.Case {
	quotient := op.Binary("quotient", func(a, b uint32) (uint32, class.Class) {
		if b == 0 {
			return 0, class.Undefined
		}
		return a / b, class.Defined
	})
	cases := op.Cases("s", []op.Op{{Name: "q", Expr: "q(a; b)", Ref: quotient}}, op.Literal)
	return slices.DeleteFunc(cases, func(c check.Case) bool { return !strings.Contains(c.Name, "/literal") })
}

func TestLiteralFormsExistAtEveryWidthAndAreQuickForScalars(t *testing.T) {
	tiers := map[string]check.Tier{}
	for _, c := range literalCases() {
		tiers[c.Name] = c.Tier
	}
	for _, width := range typeinfo.Widths {
		for _, form := range []string{"literal", "literal-a", "literal-b"} {
			name := "s/q/" + typeinfo.UInt.Vector(width) + "/" + form
			if tier, ok := tiers[name]; !ok || tier > check.Full || width == 1 && tier != check.Quick {
				t.Errorf("%s is missing, or starts at the tier %s", name, tier)
			}
		}
	}
}

// The kernel never reads a constant's column, so nothing else ties the two together.
func TestTheDataRepeatsTheConstantsOfTheSource(t *testing.T) {
	device, call := mock.Device(), regexp.MustCompile(`q\(([^;]*); ([^;]*)\);`)
	for _, c := range literalCases() {
		made := c.Make(&check.Env{Device: &device})
		var b check.Block
		made.Data.Parts()[0].Fill(0, &b)
		calls := call.FindAllStringSubmatch(made.Body, -1)
		if len(calls)*made.Width != made.Stride || class.Count(b.Classes, class.Defined) != len(b.Classes) {
			t.Fatalf("%s has %d calls for a stride of %d, or an undefined lane", c.Name, len(calls), made.Stride)
		}
		for first := 0; first < b.Want.Len(); first += made.Width {
			for k, written := range calls[first/made.Width%len(calls)][1:] {
				want := op.VectorLiteral(b.In[k].Slice(first, first+made.Width))
				if strings.Contains(c.Name, "/literal-"+check.OperandName(1-k)) {
					want = check.OperandName(k)
				}
				if written != want {
					t.Fatalf("%s, lane %d: the source has %s, want %s", c.Name, first, written, want)
				}
			}
		}
	}
}

func TestQuickDivisorsAreThoseThatCompilersRewrite(t *testing.T) {
	device, cases := mock.Device(), literalCases()
	c := cases[slices.IndexFunc(cases, func(c check.Case) bool { return c.Name == "s/q/uint/literal-b" })]
	body := c.Make(&check.Env{Device: &device}).Body
	for divisor, want := range map[uint32]bool{0: false, 1: true, 2: true, 3: true, 7: true, 10: true, 31: true, 1 << 16: true, 1<<16 - 1: true, 1 << 31: true, 1<<32 - 1: true} {
		if strings.Contains(body, fmt.Sprintf("q(a; %dU)", divisor)) != want {
			t.Errorf("the divisor %d is there: %v", divisor, !want)
		}
	}
}
