// Package inputs generates operands from boundary tables, enumeration and the
// Mersenne Twister. What it gives depends on the seed and the operands'
// domains alone, never on what else a run holds.
package inputs

import (
	"math"
	"sync"

	"conform/conversions"
	"conform/mtrand"
	"conform/typeinfo"
)

// Domain says which values of a type are worth trying.
type Domain struct {
	// Key is unique to the domain. It seeds the random values.
	Key  string
	Type typeinfo.Type
	// Edges returns the boundary values, most telling first: operations with
	// several operands cross only the first ones.
	Edges func() []uint64
	// Draw returns a random value, and a mask of the bits in it that may be
	// changed at will to get further values of the same sort.
	Draw func(*mtrand.Rand) (bits, free uint64)
}

// Operand is where one operand's values come from.
type Operand struct {
	*Domain
	// Scalar keeps the value the same across each run of [Period] lanes, so
	// that a vector of any width can take it as a scalar.
	Scalar bool
}

// Period is the least lane count that every vector width divides.
const Period = 48

// Of returns the usual domain of a type.
func Of(t typeinfo.Type) *Domain { return usual[t] }

var usual = func() (domains []*Domain) {
	for _, t := range typeinfo.All {
		edges, draw := integerEdges, drawInteger
		if t.IsFloat() {
			edges, draw = floatingEdges, drawFloating
		}
		d := &Domain{Key: t.String(), Type: t, Edges: Edges(t, func() []uint64 { return edges(t) })}
		d.Draw = func(r *mtrand.Rand) (uint64, uint64) {
			if r.IntN(8) == 0 {
				// The earlier an edge, the likelier.
				all := d.Edges()
				return all[r.IntN(1+r.IntN(len(all)))], 0
			}
			return draw(t, r)
		}
		domains = append(domains, d)
	}
	return domains
}()

// Edges returns a function for [Domain.Edges] that calls list once, cuts the
// values to the size of t and drops repeats.
func Edges(t typeinfo.Type, list func() []uint64) func() []uint64 {
	return sync.OnceValue(func() (edges []uint64) {
		seen := map[uint64]bool{}
		for _, v := range list() {
			if v &= t.Mask(); !seen[v] {
				seen[v], edges = true, append(edges, v)
			}
		}
		return edges
	})
}

// Below returns the domain of the integers from 0 to limit-1, all of them edges.
func Below(t typeinfo.Type, limit int) *Domain {
	n := uint64(limit)
	return &Domain{
		Key: t.String() + "<" + typeinfo.UInt.Literal(n), Type: t,
		Edges: Edges(t, func() []uint64 {
			edges := []uint64{0, n - 1, 1 % n, (2*n - 2) % n, n / 2}
			for v := range n {
				edges = append(edges, v)
			}
			return edges
		}),
		Draw: func(r *mtrand.Rand) (uint64, uint64) { return uint64(r.IntN(limit)), 0 },
	}
}

func integerEdges(t typeinfo.Type) []uint64 {
	n, top := uint64(t.Bits()), t.SignBit()
	middle := uint64(1) << (n / 2)
	edges := []uint64{
		0, 1, t.Mask(), top, top - 1, 2, t.Mask() - 1, top + 1, top - 2, 3,
		middle, middle - 1, -middle, top / 2, -(top / 2), 0x5555555555555555, 0xaaaaaaaaaaaaaaaa,
		middle + 1, t.Mask() - 2, n - 1, n, n + 1, 7, 8, 15, 16, 31, 32, 33, 63, 64, 65,
	}
	// The largest values whose squares fit the signed type, and the next.
	root := uint64(math.Sqrt(float64(top)))
	edges = append(edges, root, root+1, -root, -root-1, top/2-1, top/2+1, 0xff<<(n-8)|1)
	around := func(k uint64) {
		p := uint64(1) << k
		edges = append(edges, p, p-1, -p, p+1, -p-1, -p+1)
	}
	for _, k := range []uint64{31, 32, 7, 8, 15, 16, 23, 24} {
		around(k % n)
	}
	for k := range n {
		around(k)
	}
	return append(edges, 0x3333333333333333, 0xcccccccccccccccc, 0x0f0f0f0f0f0f0f0f, 0xf0f0f0f0f0f0f0f0,
		0x00ff00ff00ff00ff, 0xff00ff00ff00ff00, 0x0000ffff0000ffff, 0xffff0000ffff0000, 0x0123456789abcdef)
}

// drawInteger gives uniform bits half of the time, and else a value whose
// length in bits is uniform, of either sign.
func drawInteger(t typeinfo.Type, r *mtrand.Rand) (bits, free uint64) {
	bits, sort := r.Uint64(), r.IntN(4)
	if sort < 2 {
		return bits, t.Mask()
	}
	lead := uint64(1) << r.IntN(t.Bits())
	bits = lead | bits&(lead-1)
	if sort == 2 {
		bits = ^bits
	}
	return bits, lead - 1
}

func floatingEdges(t typeinfo.Type) []uint64 {
	of := func(x float64) uint64 { return conversions.FromFloat64(t, x, conversions.RTE) }
	normal, one := uint64(1)<<t.FractionBits(), t.One()
	whole := of(math.Ldexp(1, t.FractionBits()))
	magnitudes := []uint64{
		0, one, t.Inf(), t.NaN(), t.Max(), 1, normal, of(2), of(0.5), of(3),
		normal - 1, one + 1, one - 1, of(1.5), of(2.5), of(0.5) - 1, of(0.5) + 1, t.Inf() + 1, t.SignBit() - 1,
		whole, whole - 1, whole + 1, whole + normal, whole + normal - 1, normal + 1, normal / 2, 2, t.Max() - 1,
		of(math.Pi), of(math.Pi / 2), of(math.Pi / 4), of(math.E), of(10), of(100), of(0.1), of(0.25), of(0.75), of(3.5), of(4),
	}
	for _, k := range []int{7, 8, 15, 16, 31, 32, 63, 64, t.Bias() / 2, t.Bias()/2 + 1, t.Bias(), -t.Bias() / 2, -t.FractionBits(), -t.FractionBits() - 1} {
		if k <= t.Bias() {
			p := of(math.Ldexp(1, k))
			magnitudes = append(magnitudes, p, p-1, p+1)
		}
	}
	return BothSigns(t, magnitudes)
}

// BothSigns follows each floating value with its negation.
func BothSigns(t typeinfo.Type, values []uint64) (both []uint64) {
	for _, v := range values {
		both = append(both, v, v^t.SignBit())
	}
	return both
}

// drawFloating gives uniform bits half of the time, and else a moderate magnitude.
func drawFloating(t typeinfo.Type, r *mtrand.Rand) (bits, free uint64) {
	if r.IntN(2) == 0 {
		return r.Uint64(), t.Mask()
	}
	return DrawBinade(t, r, -12, 12)
}

// DrawBinade returns a floating value of either sign whose exponent is
// uniform from low to high, as far as t has them, with its fraction free.
// Exponents below the normal range give subnormals.
func DrawBinade(t typeinfo.Type, r *mtrand.Rand, low, high int) (bits, free uint64) {
	low, high = max(low, -t.Bias()), min(high, t.Bias())
	free = 1<<t.FractionBits() - 1
	biased := uint64(low + r.IntN(high-low+1) + t.Bias())
	return r.Uint64()&(free|t.SignBit()) | biased<<t.FractionBits(), free
}
