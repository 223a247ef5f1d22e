package vectors

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/backend/mock"
	"conform/class"
	"conform/internal/casetest"
	"conform/mtrand"
)

var suite = casetest.In(Suite)

func TestExpectationsFollowFromTheCode(t *testing.T) {
	var cases []casetest.Made
	// Masks wrap in uchar, and uint shares its buffer with offsets.
	for _, element := range []string{"uchar", "uint", "ulong"} {
		var patterns []string
		for _, p := range []string{
			"swizzle/T/xyzw", "swizzle/T/rgba", "swizzle/T/numeric", "swizzle/T/halves", "swizzle/T/nested", "swizzle/T/pointer",
			"swizzle/T/literal", "swizzle_assign/T", "literal/T/buffer", "literal/T/literal", "shuffle/T", "shuffle2/T",
			"vload/T/global", "vload/T/constant", "vload/T/private", "vstore/T/global", "vstore/T/private",
		} {
			patterns = append(patterns, "vectors/"+strings.Replace(p, "T", element+"*", 1))
		}
		cases = append(cases, suite.All(t, mock.Device(), patterns...)...)
	}
	for _, name := range []string{"swizzle/float4/xyzw-all", "swizzle_assign/half3/rgba-all", "literal/char16/buffer-part42"} {
		cases = append(cases, suite.One(t, mock.Device(), "vectors/"+name))
	}
	for _, c := range cases {
		m, err := execute(c)
		if err != nil {
			t.Fatalf("%s: %v", c.Name, err)
		}
		for lane, got := range m.out {
			var right bool
			switch standing := c.Classes[lane]; {
			case got.known:
				right = standing == class.Defined && c.Want.At(lane) == got.bits
			case got.written:
				right = standing == class.Unspecified
			default:
				// Only the slot after three lanes may be left open.
				right = standing == class.Untouched || standing == class.Unspecified && lane%4 == 3
			}
			if !right {
				t.Fatalf("%s: %s is %+v, but the case expects %#x of class %d", c.Name, c.Label(lane), *got, c.Want.At(lane), c.Classes[lane])
			}
		}
	}
}

func TestLoadsAndStoresReachTheEndOfExactBuffers(t *testing.T) {
	for _, c := range suite.All(t, mock.Device(), "vectors/vload/*int*/global", "vectors/vload/char*/constant", "vectors/vstore/*int*/global") {
		m, err := execute(c)
		if err != nil {
			t.Fatal(err)
		}
		region := m.in[len(m.in)-1]
		reached := c.Kernel != nil && region[len(region)-1].read
		if strings.Contains(c.Name, "vstore") {
			reached = c.Kernel.ExactOutput && m.out[len(m.out)-1].written
		}
		if !reached {
			t.Errorf("%s stops short of the end", c.Name)
		}
	}
}

func TestCompositions(t *testing.T) {
	// A literal of n lanes is a shorter one and a last part.
	ways := []int{1}
	for n := 1; n <= 16; n++ {
		ways = append(ways, 0)
		for _, part := range []int{1, 2, 3, 4, 8} {
			if part <= n {
				ways[n] += ways[n-part]
			}
		}
	}
	for n, want := range map[int]int{2: 1, 3: 3, 4: 7, 8: ways[8] - 1, 16: ways[16]} {
		if got := len(compositions(n)); got != want {
			t.Errorf("%d lanes have %d compositions, want %d", n, got, want)
		}
	}
	if compositionsOf16 != ways[16] {
		t.Errorf("the exhaustive tier has %d compositions of 16 lanes, want %d", compositionsOf16, ways[16])
	}
	joints := func(list []composition) int {
		seen := map[[3]int]bool{}
		for _, c := range list {
			for k, lane := 1, c[0]; k < len(c); k, lane = k+1, lane+c[k] {
				seen[[3]int{lane, c[k-1], c[k]}] = true
			}
		}
		return len(seen)
	}
	if got, want := joints(quickCompositions(16)), joints(all16()); got != want {
		t.Errorf("the quick tier has %d of the %d ways that parts meet", got, want)
	}
}

func TestSwizzlesPutEveryLaneInEveryPosition(t *testing.T) {
	for _, n := range []int{2, 3, 4, 8, 16} {
		for _, distinct := range []bool{false, true} {
			seen, want := map[[3]int]bool{}, 0
			for _, list := range rotations(mtrand.Stream(1, "test"), n, distinct) {
				for position, lane := range list {
					seen[[3]int{len(list), position, lane}] = true
				}
			}
			for _, length := range []int{1, 2, 3, 4, 8, 16} {
				if !distinct || length <= n {
					want += length * n
				}
			}
			if len(seen) != want {
				t.Errorf("%d lanes, distinct %t: %d placings, want %d", n, distinct, len(seen), want)
			}
		}
	}
	if reads, writes := len(everySelection(4, false)), len(everySelection(4, true)); reads != 4+16+64+256 || writes != 4+12+24+24 {
		t.Errorf("four lanes have %d selections, %d of them assignable", reads, writes)
	}
}

func TestEachMaskLaneTakesEveryIndexWithAndWithoutHighBits(t *testing.T) {
	c := suite.One(t, mock.Device(), "vectors/shuffle2/float16/buffer-uint8")
	for lane := range 8 {
		var plain, noisy uint32
		for mask := range slices.Chunk(casetest.Bits(c.In[1]), 8) {
			if mask[lane] < 32 {
				plain |= 1 << mask[lane]
			} else {
				noisy |= 1 << (mask[lane] & 31)
			}
		}
		if plain&noisy != 1<<32-1 {
			t.Errorf("lane %d takes the indices %b, and %b with high bits", lane, plain, noisy)
		}
	}
}

