// Package check defines what a suite hands to the harness: named cases, each
// a piece of OpenCL C with its inputs and the output expected of it.
//
// Most suites do not build these by hand; package op derives them from one
// declaration for each operation.
package check

import (
	"fmt"
	"slices"
	"strings"

	"conform/backend"
	"conform/typeinfo"
)

// Suite is a named set of cases. Every process of a run enumerates it for
// itself, so Cases must be quick and give the same list each time.
type Suite struct {
	Name  string
	Cases func() []Case
	// Resolve, if set, builds a case that Cases does not list from its whole name.
	Resolve func(name string) (Case, error)
}

// Case is one verdict's worth of testing. It holds what planning needs; the
// rest is built by Make, in the worker that runs it.
type Case struct {
	// Name is suite/operation/type/form. It holds no comma, space or "*", and
	// is not a whole-segment prefix of another name.
	Name string
	// Tier is the lowest tier that includes the case.
	Tier Tier
	// Needs lists features for [backend.Facts.Has]; without one, the case is skipped.
	Needs []string
	// Options are added to the build options. A -cl-std here replaces the default.
	Options string
	// Group is shared by cases whose Data has the same key, so that they are
	// run together. It may be empty.
	Group string
	// Inputs is shared by groups whose operands come from the same sweeps, so
	// that they are run one after another. It may be empty.
	Inputs string
	// Weight is the cost of compiling the case, in simple expressions; 0 means 1.
	// A kernel of its own costs about KernelWeight.
	Weight int
	// Lanes estimates the lanes compared at a tier. It may be nil for small tables.
	Lanes func(Tier) uint64
	Make  func(*Env) *Check
}

// KernelWeight is the [Case.Weight] of a case that has a [Kernel].
const KernelWeight = 16

// Missing returns why the device cannot run the case, or "".
func (c *Case) Missing(device *backend.Facts) string {
	for _, feature := range c.Needs {
		if !device.Has(feature) {
			return "the device lacks " + feature
		}
	}
	return ""
}

// NeedsOf returns the features that values of the given types need.
func NeedsOf(types ...typeinfo.Type) []string {
	var needs []string
	for _, t := range types {
		if f := t.Feature(); f != "" && !slices.Contains(needs, f) {
			needs = append(needs, f)
		}
	}
	return needs
}

// Tier says how many inputs a run gives each case.
type Tier uint8

// The tiers. Each includes the one before.
const (
	Quick Tier = iota
	Full
	Exhaustive
)

var tierNames = []string{"quick", "full", "exhaustive"}

func (t Tier) String() string { return tierNames[t] }

// ParseTier returns the tier that has the given name.
func ParseTier(name string) (Tier, error) {
	i := slices.Index(tierNames, strings.ToLower(name))
	if i < 0 {
		return 0, fmt.Errorf("unknown tier %q: use %s", name, strings.Join(tierNames, ", "))
	}
	return Tier(i), nil
}

// Env is everything that a case's code, inputs and expectations may depend on.
type Env struct {
	Device *backend.Facts
	Tier   Tier
	Seed   uint64
	// BuildOptions are the user's own, added to every build.
	BuildOptions string
}

// MayFlush reports whether the device may treat subnormals of a floating type as zero.
func (e *Env) MayFlush(t typeinfo.Type) bool {
	return e.Device.FP(t)&backend.Denormals == 0 || t != typeinfo.Half && strings.Contains(e.BuildOptions, "-cl-denorms-are-zero")
}

// NoStandard builds a case without the -cl-std that is otherwise added. It must be the whole of [Case.Options].
const NoStandard = "-cl-std="

// Options returns the build options for a case: the language version, the
// user's options and the case's own.
func (e *Env) Options(own string) string {
	if own == NoStandard {
		return e.BuildOptions
	}
	options := strings.TrimSpace(e.BuildOptions + " " + own)
	if language := e.Device.Language(); language >= 200 && !strings.Contains(options, "-cl-std=") {
		return strings.TrimSpace(language.Option() + " " + options)
	}
	return options
}
