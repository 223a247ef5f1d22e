package options_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"conform/backend"
	"conform/backend/mock"
	"conform/harness/options"
)

func TestHarmlessOptionsLeaveTheDeviceAlone(t *testing.T) {
	for _, given := range []string{
		"", "-cl-opt-disable -g -w", "-cl-denorms-are-zero", "-cl-std=CL3.0", "-DTEAM_FLAG=1 -D Debug -I /usr/include",
		"-cl-nv-verbose", "-cl-fp32-correctly-rounded-divide-sqrt", "-fno-fast-math", "-D",
	} {
		got, err := options.Vet(given, mock.Device())
		if err != nil {
			t.Errorf("%q: %v", given, err)
		} else if diff := cmp.Diff(mock.Device(), *got); diff != "" {
			t.Errorf("%q changed the device:\n%s", given, diff)
		}
	}
}

func TestOptionsThatCannotBeJudgedAreRefusedByName(t *testing.T) {
	device := mock.Device()
	device.FloatFP &^= backend.CorrectDivideSqrt
	for _, option := range []string{
		"-cl-fast-relaxed-math", "-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-no-signed-zeros", "-cl-mad-enable",
		"-ffast-math", "-Ofast", "-fno-honor-nans", "-cl-single-precision-constant", "-cl-strict-aliasing", "-Werror",
		"-Da=1", "-D abs(x)=x", "-U__ENDIAN_LITTLE__", "-Dcl_khr_fp16", "-DCL_VERSION_1_2=7",
		"-cl-std=CL1.1", "-cl-std=CL2.0", "-cl-std=CLC++", "-cl-std=", "-cl-fp32-correctly-rounded-divide-sqrt",
	} {
		for _, given := range []string{option, "-g\t" + option + " -w", `"` + option + `"`} {
			_, err := options.Vet(given, device)
			if err == nil || !strings.Contains(err.Error(), strings.ReplaceAll(option, " ", "")+":") {
				t.Errorf("%q: got %v, want a refusal that names the option", given, err)
			}
		}
	}
}

func TestOptionsNarrowTheDevice(t *testing.T) {
	device := mock.Device()
	got, err := options.Vet("-cl-std=CL1.2 -cl-uniform-work-group-size", device)
	if err != nil {
		t.Fatal(err)
	}
	for feature, want := range map[string]bool{
		"OpenCL C 1.2": true, "OpenCL C 2.0": false, "__opencl_c_generic_address_space": false, "__opencl_c_int64": true, "cl_khr_fp64": true,
	} {
		if got.Has(feature) != want {
			t.Errorf("Has(%q) is not %v", feature, want)
		}
	}
	if got.NonUniformGroups {
		t.Error("non-uniform work-groups are still allowed")
	}
	if diff := cmp.Diff(mock.Device(), device); diff != "" {
		t.Errorf("the caller's facts changed:\n%s", diff)
	}
}
