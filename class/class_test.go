package class_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"conform/class"
)

// The functions on slices work a word at a time, so every length of tail is tried.
func TestSlicesAgainstPlainLoops(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func() class.Class { return class.Class(r.IntN(int(class.Untouched) + 1)) }
	for n := range 2000 {
		a, b, from, to := make([]class.Class, n%70), make([]class.Class, n%70), draw(), draw()
		var raised, replaced []class.Class
		var count, compared int
		for i := range a {
			a[i], b[i] = draw(), draw()
			raised, replaced = append(raised, max(a[i], b[i])), append(replaced, a[i])
			if a[i] == from {
				count, replaced[i] = count+1, to
			}
			if a[i] == class.Defined || a[i] == class.Customary || a[i] == class.Untouched {
				compared++
			}
		}
		if class.Count(a, from) != count || class.CountCompared(a) != compared {
			t.Fatalf("%v has %d of class %d and %d compared", a, class.Count(a, from), from, class.CountCompared(a))
		}
		if class.Raise(b, a); !slices.Equal(b, raised) {
			t.Fatalf("raised to %v, want %v", b, raised)
		}
		if class.Replace(a, from, to); !slices.Equal(a, replaced) {
			t.Fatalf("replacing %d by %d gave %v, want %v", from, to, a, replaced)
		}
		if class.Fill(a, to); class.Count(a, to) != len(a) {
			t.Fatalf("filling with %d gave %v", to, a)
		}
	}
}
