package conversions_test

import (
	"bytes"
	"cmp"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x448/float16"

	"conform/class"
	"conform/conversions"
	"conform/typeinfo"
)

// spellings returns every conversion from a type that rounds in a mode.
func spellings(from typeinfo.Type, mode conversions.Mode) (all []conversions.Conversion) {
	for _, to := range typeinfo.All {
		all = append(all, conversions.Conversion{From: from, To: to, Mode: mode}, conversions.Conversion{From: from, To: to, Mode: mode, Saturate: true})
	}
	return all
}

// convert runs a column through the package, into memory that is not blank.
func convert(c conversions.Conversion, src typeinfo.Column) (typeinfo.Column, []class.Class) {
	dst, classes := typeinfo.NewColumn(c.To, src.Len()), make([]class.Class, src.Len())
	dst.Fill(0xa5a5a5a5a5a5a5a5)
	c.Column(dst, src, classes)
	return dst, classes
}

// patterns returns the significands of a length whose lower bits, from any
// position down, are a tie, are exact, or miss either by one.
func patterns(length int) (all []uint64) {
	ones := uint64(math.MaxUint64) >> (64 - length)
	for k := range length {
		bit := uint64(1) << k
		for _, v := range []uint64{bit, 3 * bit, -bit} {
			all = append(all, (v-1)&ones, v&ones, (v+1)&ones)
		}
	}
	return all
}

// hardValues returns all the values of a type of up to 16 bits. For a wider
// one, it returns every tie and limit of every target, and random values.
func hardValues(t typeinfo.Type) (values []uint64) {
	if t.Bits() <= 16 {
		for v := range t.Mask() + 1 {
			values = append(values, v)
		}
		return values
	}
	if l, floating := layouts[t]; floating {
		for field := range 1 << l.exponent {
			// The exponents of all integers and halves, and around the limits of float and of the type itself.
			e := field - l.bias()
			if -27 <= e && e <= 65 || -152 <= e && e <= -125 || 126 <= e && e <= 129 || field <= 1 || e >= l.bias() {
				for _, fraction := range patterns(l.fraction) {
					v := uint64(field)<<l.fraction | fraction
					values = append(values, v, v|t.SignBit())
				}
			}
		}
	} else {
		for length := 1; length < t.Bits(); length++ {
			for _, low := range patterns(length) {
				v := 1<<length | low
				values = append(values, v, -v&t.Mask())
			}
		}
		values = append(values, 0, 1, t.Mask())
	}
	r := rand.New(rand.NewPCG(1, 2))
	for range 4096 {
		values = append(values, r.Uint64()&t.Mask())
	}
	return slices.Compact(slices.Sorted(slices.Values(values)))
}

func TestAgainstBigNumbers(t *testing.T) {
	for _, from := range typeinfo.All {
		t.Run(from.String(), func(t *testing.T) {
			t.Parallel()
			values := hardValues(from)
			src, exact := typeinfo.ColumnOf(from, values), make([]*big.Float, len(values))
			for i, v := range values {
				exact[i] = decode(from, v)
			}
			for _, mode := range conversions.Modes[1:] {
				wholes := make([]*big.Float, len(values))
				for i, x := range exact {
					wholes[i] = whole(x, mode)
				}
				for _, c := range spellings(from, mode) {
					if !c.To.IsFloat() {
						checkToInteger(t, c, src, exact, wholes)
					} else if !c.Saturate {
						checkToFloating(t, c, src, exact)
					}
				}
			}
		})
	}
}

func checkToInteger(t *testing.T, c conversions.Conversion, src typeinfo.Column, exact, wholes []*big.Float) {
	t.Helper()
	got, classes := convert(c, src)
	state := toInteger(c)
	for i, x := range exact {
		if want, standing := state(x, wholes[i]); got.At(i) != want || classes[i] != standing {
			t.Errorf("%+v of %s: got %s of class %d, want %s of class %d", c, c.From.Format(src.At(i)), c.To.Format(got.At(i)), classes[i], c.To.Format(want), standing)
			return
		}
	}
}

func checkToFloating(t *testing.T, c conversions.Conversion, src typeinfo.Column, exact []*big.Float) {
	t.Helper()
	got, classes := convert(c, src)
	for i, x := range exact {
		if want := rounded(x, c.To, c.Mode); !same(decode(c.To, got.At(i)), want) || classes[i] != class.Defined {
			t.Errorf("%+v of %s: got %s of class %d, want %v", c, c.From.Format(src.At(i)), c.To.Format(got.At(i)), classes[i], want)
			return
		}
	}
}

