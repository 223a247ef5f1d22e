package digest_test

import (
	"math/rand/v2"
	"testing"

	"conform/class"
	"conform/harness/check"
	"conform/harness/digest"
	"conform/harness/inputs"
	"conform/typeinfo"
)

// contents are outputs as regular as real ones are.
func contents(element typeinfo.Type, lanes int) map[string]typeinfo.Column {
	r, columns := rand.New(rand.NewPCG(1, 2)), map[string]typeinfo.Column{}
	for name, value := range map[string]func(i int) uint64{
		"zeros": func(int) uint64 { return 0 }, "ones": func(int) uint64 { return element.Mask() },
		"counting": func(i int) uint64 { return uint64(i) }, "random": func(int) uint64 { return r.Uint64() },
	} {
		columns[name] = typeinfo.NewColumn(element, lanes)
		for i := range lanes {
			columns[name].Set(i, value(i))
		}
	}
	return columns
}

// All these digests differ from each other too, which a sum that ignored position would not manage.
func TestEveryOneBitErrorHasItsOwnDigest(t *testing.T) {
	for name, c := range contents(typeinfo.UChar, 2048) {
		seen := map[uint64]bool{digest.Of(c): true}
		for bit := range 8 * c.Len() {
			c.Bytes[bit/8] ^= 1 << (bit % 8)
			sum := digest.Of(c)
			if c.Bytes[bit/8] ^= 1 << (bit % 8); seen[sum] {
				t.Fatalf("%s: flipping bit %d gives a digest that has been seen", name, bit)
			}
			seen[sum] = true
		}
	}
}

func TestRepeatedErrorsDoNotCancel(t *testing.T) {
	for _, element := range []typeinfo.Type{typeinfo.UChar, typeinfo.UInt, typeinfo.ULong} {
		top := element.SignBit()
		for name, right := range contents(element, inputs.BlockLanes) {
			want := digest.Of(right)
			for fault, spoil := range map[string]func(v uint64, nth int) uint64{
				"top bit":     func(v uint64, _ int) uint64 { return v ^ top },
				"complement":  func(v uint64, _ int) uint64 { return ^v },
				"one more":    func(v uint64, _ int) uint64 { return v + 1 },
				"up and down": func(v uint64, nth int) uint64 { return v + 1 - 2*uint64(nth%2) },
			} {
				for _, every := range []int{1, 2, 3, 4, 8, 16, 256, 4096, inputs.BlockLanes / 2} {
					wrong := right.Clone()
					for i := every - 1; i < wrong.Len(); i += every {
						wrong.Set(i, spoil(wrong.At(i), i/every))
					}
					if digest.Of(wrong) == want {
						t.Errorf("%s %s: %q in one lane of %d leaves the digest the same", name, element, fault, every)
					}
				}
			}
		}
	}
}

func TestDigestDependsOnOrder(t *testing.T) {
	for name, c := range contents(typeinfo.ULong, 256) {
		want := digest.Of(c)
		for _, run := range []int{1, 2, 4} {
			for i := 0; i < c.Len(); i += run {
				for j := 0; j < i && c.At(i) != c.At(j); j += run {
					swapped := c.Clone()
					copy(swapped.Slice(i, i+run).Bytes, c.Slice(j, j+run).Bytes)
					if copy(swapped.Slice(j, j+run).Bytes, c.Slice(i, i+run).Bytes); digest.Of(swapped) == want {
						t.Fatalf("%s: %d words at %d and at %d can be swapped", name, run, i, j)
					}
				}
			}
		}
	}
	if digest.Join(digest.Join(0, 1), 2) == digest.Join(digest.Join(0, 2), 1) {
		t.Error("operands can be swapped")
	}
}

type meter struct{ check.Meter }

func TestSummarySaysWhenADigestIsNotEnough(t *testing.T) {
	for want, change := range map[digest.Flags]func(*check.Block){
		0:                                func(b *check.Block) { b.Classes[3] = class.Customary },
		digest.Void:                      func(b *check.Block) { b.Void = true },
		digest.Inexact:                   func(b *check.Block) { b.Tolerance = meter{} },
		digest.Repaired | digest.Inexact: func(b *check.Block) { b.Repaired, b.Classes[3] = true, class.Unspecified },
	} {
		c := contents(typeinfo.UInt, 64)
		b := check.Block{In: []typeinfo.Column{c["counting"]}, Want: c["random"], Classes: make([]class.Class, 64)}
		change(&b)
		if got := digest.Summarize(&b); got.Flags != want || want == 0 && (got.Want != digest.Of(b.Want) || got.In != digest.Join(0, digest.Of(b.In[0]))) {
			t.Errorf("got %+v, want the flags %d", got, want)
		}
	}
}
