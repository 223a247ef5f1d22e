package cl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"conform/backend"
)

// querier asks one clGet...Info function about one object. It keeps the first error.
type querier struct {
	lib      *library
	function string
	subject  []argument
	err      error
}

func (q *querier) bytes(param constant, show func([]byte) string) []byte {
	ask := func(value []byte, size []int) {
		result := out(memory("void *param_value", value))
		if value != nil && show != nil {
			result.show = func() string { return show(value) }
		}
		if q.err == nil {
			q.err = q.lib.call(q.function, append(slices.Clone(q.subject), named("cl_uint param_name", param),
				number("size_t param_value_size", len(value)), result, out(array("size_t *param_value_size_ret", size)))...)
			if q.err != nil {
				q.err = fmt.Errorf("asking for %s: %w", param.name, q.err)
			}
		}
	}
	size := []int{0}
	if ask(nil, size); size[0] == 0 {
		return nil
	}
	value := make([]byte, size[0])
	ask(value, nil)
	return value
}

func cString(b []byte) string {
	b, _, _ = bytes.Cut(b, []byte{0})
	return strings.TrimSpace(string(b))
}

func (q *querier) text(name string, param uintptr) string {
	return cString(q.bytes(constant{name, param}, func(b []byte) string { return quote(cString(b)) }))
}

func unsigned(b []byte) uint64 {
	var whole [8]byte
	copy(whole[:], b)
	return binary.LittleEndian.Uint64(whole[:])
}

func (q *querier) number(name string, param uintptr) uint64 {
	return unsigned(q.bytes(constant{name, param}, func(b []byte) string { return strconv.FormatUint(unsigned(b), 10) }))
}

// versioned reads an array of cl_name_version.
func (q *querier) versioned(name string, param uintptr) (names []string, versions []backend.Version) {
	for entry := range slices.Chunk(q.bytes(constant{name, param}, nil), 4+64) {
		v := backend.Version(unsigned(entry[:4]))
		names, versions = append(names, cString(entry[4:])), append(versions, v>>22*100+v>>12&1023*10)
	}
	return names, versions
}

// versionIn reads the number that follows a prefix such as "OpenCL ".
func (q *querier) versionIn(text, prefix string) backend.Version {
	var major, minor backend.Version
	if _, err := fmt.Sscanf(text, prefix+"%d.%d", &major, &minor); err != nil && q.err == nil {
		q.err = fmt.Errorf("cannot read the version %q: %w", text, err)
	}
	return 100*major + 10*minor
}

func (l *library) facts(platform, device handle) (backend.Facts, error) {
	p := querier{lib: l, function: "clGetPlatformInfo", subject: []argument{object("cl_platform_id platform", platform)}}
	platformName := p.text("CL_PLATFORM_NAME", 0x0902)
	q := querier{lib: l, function: "clGetDeviceInfo", subject: []argument{object("cl_device_id device", device)}, err: p.err}
	f := backend.Facts{
		Platform:         platformName,
		Name:             q.text("CL_DEVICE_NAME", 0x102B),
		Vendor:           q.text("CL_DEVICE_VENDOR", 0x102C),
		Driver:           q.text("CL_DRIVER_VERSION", 0x102D),
		VersionText:      q.text("CL_DEVICE_VERSION", 0x102F),
		Kind:             backend.Kind(q.number("CL_DEVICE_TYPE", 0x1000)) &^ 1,
		ComputeUnits:     int(q.number("CL_DEVICE_MAX_COMPUTE_UNITS", 0x1002)),
		AddressBits:      int(q.number("CL_DEVICE_ADDRESS_BITS", 0x100D)),
		MaxGroupSize:     int(q.number("CL_DEVICE_MAX_WORK_GROUP_SIZE", 0x1004)),
		GlobalMemory:     q.number("CL_DEVICE_GLOBAL_MEM_SIZE", 0x101F),
		MaxAllocation:    q.number("CL_DEVICE_MAX_MEM_ALLOC_SIZE", 0x1010),
		LocalMemory:      q.number("CL_DEVICE_LOCAL_MEM_SIZE", 0x1023),
		ConstantMemory:   q.number("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", 0x1020),
		MaxParameterSize: int(q.number("CL_DEVICE_MAX_PARAMETER_SIZE", 0x1017)),
		Embedded:         q.text("CL_DEVICE_PROFILE", 0x102E) == "EMBEDDED_PROFILE",
		LittleEndian:     q.number("CL_DEVICE_ENDIAN_LITTLE", 0x1026) != 0,
		Images:           q.number("CL_DEVICE_IMAGE_SUPPORT", 0x1016) != 0,
		FloatFP:          backend.FPConfig(q.number("CL_DEVICE_SINGLE_FP_CONFIG", 0x101B)),
		Extensions:       strings.Fields(q.text("CL_DEVICE_EXTENSIONS", 0x1030)),
	}
	f.Version = q.versionIn(f.VersionText, "OpenCL ")
	for size := range slices.Chunk(q.bytes(constant{"CL_DEVICE_MAX_WORK_ITEM_SIZES", 0x1005}, nil), 8) {
		f.MaxItemSizes = append(f.MaxItemSizes, int(unsigned(size)))
	}
	if f.Version >= 120 || f.Has("cl_khr_fp64") {
		f.DoubleFP = backend.FPConfig(q.number("CL_DEVICE_DOUBLE_FP_CONFIG", 0x1032))
	}
	if f.Has("cl_khr_fp16") {
		f.HalfFP = backend.FPConfig(q.number("CL_DEVICE_HALF_FP_CONFIG", 0x1033))
	}
	q.languages(&f)
	return f, q.err
}

// languages fills in what the device's compiler takes.
func (q *querier) languages(f *backend.Facts) {
	f.Languages = []backend.Version{100}
	switch {
	case f.Version >= 300:
		_, all := q.versioned("CL_DEVICE_OPENCL_C_ALL_VERSIONS", 0x1066)
		f.Languages = slices.Compact(slices.Sorted(slices.Values(append(all, 100))))
		f.LanguageFeatures, _ = q.versioned("CL_DEVICE_OPENCL_C_FEATURES", 0x106F)
		f.NonUniformGroups = q.number("CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT", 0x1065) != 0
	case f.Version >= 110:
		newest := q.versionIn(q.text("CL_DEVICE_OPENCL_C_VERSION", 0x103D), "OpenCL C ")
		for _, v := range []backend.Version{110, 120, 200} {
			if v <= newest {
				f.Languages = append(f.Languages, v)
			}
		}
		f.NonUniformGroups = f.Version >= 200
	}
}
