package cl_test

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"conform/backend"
	"conform/cl"
	"conform/internal/testenv"
	"conform/kernels"
	"conform/typeinfo"
)

func open(t *testing.T, trace io.Writer) backend.Device {
	t.Helper()
	devices, err := cl.Driver{}.List(nil)
	i := slices.IndexFunc(devices, func(f backend.Facts) bool { return f.Platform == "Portable Computing Language" })
	if err == nil && i < 0 {
		err = errors.New("no such platform")
	}
	testenv.Need(t, "PoCL", err)
	device, err := cl.Driver{}.Open(devices[i].PlatformIndex, devices[i].DeviceIndex, trace)
	must(t, err)
	t.Cleanup(device.Release)
	return device
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func buffer(t *testing.T, device backend.Device, size int) backend.Buffer {
	t.Helper()
	b, err := device.NewBuffer(size)
	must(t, err)
	t.Cleanup(b.Release)
	return b
}

func kernel(t *testing.T, device backend.Device, source, options string) backend.Kernel {
	t.Helper()
	program, err := device.Build(source, options)
	must(t, err)
	t.Cleanup(program.Release)
	k, err := program.Kernel("k")
	must(t, err)
	return k
}

// The compiler is a second witness to what the queries return.
func TestFactsAgreeWithTheCompiler(t *testing.T) {
	device := open(t, nil)
	f, out, got := device.Facts(), buffer(t, device, 32), make([]uint64, 4)
	must(t, kernel(t, device, `kernel void k(global ulong *out) {
		out[0] = 8 * sizeof(size_t); out[1] = __OPENCL_C_VERSION__; out[2] = __ENDIAN_LITTLE__; out[3] = cl_khr_fp64; }`,
		f.Language().Option()).Launch(backend.Range{Global: []int{1}}, []backend.Arg{{Buffer: out}}))
	must(t, out.Read(0, typeinfo.View(got).Bytes))
	if !slices.Equal(got, []uint64{uint64(f.AddressBits), uint64(f.Language()), 1, 1}) || !f.LittleEndian || !f.Has("cl_khr_fp64") {
		t.Errorf("the compiler says %v, and the queries %+v", got, f)
	}
	if f.Kind != backend.CPU || f.Embedded || f.Name == "" || f.Driver == "" || f.ComputeUnits < 1 || len(f.MaxItemSizes) != 3 ||
		f.MaxAllocation == 0 || f.MaxAllocation > f.GlobalMemory || f.FloatFP&backend.RoundToNearest == 0 || f.Has("cl_khr_nonsense") {
		t.Errorf("the facts are not those of a CPU: %+v", f)
	}
}

func TestEachKindOfArgumentAndRange(t *testing.T) {
	device := open(t, nil)
	k := kernel(t, device, `kernel void k(global uint *out, global uint *none, uint value, local uint *shared) {
		shared[get_local_id(0)] = get_global_id(0);
		barrier(CLK_LOCAL_MEM_FENCE);
		out[4 * (get_global_id(1) - 5) + get_global_id(0) - 10] = shared[1 - get_local_id(0)] + value * get_global_id(1) + (none ? 1 : ADDED); }`, "-DADDED=1000")
	out, got := buffer(t, device, 32), make([]uint32, 8)
	r := backend.Range{Global: []int{4, 2}, Local: []int{2, 1}, Offset: []int{10, 5}}
	must(t, errors.Join(k.Launch(r, []backend.Arg{{Buffer: out}, {}, kernels.Uint(100), {Local: 8}}), out.Read(0, typeinfo.View(got).Bytes)))
	if want := []uint32{1511, 1510, 1513, 1512, 1611, 1610, 1613, 1612}; !slices.Equal(got, want) || k.MaxGroupSize() < 2 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTransfers(t *testing.T) {
	// A device that is not a CPU maps by way of a copy.
	for _, kind := range []backend.Kind{backend.CPU, backend.GPU} {
		device := open(t, nil)
		device.Facts().Kind = kind
		b, got, seen := buffer(t, device, 8), make([]byte, 6), ""
		must(t, errors.Join(
			b.Map(8, backend.Write, func(data []byte) { copy(data, "abcdefgh") }),
			b.Write(2, []byte("XY")),
			b.Map(5, backend.Read|backend.Write, func(data []byte) { data[4] = data[2] }),
			b.Map(7, backend.Read, func(data []byte) { seen = string(data) }),
			b.Read(2, got)))
		if seen != "abXYXfg" || string(got) != "XYXfgh" {
			t.Errorf("%s: mapping gave %q, and reading %q", kind, seen, got)
		}
	}
}

func TestErrorsAreNamed(t *testing.T) {
	device := open(t, nil)
	_, refusal := device.Build("kernel void k(void) { undeclared(); }", "")
	if !errors.As(refusal, new(*backend.BuildError)) {
		t.Errorf("a bad program gives %#v", refusal)
	}
	_, empty := device.NewBuffer(0)
	_, absent := cl.Driver{}.Open(99, 0, nil)
	for want, err := range map[string]error{
		"undeclared": refusal,
		"clCreateBuffer returned CL_INVALID_BUFFER_SIZE": empty,
		"no longer has a device":                         absent,
		"clEnqueueReadBuffer returned CL_INVALID_VALUE":  buffer(t, device, 4).Read(2, make([]byte, 4)),
		"CL_INVALID_KERNEL_ARGS":                         kernel(t, device, "kernel void k(int unset) {}", "").Launch(backend.Range{Global: []int{1}}, nil),
	} {
		if !strings.Contains(fmt.Sprint(err), want) || errors.Is(err, backend.ErrMemory) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTrace(t *testing.T) {
	var trace strings.Builder
	device := open(t, &trace)
	b := buffer(t, device, 4)
	must(t, errors.Join(b.Write(0, []byte{1, 2, 3, 4}), b.Read(1, make([]byte, 2))))
	if b.Read(9, make([]byte, 1)) == nil {
		t.Error("reading past the end gave no error")
	}
	for _, pattern := range []string{
		`clGetPlatformIDs\(cl_uint num_entries = 0, .*\) = CL_SUCCESS, count = \[\d+\] `,
		`clGetDeviceInfo\(cl_device_id device = 0x\w+, cl_uint param_name = CL_DEVICE_PROFILE, .*\) = CL_SUCCESS, param_value = "FULL_PROFILE" `,
		`clCreateBuffer\(.*cl_mem_flags flags = CL_MEM_READ_WRITE, size_t size = 4, .*\) = 0x\w+, errcode_ret = CL_SUCCESS `,
		`clEnqueueWriteBuffer\(.*const void \*ptr = \{01 02 03 04\}.*\) = CL_SUCCESS `,
		`clEnqueueReadBuffer\(.*size_t offset = 1, .*\) = CL_SUCCESS, ptr = \{02 03\} `,
		`clEnqueueReadBuffer\(.*size_t offset = 9, .*\) = CL_INVALID_VALUE `,
	} {
		if !regexp.MustCompile(`(?m)^` + pattern + `\[[\d.]+[nµm]?s\]$`).MatchString(trace.String()) {
			t.Errorf("no line matches %s", pattern)
		}
	}
}