func TestSizesAndOffsets(t *testing.T) {
	const packed, inside = " for struct __attribute__((packed)) { ", "(private const char *)&s"
	for _, test := range []struct {
		name, label string
		want        uint64
		standing    class.Class
	}{
		{"vec_step/char/type", "vec_step(char)", 1, class.Defined},
		{"vec_step/half3/typedef", "vec_step(T)", 4, class.Defined},
		{"vec_step/long16/variable", "vec_step(one.hi)", 8, class.Defined},
		{"vec_step/int3/variable", "vec_step(one.hi)", 2, class.Defined},
		{"sizeof/short3/type", "sizeof(short3[5])", 40, class.Defined},
		{"sizeof/double8/variable", "sizeof(one.xyx)", 32, class.Defined},
		{"align/float3/local", "&many[2] - ", 32, class.Defined},
		{"align/ulong16/constant", "(size_t)&one &", 128, class.Defined},
		{"align_packed/int3/private", "&s7" + packed + "char before; int3 v; char after; }", 1, class.Defined},
		{"align_packed/int3/private", "sizeof(s7)" + packed, 18, class.Defined},
		{"align_packed/char2/private", inside + "12.v - ", 8, class.Defined},
		// In a buffer, the vector is that of the second struct.
		{"align_packed/short4/global", "&s24[0]" + packed + "short before[5]; short4 v; }", 18 + 10, class.Defined},
		{"align_struct/int8/private", inside + "1.v - ", 0, class.Defined},
		{"align_struct/int8/private", inside + "30.v - ", 64, class.Customary},
		{"align_struct/int8/private", "sizeof(s7)", 96, class.Customary},
		{"align_struct/int8/local", "(size_t)&s7.v &", 32, class.Defined},
	} {
		c, lane := suite.One(t, mock.Device(), "vectors/"+test.name), 0
		for lane < c.Stride && !strings.Contains(c.Label(lane), test.label) {
			lane++
		}
		if lane == c.Stride {
			t.Errorf("%s does not measure %s", c.Name, test.label)
		} else if c.Want.At(lane) != test.want || c.Classes[lane] != test.standing {
			t.Errorf("%s: %s is %d of class %d, want %d of class %d", c.Name, c.Label(lane), c.Want.At(lane), c.Classes[lane], test.want, test.standing)
		}
	}
}

func TestAnOutputOfZerosFailsEveryMeasurement(t *testing.T) {
	for _, c := range suite.All(t, mock.Device(), "vectors/align*/*char*", "vectors/align*/double*", "vectors/sizeof", "vectors/vec_step") {
		firm := false
		for lane, standing := range c.Classes {
			firm = firm || standing == class.Defined && c.Want.At(lane) != 0
		}
		if !firm {
			t.Errorf("%s demands nothing but zeros", c.Name)
		}
	}
}

func TestPackedMembersLieEndToEnd(t *testing.T) {
	// The struct is a uchar, a uchar2, a ushort and a uchar2.
	read := suite.One(t, mock.Device(), "vectors/packed_member/uchar2/read")
	for item := range read.In[0].Len() / 7 {
		var got []uint64
		for lane := item * read.Stride; lane < (item+1)*read.Stride; lane++ {
			if read.Classes[lane] == class.Defined {
				got = append(got, read.Want.At(lane))
			}
		}
		if want := casetest.Bits(read.In[0])[7*item:][:7]; !slices.Equal(got, want) {
			t.Fatalf("work-item %d reads %x from %x", item, got, want)
		}
	}
	write := suite.One(t, mock.Device(), "vectors/packed_member/int3/write")
	first, vectors, middle := write.In[0].Bytes, write.In[1].Bytes, write.In[2].Bytes
	got, want := write.Want.Bytes, slices.Concat(first[:1], vectors[:12], middle[:2], vectors[16:28])
	if got = slices.Concat(got[:13], got[17:31]); !slices.Equal(got, want) || write.Stride != 35 {
		t.Errorf("a struct of %d bytes holds %x, want 35 with %x", write.Stride, got, want)
	}
}

func TestThreeLanesAreAlsoComputedInFourSlots(t *testing.T) {
	c := suite.One(t, mock.Device(), "vectors/add/uint3/buffer-padded")
	if strings.Contains(c.Body, "vload3") || strings.Contains(c.Body, "vstore3") || c.Stride != 4 {
		t.Errorf("the stride is %d in %s", c.Stride, c.Body)
	}
	for lane, standing := range c.Classes {
		if compared := lane%4 < 3; standing.Compared() != compared || compared && c.Want.At(lane) != uint64(uint32(c.In[0].At(lane)+c.In[1].At(lane))) {
			t.Fatalf("lane %d is %#x of class %d", lane, c.Want.At(lane), standing)
		}
	}
}

func TestGenericCasesNeedTheAddressSpace(t *testing.T) {
	for _, test := range []struct {
		language      backend.Version
		feature, runs bool
	}{{120, true, false}, {200, false, true}, {300, false, false}, {300, true, true}} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			device := mock.Device()
			if device.Languages = []backend.Version{test.language}; !test.feature {
				device.LanguageFeatures = nil
			}
			if c := suite.One(t, device, "vectors/vload/int4/generic"); (c.Skip == "") != test.runs {
				t.Errorf("the reason to skip is %q", c.Skip)
			}
		})
	}
}
