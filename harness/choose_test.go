package harness_test

import (
	"strings"
	"testing"

	"conform/backend"
	"conform/harness"
)

func TestChoose(t *testing.T) {
	devices := []backend.Facts{
		{Name: "Simulator", Platform: "Oclgrind", Kind: backend.CPU | backend.GPU | backend.Accelerator, Default: true},
		{Name: "pthread-znver3", Platform: "Portable Computing Language", Kind: backend.CPU, PlatformIndex: 1, Default: true},
		{Name: "GeForce RTX 4090", Platform: "NVIDIA CUDA", Kind: backend.GPU, PlatformIndex: 2},
		{Name: "GeForce RTX 4090", Platform: "NVIDIA CUDA", Kind: backend.GPU, PlatformIndex: 2, DeviceIndex: 1},
		{Name: "H100", Platform: "NVIDIA CUDA", Kind: backend.GPU, PlatformIndex: 2, DeviceIndex: 2, Default: true},
	}
	for _, c := range []struct {
		selector, environment string
		want                  int
		refusal               string
	}{
		{want: 2},
		{selector: "1", want: 1},
		{selector: " 4 ", want: 4},
		{selector: "GPU", want: 2},
		{selector: "accelerator", want: 0},
		{selector: "h100", want: 4},
		{selector: "portable", want: 1},
		{selector: "4090", want: 2},
		{selector: "5", refusal: "no device matches"},
		{selector: "-1", refusal: "no device matches"},
		{selector: "custom", refusal: "no device matches"},
		{selector: "radeon", refusal: "4  H100 (gpu, NVIDIA CUDA)"},
		{selector: "nvidia", refusal: "matches different devices"},
		{environment: "CL_DEVICE_TYPE=CL_DEVICE_TYPE_CPU CL_PLATFORM_INDEX=1", want: 1},
		{environment: "CL_DEVICE_TYPE=default", want: 4},
		{environment: "CL_PLATFORM_INDEX=2 CL_DEVICE_INDEX=1", want: 3},
		{environment: "CL_PLATFORM_INDEX=1", selector: "h100", want: 4},
		{environment: "CL_DEVICE_TYPE=gpu CL_PLATFORM_INDEX=1", refusal: "CL_PLATFORM_INDEX=1"},
		{environment: "CL_PLATFORM_INDEX=2 CL_DEVICE_INDEX=3", refusal: "no device matches"},
		{environment: "CL_PLATFORM_INDEX=9 CL_DEVICE_INDEX=0", refusal: "no device matches"},
		{environment: "CL_DEVICE_TYPE=fpga", refusal: "use gpu, cpu"},
		{environment: "CL_DEVICE_INDEX=first", refusal: "use a number"},
	} {
		t.Run(c.selector+" "+c.environment, func(t *testing.T) {
			for setting := range strings.FieldsSeq("CL_DEVICE_TYPE= CL_PLATFORM_INDEX= CL_DEVICE_INDEX= " + c.environment) {
				name, value, _ := strings.Cut(setting, "=")
				t.Setenv(name, value)
			}
			got, err := harness.Choose(devices, c.selector)
			want := devices[c.want]
			if c.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Errorf("got %v, %v; want an error with %q", got, err, c.refusal)
				}
			} else if err != nil || got.PlatformIndex != want.PlatformIndex || got.DeviceIndex != want.DeviceIndex {
				t.Errorf("got %v, %v; want %v", got, err, want)
			}
		})
	}
}
