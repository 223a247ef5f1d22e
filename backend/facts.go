package backend

import (
	"fmt"
	"slices"

	"conform/typeinfo"
)

// Facts is what a device reports about itself.
type Facts struct {
	// PlatformIndex and DeviceIndex count from 0, as the loader lists them.
	PlatformIndex, DeviceIndex int

	Platform, Name, Vendor, Driver string
	// VersionText is CL_DEVICE_VERSION, and Version its number.
	VersionText string
	Version     Version
	// Languages lists the OpenCL C versions that the compiler takes, in rising order.
	Languages []Version
	Kind      Kind
	// Default is set on the default device of its platform.
	Default bool

	ComputeUnits, AddressBits    int
	MaxGroupSize                 int
	MaxItemSizes                 []int
	GlobalMemory, MaxAllocation  uint64
	LocalMemory, ConstantMemory  uint64
	MaxParameterSize             int
	Embedded, LittleEndian       bool
	Images, NonUniformGroups     bool
	HalfFP, FloatFP, DoubleFP    FPConfig
	Extensions, LanguageFeatures []string
}

// Version is an OpenCL or OpenCL C version as the CL_VERSION macros give it: 120 for 1.2.
type Version int

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v/10%10) }

// Feature names the need for OpenCL C v or later, for [Facts.Has].
func (v Version) Feature() string { return "OpenCL C " + v.String() }

// Option returns the build option that selects OpenCL C v.
func (v Version) Option() string { return "-cl-std=CL" + v.String() }

// Kind is a set of CL_DEVICE_TYPE bits.
type Kind uint64

// The kinds of device.
const (
	CPU Kind = 2 << iota
	GPU
	Accelerator
	Custom
)

// String names the kind. A simulator that claims to be all of them is a "cpu".
func (k Kind) String() string {
	for i, name := range []string{"cpu", "gpu", "accelerator"} {
		if k&(CPU<<i) != 0 {
			return name
		}
	}
	return "custom"
}

// FPConfig is a set of CL_FP bits.
type FPConfig uint64

// The floating-point capabilities.
const (
	Denormals FPConfig = 1 << iota
	InfNaN
	RoundToNearest
	RoundToZero
	RoundToInf
	FMA
	SoftFloat
	CorrectDivideSqrt
)

// CorrectDivideSqrtFeature names the need for [CorrectDivideSqrt] on floats, for [Facts.Has].
const CorrectDivideSqrtFeature = "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"

// FP returns the device's capabilities for a floating type.
func (f *Facts) FP(t typeinfo.Type) FPConfig {
	return [...]FPConfig{f.HalfFP, f.FloatFP, f.DoubleFP}[t-typeinfo.Half]
}

// Language returns the OpenCL C version that programs are built for: the newest.
func (f *Facts) Language() Version { return f.Languages[len(f.Languages)-1] }

// Has reports whether the device has an extension, an OpenCL C feature macro
// or a [Version.Feature].
func (f *Facts) Has(feature string) bool {
	if slices.Contains(f.Extensions, feature) || slices.Contains(f.LanguageFeatures, feature) {
		return true
	}
	switch feature {
	case "__opencl_c_int64":
		return !f.Embedded || f.Has("cles_khr_int64") || f.Has("cl_khr_fp64")
	case "cl_khr_fp64":
		return f.DoubleFP != 0
	case CorrectDivideSqrtFeature:
		return f.FloatFP&CorrectDivideSqrt != 0
	case "cl_khr_extended_bit_ops":
		return f.Language() >= 310
	}
	var major, minor Version
	_, err := fmt.Sscanf(feature, "OpenCL C %d.%d", &major, &minor)
	return err == nil && f.Language() >= 100*major+10*minor
}
