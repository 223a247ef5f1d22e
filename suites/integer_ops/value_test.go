package integerops_test

import (
	"math/big"

	"conform/class"
	"conform/typeinfo"
)

// kind is an integer type.
type kind struct {
	bits   uint
	signed bool
}

var kindInt = kind{32, true}

func kindOf(t typeinfo.Type) kind { return kind{uint(t.Bits()), t.String()[0] != 'u'} }

func (k kind) as(signed bool) kind { return kind{k.bits, signed} }

func (k kind) promoted() kind {
	if k.bits < 32 {
		return kindInt
	}
	return k
}

func n(v int64) *big.Int                 { return big.NewInt(v) }
func add(a, b *big.Int) *big.Int         { return new(big.Int).Add(a, b) }
func sub(a, b *big.Int) *big.Int         { return new(big.Int).Sub(a, b) }
func mul(a, b *big.Int) *big.Int         { return new(big.Int).Mul(a, b) }
func up(a *big.Int, by uint) *big.Int    { return new(big.Int).Lsh(a, by) }
func floor(a *big.Int, by uint) *big.Int { return new(big.Int).Rsh(a, by) }

// wrap returns the value of k that is congruent to v.
func (k kind) wrap(v *big.Int) *big.Int {
	if k.holds(v) {
		return v
	}
	low := sub(v, up(floor(v, k.bits), k.bits))
	if k.signed && low.Bit(int(k.bits)-1) == 1 {
		return sub(low, up(n(1), k.bits))
	}
	return low
}

func (k kind) limits() (low, high *big.Int) {
	if k.signed {
		return up(n(-1), k.bits-1), sub(up(n(1), k.bits-1), n(1))
	}
	return n(0), sub(up(n(1), k.bits), n(1))
}

var limits = func() (table [65][2][2]*big.Int) {
	for bits := uint(1); bits <= 64; bits++ {
		for i, signed := range []bool{false, true} {
			table[bits][i][0], table[bits][i][1] = kind{bits, signed}.limits()
		}
	}
	return table
}()

func (k kind) saturate(v *big.Int) *big.Int {
	l := &limits[k.bits][0]
	if k.signed {
		l = &limits[k.bits][1]
	}
	return clamp(v, l[0], l[1])
}

func (k kind) holds(v *big.Int) bool { return k.saturate(v) == v }

func clamp(v, low, high *big.Int) *big.Int {
	switch {
	case v.Cmp(low) < 0:
		return low
	case v.Cmp(high) > 0:
		return high
	}
	return v
}

// value is an operand or a result.
type value struct {
	*big.Int
	kind
	class class.Class
}

func (k kind) of(v *big.Int) value { return value{k.wrap(v), k, class.Defined} }

// unless gives a value a class where a condition fails.
func (v value) unless(holds bool, c class.Class) value {
	if !holds {
		v.class = max(v.class, c)
	}
	return v
}

// computed is the result of arithmetic, in which a signed type must not overflow.
func (k kind) computed(v *big.Int) value {
	return k.of(v).unless(!k.signed || k.holds(v), class.Undefined)
}

// stored is a value assigned to a variable of type k.
func (k kind) stored(v value) value {
	return k.of(v.Int).unless(false, v.class).unless(!k.signed || k.holds(v.Int), class.Customary)
}

func (v value) unsigned() *big.Int { return v.as(false).wrap(v.Int) }
