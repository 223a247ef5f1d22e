package typeinfo_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/x448/float16"

	"conform/typeinfo"
)

func describe[T typeinfo.Scalar]() string {
	t := typeinfo.Of[T]()
	return fmt.Sprintf("%s %d %s %s %s %v %v %#x %s", t.Type, t.Size(), t.Signed(), t.Unsigned(), t.Promoted(), t.Lowest, t.Highest, t.One(), t.Feature())
}

func TestTypes(t *testing.T) {
	for want, got := range map[string]string{
		"char 1 char uchar int -128 127 0x1 ":                                                                        describe[int8](),
		"uchar 1 char uchar int 0 255 0x1 ":                                                                          describe[uint8](),
		"short 2 short ushort int -32768 32767 0x1 ":                                                                 describe[int16](),
		"ushort 2 short ushort int 0 65535 0x1 ":                                                                     describe[uint16](),
		"int 4 int uint int -2147483648 2147483647 0x1 ":                                                             describe[int32](),
		"uint 4 int uint uint 0 4294967295 0x1 ":                                                                     describe[uint32](),
		"long 8 long ulong long -9223372036854775808 9223372036854775807 0x1 __opencl_c_int64":                       describe[int64](),
		"ulong 8 long ulong ulong 0 18446744073709551615 0x1 __opencl_c_int64":                                       describe[uint64](),
		"half 2 short ushort half 64511 31743 0x3c00 cl_khr_fp16":                                                    describe[typeinfo.Float16](),
		"float 4 int uint float -3.4028235e+38 3.4028235e+38 0x3f800000 ":                                            describe[float32](),
		"double 8 long ulong double -1.7976931348623157e+308 1.7976931348623157e+308 0x3ff0000000000000 cl_khr_fp64": describe[float64](),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestVectorLayout(t *testing.T) {
	var got string
	for _, width := range typeinfo.Widths {
		got += fmt.Sprint(typeinfo.Short.Vector(width), ":", typeinfo.Short.VectorSize(width), " ")
	}
	if got != "short:2 short2:4 short3:8 short4:8 short8:16 short16:32 " {
		t.Errorf("got %q", got)
	}
}

func TestEveryHalf(t *testing.T) {
	for bits := range uint64(1 << 16) {
		other := float16.Frombits(uint16(bits))
		got, want := typeinfo.Half.Float64(bits), float64(other.Float32())
		if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !other.IsNaN()) {
			t.Fatalf("%#04x is %v, want %v", bits, got, want)
		}
		subnormal := other.IsFinite() && !other.IsNormal() && want != 0
		if typeinfo.Half.IsNaN(bits) != other.IsNaN() || typeinfo.Half.IsInf(bits) != other.IsInf(0) || typeinfo.Half.IsSubnormal(bits) != subnormal {
			t.Fatalf("%#04x is misclassified", bits)
		}
	}
}

func TestText(t *testing.T) {
	for _, c := range []struct {
		typeinfo.Type
		bits            uint64
		format, literal string
	}{
		{typeinfo.Char, 0xfe, "-2 (0xfe)", "((char)-2)"},
		{typeinfo.UShort, 0xfffe, "65534 (0xfffe)", "((ushort)65534)"},
		{typeinfo.Int, 1 << 31, "-2147483648 (0x80000000)", "(-2147483647 - 1)"},
		{typeinfo.Int, 1<<32 - 1, "-1 (0xffffffff)", "(-1)"},
		{typeinfo.UInt, 1, "1 (0x00000001)", "1U"},
		{typeinfo.Long, 1 << 63, "-9223372036854775808 (0x8000000000000000)", "(-9223372036854775807L - 1)"},
		{typeinfo.ULong, math.MaxUint64, "18446744073709551615 (0xffffffffffffffff)", "18446744073709551615UL"},
		{typeinfo.Half, 0x3e00, "1.5 (0x3e00)", "(0x1.8p+00h)"},
		{typeinfo.Float, 1 << 31, "-0 (0x80000000)", "(-0x0p+00f)"},
		{typeinfo.Float, 0x7fc00001, "NaN (0x7fc00001)", "as_float(2143289345U)"},
		{typeinfo.Double, 1, "5e-324 (0x0000000000000001)", "(0x1p-1074)"},
	} {
		if format, literal := c.Format(c.bits), c.Literal(c.bits); format != c.format || literal != c.literal {
			t.Errorf("%s %#x: got %q and %q, want %q and %q", c.Type, c.bits, format, literal, c.format, c.literal)
		}
	}
}

func lanesOf(c typeinfo.Column) []uint64 {
	lanes := make([]uint64, c.Len())
	for i := range lanes {
		lanes[i] = c.At(i)
	}
	return lanes
}

func TestColumnsAgainstSlices(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for n := range 1000 {
		element, lanes := typeinfo.All[n%len(typeinfo.All)], make([]uint64, n%50)
		var at []int
		var picked, flipped []uint64
		for i := range lanes {
			if lanes[i] = r.Uint64() & element.Mask(); r.IntN(3) == 0 {
				at, picked, flipped = append(at, i), append(picked, lanes[i]), append(flipped, lanes[i]^1<<r.IntN(element.Bits()))
			}
		}
		c := typeinfo.ColumnOf(element, lanes)
		changed := c.Clone()
		changed.Scatter(typeinfo.ColumnOf(element, flipped), at)
		if !slices.Equal(lanesOf(c), lanes) || !slices.Equal(lanesOf(c.Pick(at)), picked) || !slices.Equal(lanesOf(changed.Pick(at)), flipped) {
			t.Fatalf("%s %#x: lanes %v were not moved as they should be", element, lanes, at)
		}
		if got := slices.Collect(c.Differences(changed)); !slices.Equal(got, at) {
			t.Fatalf("%d lanes of %s differ at %v, want %v", len(lanes), element, got, at)
		}
		if c.Fill(math.MaxUint64 - 1); !slices.Equal(lanesOf(c), slices.Repeat([]uint64{element.Mask() - 1}, len(lanes))) {
			t.Fatalf("filling gave %#x", lanesOf(c))
		}
	}
}
