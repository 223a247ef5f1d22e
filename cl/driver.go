// Package cl implements the backend with real OpenCL. It loads the system's
// ICD loader at run time, so building it needs neither cgo nor headers.
package cl

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"conform/backend"
)

// Driver is the system's OpenCL.
type Driver struct{}

var (
	allDevices    = constant{"CL_DEVICE_TYPE_ALL", 0xFFFFFFFF}
	defaultDevice = constant{"CL_DEVICE_TYPE_DEFAULT", 1}
)

// List implements backend.Driver.
func (Driver) List(trace io.Writer) (all []backend.Facts, err error) {
	l, err := openLibrary(trace)
	if err != nil {
		return nil, err
	}
	platforms, err := l.platforms()
	if err != nil {
		return nil, err
	}
	for p, platform := range platforms {
		// A platform that cannot be listed may hold the device that the user means, so it is not passed over.
		devices, err := l.devices(platform, allDevices)
		if err != nil {
			return nil, fmt.Errorf("platform %d: %w", p, err)
		}
		defaults, _ := l.devices(platform, defaultDevice)
		for d, device := range devices {
			f, err := l.facts(platform, device)
			if err != nil {
				return nil, fmt.Errorf("platform %d, device %d: %w", p, d, err)
			}
			f.PlatformIndex, f.DeviceIndex, f.Default = p, d, slices.Contains(defaults, device)
			all = append(all, f)
		}
	}
	return all, nil
}

// Open implements backend.Driver.
func (Driver) Open(platform, device int, trace io.Writer) (backend.Device, error) {
	l, err := openLibrary(trace)
	if err != nil {
		return nil, err
	}
	var devices []handle
	platforms, err := l.platforms()
	if platform < len(platforms) {
		devices, err = l.devices(platforms[platform], allDevices)
	}
	if device >= len(devices) {
		return nil, errors.Join(fmt.Errorf("platform %d no longer has a device %d", platform, device), err)
	}
	facts, err := l.facts(platforms[platform], devices[device])
	if err != nil {
		return nil, err
	}
	facts.PlatformIndex, facts.DeviceIndex = platform, device
	return l.open(platforms[platform], devices[device], facts)
}

func (l *library) platforms() ([]handle, error) {
	return l.ids("clGetPlatformIDs", "cl_platform_id *platforms", platformNotFound)
}

func (l *library) devices(platform handle, kind constant) ([]handle, error) {
	return l.ids("clGetDeviceIDs", "cl_device_id *devices", deviceNotFound,
		object("cl_platform_id platform", platform), named("cl_device_type device_type", kind))
}

// ids calls a function that lists objects, and answers with none if there are none.
func (l *library) ids(function, declaration string, none status, subject ...argument) ([]handle, error) {
	ask := func(ids []handle, count []uint32) error {
		return l.call(function, append(slices.Clone(subject), number("cl_uint num_entries", len(ids)),
			out(array(declaration, ids)), out(array("cl_uint *count", count)))...)
	}
	count := []uint32{0}
	err := ask(nil, count)
	if errors.Is(err, callError{function, none}) {
		return nil, nil
	}
	if err != nil || count[0] == 0 {
		return nil, err
	}
	ids := make([]handle, count[0])
	return ids, ask(ids, nil)
}