func TestDefaultModeAndIdleSaturation(t *testing.T) {
	for _, from := range typeinfo.All {
		src := typeinfo.ColumnOf(from, hardValues(from))
		for _, c := range spellings(from, conversions.Default) {
			plain := conversions.Conversion{From: from, To: c.To, Mode: conversions.RTZ, Saturate: c.Saturate}
			if c.To.IsFloat() {
				plain.Mode, plain.Saturate = conversions.RTE, false
			}
			got, gotClasses := convert(c, src)
			if want, classes := convert(plain, src); !bytes.Equal(got.Bytes, want.Bytes) || !slices.Equal(gotClasses, classes) {
				t.Errorf("%+v differs from %+v", c, plain)
			}
		}
	}
}

// A column may take a short cut where its lanes are alike, which one lane anywhere must be able to spoil.
func TestRunsOfValuesGiveWhatSingleOnesDo(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, from := range typeinfo.All {
		values := hardValues(from)
		for _, mode := range conversions.Modes {
			for _, c := range spellings(from, mode) {
				for range 12 {
					src, first := typeinfo.NewColumn(from, 256+r.IntN(40)), values[r.IntN(len(values))]-r.Uint64N(300)
					for i := range src.Len() {
						src.Set(i, first+uint64(i))
					}
					if r.IntN(2) == 0 {
						src.Set(cmp.Or(r.IntN(2)*r.IntN(src.Len()), src.Len()-2), first^1<<r.IntN(from.Bits()))
					}
					got, classes := convert(c, src)
					for i, standing := range classes {
						if want, wantClass := c.Bits(src.At(i)); got.At(i) != want || standing != wantClass {
							t.Fatalf("%+v of %#x in a run from %#x: got %#x of class %d, want %#x of class %d", c, src.At(i), first, got.At(i), standing, want, wantClass)
						}
					}
				}
			}
		}
	}
}

func TestRound(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	significands := append(patterns(64), 1<<63+1<<39+1)
	for range 100_000 {
		to, mode := typeinfo.Floats[r.IntN(3)], conversions.Modes[1+r.IntN(4)]
		significand, negative := significands[r.IntN(len(significands))]|r.Uint64N(2)<<63, r.IntN(2) == 0
		// Near underflow, near one, near overflow, and far beyond both.
		exponent := []int{-to.Bias() - 40, 0, to.Bias(), -1 << 20, 1 << 20}[r.IntN(5)] - r.IntN(90) + 20
		x := scaled(decode(typeinfo.ULong, significand), exponent)
		if negative {
			x.Neg(x)
		}
		if got, want := conversions.Round(to, negative, significand, exponent, mode), rounded(x, to, mode); !same(decode(to, got), want) {
			t.Fatalf("%#x × 2^%d, negative %v, to %s%s: got %s, want %v", significand, exponent, negative, to, mode.Suffix(), to.Format(got), want)
		}
	}
}

func TestFromFloat64IsTheConversionFromDouble(t *testing.T) {
	src := typeinfo.ColumnOf(typeinfo.Double, hardValues(typeinfo.Double))
	for _, mode := range conversions.Modes {
		for _, to := range []typeinfo.Type{typeinfo.Half, typeinfo.Float} {
			want, _ := convert(conversions.Conversion{From: typeinfo.Double, To: to, Mode: mode}, src)
			for i, x := range typeinfo.Lanes[float64](src) {
				if got := conversions.FromFloat64(to, x, mode); got != want.At(i) {
					t.Fatalf("%x to %s%s: got %#x, want %#x", x, to, mode.Suffix(), got, want.At(i))
				}
			}
		}
	}
}

// Package float16 also quiets a NaN and keeps its payload, so all bits are compared.
func TestHalfAgainstPackageFloat16(t *testing.T) {
	for _, v := range hardValues(typeinfo.Half) {
		got, _ := conversions.Convert[float32](typeinfo.Float16(v), conversions.Default, false)
		if want := float16.Frombits(uint16(v)).Float32(); math.Float32bits(got) != math.Float32bits(want) {
			t.Fatalf("half %#04x: got %#x, want %#x", v, math.Float32bits(got), math.Float32bits(want))
		}
	}
	for _, v := range hardValues(typeinfo.Float) {
		x := math.Float32frombits(uint32(v))
		if got, _ := conversions.Convert[typeinfo.Float16](x, conversions.Default, false); uint16(got) != float16.Fromfloat32(x).Bits() {
			t.Fatalf("float %#08x: got %#04x, want %#04x", v, got, float16.Fromfloat32(x).Bits())
		}
	}
}
