package harness

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"conform/backend"
)

// Choose returns the device that a selector names: its index in the list, its
// type, or a part of its name or of its platform's. With no selector it follows
// the CTS's environment variables, and without those it prefers a GPU.
func Choose(devices []backend.Facts, selector string) (*backend.Facts, error) {
	selector = strings.TrimSpace(selector)
	matches, asked := devices, fmt.Sprintf("--device %q", selector)
	index, notNumber := strconv.Atoi(selector)
	byKind, isKind := ofKind(devices, selector)
	switch {
	case selector == "":
		var err error
		if matches, asked, err = fromEnvironment(devices); err != nil {
			return nil, err
		}
	case notNumber == nil && index >= 0 && index < len(devices):
		matches = devices[index : index+1]
	case notNumber == nil && index < 100:
		// A longer number is a model, such as 4090.
		matches = nil
	case isKind:
		matches = byKind
	default:
		matches = keep(devices, func(d *backend.Facts) bool {
			return strings.Contains(strings.ToLower(d.Name+"\n"+d.Platform), strings.ToLower(selector))
		})
		if slices.ContainsFunc(matches, func(d backend.Facts) bool { return d.Name != matches[0].Name || d.Driver != matches[0].Driver }) {
			return nil, fmt.Errorf("%s matches different devices; give the index of one:%s", asked, list(devices))
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("no device matches %s; give --device the index of one of these:%s", asked, list(devices))
	}
	return &matches[max(0, slices.IndexFunc(matches, func(d backend.Facts) bool { return d.Kind.String() == "gpu" }))], nil
}

func keep(devices []backend.Facts, wanted func(*backend.Facts) bool) []backend.Facts {
	return slices.DeleteFunc(slices.Clone(devices), func(d backend.Facts) bool { return !wanted(&d) })
}

var kinds = map[string]backend.Kind{"cpu": backend.CPU, "gpu": backend.GPU, "accelerator": backend.Accelerator, "custom": backend.Custom}

// ofKind returns the devices of a type, if name is one.
func ofKind(devices []backend.Facts, name string) ([]backend.Facts, bool) {
	name = strings.TrimPrefix(strings.ToLower(name), "cl_device_type_")
	kind, known := kinds[name]
	return keep(devices, func(d *backend.Facts) bool {
		return name == "all" || name == "default" && d.Default || d.Kind&kind != 0
	}), known || name == "all" || name == "default"
}

// fromEnvironment narrows the devices as the CTS does: by type, then by
// platform, then by index among those that are left on that platform.
func fromEnvironment(devices []backend.Facts) (_ []backend.Facts, asked string, _ error) {
	for _, name := range []string{"CL_DEVICE_TYPE", "CL_PLATFORM_INDEX", "CL_DEVICE_INDEX"} {
		value := strings.TrimSpace(os.Getenv(name))
		if value == "" {
			continue
		}
		asked = strings.TrimSpace(asked + " " + name + "=" + value)
		index, err := strconv.Atoi(value)
		switch {
		case name == "CL_DEVICE_TYPE":
			var ok bool
			if devices, ok = ofKind(devices, value); !ok {
				return nil, "", fmt.Errorf("%s is %q: use gpu, cpu, accelerator, custom, default or all", name, value)
			}
		case err != nil || index < 0:
			return nil, "", fmt.Errorf("%s is %q: use a number, counting from 0", name, value)
		case name == "CL_PLATFORM_INDEX":
			devices = keep(devices, func(d *backend.Facts) bool { return d.PlatformIndex == index })
		default:
			first := keep(devices, func(d *backend.Facts) bool { return d.PlatformIndex == devices[0].PlatformIndex })
			devices = first[min(index, len(first)):min(index+1, len(first))]
		}
	}
	return devices, asked, nil
}

func list(devices []backend.Facts) (text string) {
	for i, d := range devices {
		text += fmt.Sprintf("\n  %d  %s (%s, %s)", i, d.Name, d.Kind, d.Platform)
	}
	return text
}
