// Package mock is a driver for the harness's own tests. It gives right answers
// by asking each case's reference, and misbehaves as a [Script] says.
//
// A test binary calls [ServeIfAsked] in TestMain, and each test calls [Use]:
//
//	func TestMain(m *testing.M) {
//		mock.ServeIfAsked(suites.All())
//		os.Exit(m.Run())
//	}
//
//	mock.Use(t, mock.Script{Faults: []mock.Fault{{Kind: mock.Crash, Case: "integer_ops/abs/int4"}}})
//
// It proves nothing about a device, so no released program may import it.
package mock

import (
	"path"
	"slices"
	"strings"

	"conform/backend"
)

// Script describes the driver. The zero Script is one sound CPU with every feature.
type Script struct {
	// Devices replaces the list of one [Device].
	Devices []backend.Facts
	// Real puts the faults on top of the system's OpenCL, not of a simulation.
	Real bool
	// GPU makes each device claim to be one, so that the harness uses its fill and digest kernels.
	GPU bool
	// Lacks lists extensions and feature macros to take away.
	Lacks  []string
	Faults []Fault
	// Folder holds what the workers must share. [Use] sets it. Without one,
	// each worker counts [Fault.After] and [Fault.Times] for itself.
	Folder string
}

// Fault is one way to misbehave. It strikes where all of its conditions hold.
type Fault struct {
	Kind Kind
	// At defaults to [Launch].
	At Step
	// Case is a pattern of case names, or [Fill] or [Digest]. If it is empty,
	// the fault is for every case, and for neither of those two kernels.
	Case string
	// Source is text that the case's code must contain, and Options text that its build options must.
	Source, Options string
	// With is a pattern for another case that must be in the same program.
	With string
	// Operands are the bits of the leading operands of each lane that
	// WrongLane or Unwritten strikes. Without them, it strikes the launch's lane Lane.
	Operands []uint64
	Lane     int
	// After is how many chances the fault lets pass, and Times how many it then takes; 0 means all.
	After, Times int
}

// The names that the harness's own kernels have in [Fault.Case].
const (
	Fill   = "fill"
	Digest = "digest"
)

// Step is something that a driver is asked to do.
type Step string

// The steps. Open and Allocate belong to no case.
const (
	Open     Step = "open"
	Build    Step = "build"
	Allocate Step = "allocate"
	Launch   Step = "launch"
	// Compute is a launch that has work to do. It belongs to no case.
	Compute Step = "compute"
	// Release lets go of a program.
	Release Step = "release"
)

// Kind is what a fault does.
type Kind string

// The kinds of fault for any step.
const (
	// Crash ends the process, and Killed does so as the system does when memory runs out.
	Crash  Kind = "crash"
	Killed Kind = "killed"
	Hang   Kind = "hang"
	// Refuse returns an error. For a build, its log points at the case; that of RefuseMutely does not.
	Refuse       Kind = "refuse"
	RefuseMutely Kind = "refuse-mutely"
	OutOfMemory  Kind = "out-of-memory"
	// Chatter prints to the standard output, and is otherwise harmless.
	Chatter Kind = "chatter"
)

// The kinds of fault for a launch.
const (
	WrongLane Kind = "wrong-lane"
	// Unwritten leaves a lane as it was, and Dropped all of them.
	Unwritten Kind = "unwritten"
	Dropped   Kind = "dropped"
	// Overrun and Underrun change the byte after and the byte before the output.
	Overrun  Kind = "overrun"
	Underrun Kind = "underrun"
	// SpoilInput changes the first byte of the first input, after using it.
	SpoilInput Kind = "spoil-input"
)

func (k Kind) changesOutput() bool {
	return slices.Contains([]Kind{WrongLane, Unwritten, Dropped, Overrun, Underrun, SpoilInput}, k)
}

// Device returns the facts of the default device.
func Device() backend.Facts {
	const fp = backend.Denormals | backend.InfNaN | backend.RoundToNearest | backend.RoundToZero | backend.RoundToInf | backend.FMA
	return backend.Facts{
		Platform: "Mock Platform", Name: "Mock Device", Vendor: "conform", Driver: "1.0",
		VersionText: "OpenCL 3.0 mock", Version: 300, Languages: []backend.Version{100, 110, 120, 300},
		Kind: backend.CPU, Default: true, ComputeUnits: 4, AddressBits: 64, MaxGroupSize: 1024, MaxItemSizes: []int{1024, 1024, 64},
		GlobalMemory: 8 << 30, MaxAllocation: 2 << 30, LocalMemory: 48 << 10, ConstantMemory: 64 << 10, MaxParameterSize: 4096,
		LittleEndian: true, NonUniformGroups: true, HalfFP: fp, FloatFP: fp | backend.CorrectDivideSqrt, DoubleFP: fp,
		Extensions: []string{"cl_khr_fp16", "cl_khr_fp64", "cl_khr_extended_bit_ops", "cl_khr_integer_dot_product"},
		LanguageFeatures: []string{
			"__opencl_c_int64", "__opencl_c_fp64", "__opencl_c_generic_address_space",
			"__opencl_c_integer_dot_product_input_4x8bit", "__opencl_c_integer_dot_product_input_4x8bit_packed",
		},
	}
}

// disguise returns a device's facts as the script shows them.
func (s *Script) disguise(f backend.Facts) backend.Facts {
	lacks := func(feature string) bool { return slices.Contains(s.Lacks, feature) }
	f.Extensions = slices.DeleteFunc(slices.Clone(f.Extensions), lacks)
	f.LanguageFeatures = slices.DeleteFunc(slices.Clone(f.LanguageFeatures), lacks)
	if lacks("cl_khr_fp16") {
		f.HalfFP = 0
	}
	if lacks("cl_khr_fp64") {
		f.DoubleFP = 0
	}
	if s.GPU {
		f.Kind = backend.GPU
	}
	return f
}

// concerns reports whether the fault is for a site of a program built with the given options.
func (f *Fault) concerns(s *site, program []*site, options string) bool {
	if f.Case == "" && s.check == nil || !matches(f.Case, s.name) || !strings.Contains(options, f.Options) {
		return false
	}
	if f.Source != "" && (s.check == nil || !strings.Contains(s.check.Decls+s.code, f.Source)) {
		return false
	}
	return f.With == "" || slices.ContainsFunc(program, func(other *site) bool { return other != s && matches(f.With, other.name) })
}

// concernsAny reports whether the fault is for any program with the given options, even one without cases.
func (f *Fault) concernsAny(options string) bool {
	return f.Case+f.Source+f.With == "" && strings.Contains(options, f.Options)
}

func matches(pattern, name string) bool {
	for ; name != "."; name = path.Dir(name) {
		if ok, _ := path.Match(pattern, name); ok || pattern == name {
			return true
		}
	}
	return pattern == ""
}
