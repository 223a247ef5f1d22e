package calls

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"conform/backend"
	"conform/harness/check"
	"conform/harness/table"
	"conform/typeinfo"
)

// standards lists what -cl-std takes.
var standards = []backend.Version{110, 120, 200, 300, 310}

// features lists the optional features of OpenCL C 3.0 and later.
var features = []string{
	"__opencl_c_3d_image_writes", "__opencl_c_atomic_order_acq_rel", "__opencl_c_atomic_order_seq_cst",
	"__opencl_c_atomic_scope_all_devices", "__opencl_c_atomic_scope_device", "__opencl_c_device_enqueue",
	"__opencl_c_fp64", "__opencl_c_generic_address_space", "__opencl_c_images", "__opencl_c_int64",
	"__opencl_c_integer_dot_product_input_4x8bit", "__opencl_c_integer_dot_product_input_4x8bit_packed",
	"__opencl_c_kernel_clock_scope_device", "__opencl_c_kernel_clock_scope_sub_group", "__opencl_c_kernel_clock_scope_work_group",
	"__opencl_c_pipes", "__opencl_c_program_scope_global_variables", "__opencl_c_read_write_images",
	"__opencl_c_subgroups", "__opencl_c_work_group_collective_functions",
}

// extensions lists the Khronos extensions that change the language, by the
// first OpenCL C version in which a device that has one owes its macro.
var extensions = []struct {
	since backend.Version
	names []string
}{
	{100, []string{
		"cl_khr_3d_image_writes", "cl_khr_byte_addressable_store", "cl_khr_fp16", "cl_khr_fp64",
		"cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
		"cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics",
		"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics",
	}},
	{120, []string{
		"cl_khr_async_work_group_copy_fence", "cl_khr_depth_images", "cl_khr_extended_async_copies",
		"cl_khr_extended_bit_ops", "cl_khr_gl_msaa_sharing", "cl_khr_integer_dot_product", "cl_khr_kernel_clock",
	}},
	{200, []string{
		"cl_khr_mipmap_image", "cl_khr_mipmap_image_writes", "cl_khr_srgb_image_writes",
		"cl_khr_subgroup_ballot", "cl_khr_subgroup_clustered_reduce", "cl_khr_subgroup_extended_types",
		"cl_khr_subgroup_non_uniform_arithmetic", "cl_khr_subgroup_non_uniform_vote", "cl_khr_subgroup_rotate",
		"cl_khr_subgroup_shuffle", "cl_khr_subgroup_shuffle_relative", "cl_khr_subgroups", "cl_khr_work_group_uniform_arithmetic",
	}},
}

// undefined is what a case reads from a macro that is not defined.
const undefined = -1

// build is a way to build a program.
type build struct {
	form, options string
	// standard is what -cl-std asks for, or 0 without it.
	standard backend.Version
}

// language returns the OpenCL C version that a build gets, or 0 if the device
// refuses it. Without -cl-std that is its highest 1.x.
func (b build) language(device *backend.Facts) (language backend.Version) {
	for _, v := range device.Languages {
		if v == b.standard || b.standard == 0 && v < 200 {
			language = v
		}
	}
	return language
}

// probe reads macros in a program of a known language version.
type probe struct {
	*table.Table
	device   *backend.Facts
	language backend.Version
}

// expect expects an expression that uses a macro to have a value, or else the macro to be undefined.
func (p probe) expect(macro, expr string, want int) {
	label := fmt.Sprintf("defined(%s) ? %s : %d", macro, expr, undefined)
	p.Do("#ifdef %s\n%s = %s;\n#else\n%[2]s = %[4]d;\n#endif", macro, p.Expect(table.Constant(label, typeinfo.Int, uint64(want))), expr, undefined)
}

// flag expects a macro to be 1 if on is set, and else undefined.
func (p probe) flag(macro string, on bool) { p.expect(macro, macro, oneIf(on)) }

func oneIf(defined bool) int {
	if defined {
		return 1
	}
	return undefined
}

