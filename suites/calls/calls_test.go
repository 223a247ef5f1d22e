package calls

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/backend/mock"
	"conform/class"
	"conform/internal/casetest"
	"conform/typeinfo"
)

var suite = casetest.In(Suite)

// compared returns the lanes that a case demands of its first work-item.
func compared(c casetest.Made) (lanes []uint64) {
	for lane := range c.Stride {
		if c.Classes[lane] == class.Defined {
			lanes = append(lanes, c.Want.At(lane))
		}
	}
	return lanes
}

// input returns the start of the input buffer that holds a type.
func input(c casetest.Made, t typeinfo.Type) []uint64 {
	return casetest.Bits(c.In[slices.Index(c.Data.In, t)])
}

func flipped(lanes []uint64, bits uint64) []uint64 {
	lanes = slices.Clone(lanes)
	for i := range lanes {
		lanes[i] ^= bits
	}
	return lanes
}

func TestWhatFunctionsGiveBack(t *testing.T) {
	const ones, sign = 1<<32 - 1, 1 << 31
	for name, want := range map[string]func(casetest.Made) []uint64{
		// f(a), then f(f(b)).
		"alone/float3": func(c casetest.Made) []uint64 {
			in := input(c, typeinfo.Float)
			return slices.Concat(flipped(in[:3], sign), in[4:7])
		},
		// A narrow result is also seen as an int.
		"alone/short": func(c casetest.Made) []uint64 {
			in := input(c, typeinfo.Short)
			promoted := uint64(uint32(^int32(int16(in[0]))))
			return []uint64{promoted & 0xffff, promoted & 0xffff, promoted >> 16, in[1]}
		},
		// Each argument, then the result.
		"many/uint2": func(c casetest.Made) []uint64 {
			in := input(c, typeinfo.UInt)
			return slices.Concat(in[:20], flipped(in[18:20], ones))
		},
		"between/uint4": func(c casetest.Made) []uint64 {
			v, chars, shorts, long := input(c, typeinfo.UInt), input(c, typeinfo.Char), input(c, typeinfo.UShort), input(c, typeinfo.Long)[0]
			char := func(k int) []uint64 { return slices.Repeat([]uint64{uint64(uint32(int8(chars[k])))}, 2) }
			short := func(k int) []uint64 { return []uint64{shorts[k], shorts[k]} }
			return slices.Concat(char(0), v[:4], short(0), v[4:8], []uint64{long & ones, long >> 32}, char(1), v[8:12], short(1), flipped(v[8:12], ones))
		},
		// Each field as returned, and as the caller still has it.
		"struct_of_two/int8": func(c casetest.Made) []uint64 {
			in := input(c, typeinfo.Int)
			return slices.Concat(flipped(in[:8], ones), in[:8], flipped(in[8:16], ones), in[8:16])
		},
	} {
		for _, c := range suite.All(t, mock.Device(), "calls/"+name) {
			if got := compared(c); !slices.Equal(got, want(c)) {
				t.Errorf("%s expects %x, want %x", c.Name, got, want(c))
			}
			if strings.Contains(c.Decls, "noinline") != strings.HasSuffix(c.Name, "/noinline") {
				t.Errorf("%s declares %s", c.Name, c.Decls)
			}
		}
	}
}

func TestKernelArgumentsComeOutAsTheyWentIn(t *testing.T) {
	for _, element := range typeinfo.All {
		for width, slots := range map[int]int{1: 1, 2: 2, 3: 4, 4: 4, 8: 8, 16: 16} {
			c := suite.One(t, mock.Device(), "calls/kernel_argument/"+element.Vector(width)+"/alone")
			passed, size := c.Kernel.Args[0].Value, element.Size()
			if len(passed) != slots*size || !bytes.Equal(passed[:width*size], c.Want.Bytes[:width*size]) {
				t.Errorf("%s passes %x and expects %x", c.Name, passed, c.Want.Bytes[:width*size])
			}
		}
	}
	// struct { char first; uchar3 one; ushort middle; uchar3 many[2]; char last; }
	c := suite.One(t, mock.Device(), "calls/kernel_argument/uchar3/struct")
	s := c.Kernel.Args[0].Value
	if got := compared(c); len(s) != 24 || !slices.Equal(got, casetest.Bits(typeinfo.View(slices.Concat(s[:1], s[4:7], s[8:10], s[12:15], s[16:19], s[20:21])))) {
		t.Errorf("the struct %x is expected to hold %x", s, got)
	}
}

func TestMacros(t *testing.T) {
	modern, old := mock.Device(), mock.Device()
	modern.LanguageFeatures = append(modern.LanguageFeatures, "__vendor_feature", "not; a name")
	old.Version, old.Languages, old.Images, old.Extensions = 110, []backend.Version{100, 110}, true, nil
	const absent = 1<<32 - 1
	for _, test := range []struct {
		device backend.Facts
		name   string
		// want is nil if the case must be skipped.
		want []uint64
	}{
		{modern, "__OPENCL_C_VERSION__/default", []uint64{120}},
		{modern, "__OPENCL_C_VERSION__/CL3.0", []uint64{300}},
		{modern, "__OPENCL_C_VERSION__/CL2.0", nil},
		{old, "__OPENCL_C_VERSION__/default", nil},
		{old, "__OPENCL_VERSION__/default", []uint64{110}},
		// Past 2.0, only whether it is above 200.
		{modern, "__OPENCL_VERSION__/CL1.1", []uint64{1}},
		{modern, "CL_VERSION/CL1.1", []uint64{100, 110}},
		{modern, "CL_VERSION/CL3.0", []uint64{100, 110, 120, 200, 300}},
		{modern, "cl_khr_fp16/CL1.2", []uint64{1}},
		{old, "cl_khr_fp16/default", []uint64{absent}},
		{modern, "__opencl_c_fp64/CL3.0", []uint64{1}},
		{modern, "__opencl_c_pipes/CL3.0", []uint64{absent}},
		{modern, "other-features/CL3.0", []uint64{1}},
		{mock.Device(), "other-features/CL3.0", nil},
		{modern, "__IMAGE_SUPPORT__/default", []uint64{absent}},
		{old, "__IMAGE_SUPPORT__/CL1.1", []uint64{1}},
		{modern, "__ENDIAN_LITTLE__/CL3.0", []uint64{1}},
		{modern, "__FAST_RELAXED_MATH__/default", []uint64{absent}},
		{modern, "__FAST_RELAXED_MATH__/relaxed", []uint64{1}},
	} {
		c := suite.One(t, test.device, "calls/macro/"+test.name)
		if got := compared(c); !slices.Equal(got, test.want) || (c.Skip == "") != (test.want != nil) {
			t.Errorf("%s on OpenCL %s expects %d, want %d; the reason to skip is %q", c.Name, test.device.Version, got, test.want, c.Skip)
		}
		if strings.Contains(c.Body, "not; a name") {
			t.Errorf("%s has a driver's text in its code", c.Name)
		}
	}
}
