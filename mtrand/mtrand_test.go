package mtrand_test

import (
	"testing"

	"gonum.org/v1/gonum/mathext/prng"

	"conform/mtrand"
)

func TestKnownValues(t *testing.T) {
	r := mtrand.New(42)
	if got := [3]uint32{r.Uint32(), r.Uint32(), r.Uint32()}; got != [3]uint32{1608637542, 3421126067, 4083286876} {
		t.Errorf("seed 42 gives %d", got)
	}
	// The C++ standard fixes the 10000th output for the seed 5489.
	r = mtrand.New(5489)
	for range 9999 {
		r.Uint32()
	}
	if got := r.Uint32(); got != 4123659995 {
		t.Errorf("the 10000th output is %d", got)
	}
}

func TestAgainstGonum(t *testing.T) {
	agree := func(r *mtrand.Rand, other *prng.MT19937, seeding string) {
		for i := range 2000 {
			if got, want := r.Uint64(), other.Uint64(); got != want {
				t.Fatalf("%s: output %d is %#x, want %#x", seeding, i, got, want)
			}
		}
	}
	other := prng.NewMT19937()
	for _, seed := range []uint32{0, 1, 1<<32 - 1} {
		other.Seed(uint64(seed))
		agree(mtrand.New(seed), other, "one word")
	}
	for _, length := range []int{1, 4, 623, 624, 625, 1500} {
		keys := make([]uint32, length)
		for i := range keys {
			keys[i] = other.Uint32()
		}
		other.SeedFromKeys(keys)
		agree(mtrand.NewFromKeys(keys), other, "keys")
	}
}

func TestStreamsDependOnAllOfSeedAndName(t *testing.T) {
	seen := map[uint64]bool{}
	for _, seed := range []uint64{0, 1, 1 << 32, 1 << 63} {
		for _, name := range []string{"", "a", "b", "ab", "ba"} {
			first := mtrand.Stream(seed, name).Uint64()
			if seen[first] || mtrand.Stream(seed, name).Uint64() != first {
				t.Errorf("the stream %d %q repeats another, or does not repeat itself", seed, name)
			}
			seen[first] = true
		}
	}
}

func TestIntNCoversItsRangeEvenly(t *testing.T) {
	r := mtrand.New(1)
	var counts [7]int
	for range 7000 {
		counts[r.IntN(len(counts))]++
	}
	for v, n := range counts {
		if n < 880 || n > 1120 {
			t.Errorf("%d came %d times in 7000", v, n)
		}
	}
}