// macros declares each predefined macro under each -cl-std, and without one.
func macros() (cases []table.Case) {
	builds := []build{{"default", check.NoStandard, 0}}
	for _, v := range standards {
		builds = append(builds, build{"CL" + v.String(), v.Option(), v})
	}
	for _, b := range builds {
		cases = append(cases, b.versions()...)
		cases = append(cases, b.extensions()...)
		cases = append(cases, b.features()...)
		cases = append(cases,
			b.flag("__ENDIAN_LITTLE__", func(p probe) bool { return p.device.LittleEndian }),
			b.flag("__IMAGE_SUPPORT__", func(p probe) bool { return p.device.Images }),
			b.flag("__FAST_RELAXED_MATH__", func(probe) bool { return false }))
	}
	relaxed := build{"relaxed", "-cl-fast-relaxed-math", 0}
	return append(cases, relaxed.flag("__FAST_RELAXED_MATH__", func(probe) bool { return true }))
}

// declare returns a case about a macro that the language has from a version on.
func (b build) declare(macro string, since backend.Version, write func(probe)) table.Case {
	return table.Case{
		Name: table.Name(name, "macro", macro, b.form), Options: b.options, Out: typeinfo.Int, Items: 2,
		Write: func(t *table.Table) {
			p := probe{t, t.Env.Device, b.language(t.Env.Device)}
			switch {
			case strings.Contains(t.Env.BuildOptions, "-cl-std="):
				t.Skip = "the build options choose the language version"
			case p.language < since:
				t.Skip = "the device lacks " + max(b.standard, since).Feature()
			default:
				write(p)
			}
		},
	}
}

func (b build) flag(macro string, on func(probe) bool) table.Case {
	return b.declare(macro, 100, func(p probe) { p.flag(macro, on(p)) })
}

func (b build) versions() []table.Case {
	const device, language = "__OPENCL_VERSION__", "__OPENCL_C_VERSION__"
	cases := []table.Case{
		b.declare(device, 100, func(p probe) {
			if p.device.Version > 200 {
				p.expect(device, device+" > 200", 1)
			} else {
				p.expect(device, device, int(p.device.Version))
			}
		}),
		b.declare("CL_VERSION", 110, func(p probe) {
			for _, v := range append([]backend.Version{100}, standards...) {
				if macro := fmt.Sprintf("CL_VERSION_%d_%d", v/100, v/10%10); v <= p.language {
					p.expect(macro, macro, int(v))
				}
			}
		}),
	}
	if b.standard != 110 {
		cases = append(cases, b.declare(language, 120, func(p probe) { p.expect(language, language, int(p.language)) }))
	}
	return cases
}

// extensions expects an extension's macro exactly if the device lists the extension. Its value is open.
func (b build) extensions() (cases []table.Case) {
	for _, group := range extensions {
		if group.since > cmp.Or(b.standard, 120) {
			continue
		}
		for _, macro := range group.names {
			cases = append(cases, b.declare(macro, group.since, func(p probe) {
				p.expect(macro, "1", oneIf(slices.Contains(p.device.Extensions, macro)))
			}))
		}
	}
	return cases
}

// featureName keeps anything but an identifier that a driver reports out of the source.
var featureName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// features expects a feature's macro exactly if the device lists the feature.
func (b build) features() (cases []table.Case) {
	if b.standard < 300 {
		return nil
	}
	for _, macro := range features {
		cases = append(cases, b.flag(macro, func(p probe) bool { return slices.Contains(p.device.LanguageFeatures, macro) }))
	}
	return append(cases, b.declare("other-features", 300, func(p probe) {
		others := slices.DeleteFunc(slices.Clone(p.device.LanguageFeatures), func(macro string) bool {
			return slices.Contains(features, macro) || !featureName.MatchString(macro)
		})
		if len(others) == 0 {
			p.Skip = "the device lists no other features"
		}
		for _, macro := range others {
			p.expect(macro, "1", 1)
		}
	}))
}
