// Package mtrand is the 32-bit Mersenne Twister, MT19937, with its standard seeding.
package mtrand

import "math/bits"

const (
	words  = 624
	middle = 397
)

// Rand is one generator. It is not safe for concurrent use.
type Rand struct {
	state [words]uint32
	next  int
}

// New returns a generator seeded with one word.
func New(seed uint32) *Rand {
	r := &Rand{next: words}
	r.state[0] = seed
	for i := 1; i < words; i++ {
		r.state[i] = 1812433253*spread(r.state[i-1]) + uint32(i)
	}
	return r
}

// NewFromKeys returns a generator seeded with one or more words.
func NewFromKeys(keys []uint32) *Rand {
	r := New(19650218)
	s, i := &r.state, 1
	advance := func() {
		if i++; i == words {
			s[0], i = s[words-1], 1
		}
	}
	for k := range max(words, len(keys)) {
		j := k % len(keys)
		s[i] = (s[i] ^ spread(s[i-1])*1664525) + keys[j] + uint32(j)
		advance()
	}
	for range words - 1 {
		s[i] = (s[i] ^ spread(s[i-1])*1566083941) - uint32(i)
		advance()
	}
	s[0] = 1 << 31
	return r
}

// Stream returns the generator that a seed gives for a named purpose, so that
// what one purpose draws never shifts what another does.
func Stream(seed uint64, name string) *Rand {
	keys := []uint32{uint32(seed), uint32(seed >> 32)}
	for _, b := range []byte(name) {
		keys = append(keys, uint32(b))
	}
	return NewFromKeys(keys)
}

func spread(x uint32) uint32 { return x ^ x>>30 }

func (r *Rand) twist() {
	s := &r.state
	for i := range words {
		y := s[i]&(1<<31) | s[(i+1)%words]&(1<<31-1)
		s[i] = s[(i+middle)%words] ^ y>>1 ^ -(y&1)&0x9908b0df
	}
	r.next = 0
}

// Uint32 returns the next output.
func (r *Rand) Uint32() uint32 {
	if r.next == words {
		r.twist()
	}
	y := r.state[r.next]
	r.next++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// Uint64 joins the next two outputs, the first as the high half.
func (r *Rand) Uint64() uint64 { return uint64(r.Uint32())<<32 | uint64(r.Uint32()) }

// IntN returns a number from 0 to n-1, for n up to 2^32.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(uint64(r.Uint32())<<32, uint64(n))
	return int(high)
}
