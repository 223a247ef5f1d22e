// Package table writes checks whose subject is where values go rather than
// what is computed from them: layouts, swizzles, calls and the like.
//
// A case asks its [Table] for input values, rearranges them in OpenCL C and on
// the host side by side, and puts the results in the output. The table lays
// out the buffers and labels every lane for failure reports.
package table

import (
	"cmp"
	"fmt"
	"strings"

	"conform/backend"
	"conform/harness/check"
	"conform/mtrand"
	"conform/typeinfo"
)

// defaultItems fills the widest SIMD group that drivers use, and leaves a tail.
const defaultItems = 37

// Case declares one case. Name, Tier, Options and Weight are as in [check.Case].
type Case struct {
	Name    string
	Tier    check.Tier
	Options string
	Weight  int
	// Needs lists features beyond that of Out.
	Needs []string
	// Out is the type of the output lanes.
	Out typeinfo.Type
	// Items is the number of work-items, if it matters.
	Items int
	// Kernel says what the case runs in.
	Kernel Kernel
	// Constant puts the inputs in the constant address space. Kernel must be Joint or Own.
	Constant bool
	Write    func(*Table)
}

// Kernel is a kind of kernel.
type Kernel uint8

const (
	// Shared is a branch of the kernel that most cases share.
	Shared Kernel = iota
	// Apart is like Shared, but the only branch. A kernel's cost is added to the case's weight.
	Apart
	// Joint is as in [check.Kernel]: the case may declare local variables, has
	// buffers of exactly their size, and runs in no more work-items than it asks for.
	Joint
	// Own is a whole kernel, which may take arguments. Its cost is added to the case's weight.
	Own
)

// Name joins the segments of a case's name.
func Name(segments ...string) string { return strings.Join(segments, "/") }

// Cases returns the declared cases.
func Cases(declared []Case) []check.Case {
	cases := make([]check.Case, len(declared))
	for i := range declared {
		c := &declared[i]
		cases[i] = check.Case{
			Name: c.Name, Tier: c.Tier, Options: c.Options, Weight: c.Weight,
			Needs: append(check.NeedsOf(c.Out), c.Needs...), Make: c.make,
		}
		switch c.Kernel {
		case Joint:
			cases[i].Group = fmt.Sprint("joint ", c.Items, c.Constant)
		case Apart, Own:
			cases[i].Weight += check.KernelWeight
		}
	}
	return cases
}

// WithNoOpt adds a twin for each quick case, in the full tier: its name ends
// in "-noopt" and it is built with -cl-opt-disable.
func WithNoOpt(cases []check.Case) []check.Case {
	for _, c := range cases {
		if c.Tier == check.Quick {
			c.Name, c.Tier, c.Options = c.Name+"-noopt", check.Full, strings.TrimSpace(c.Options+" -cl-opt-disable")
			cases = append(cases, c)
		}
	}
	return cases
}

func (c *Case) make(env *check.Env) *check.Check {
	t := &Table{
		Env: env, Rand: mtrand.Stream(env.Seed, c.Name), Items: cmp.Or(c.Items, defaultItems),
		out: record{element: c.Out}, inputs: map[string]Value{},
	}
	if c.Kernel == Joint || c.Kernel == Own {
		t.Kernel = &check.Kernel{Range: backend.Range{Global: []int{t.Items, 1}}, Joint: c.Kernel == Joint, ConstantInputs: c.Constant}
	}
	c.Write(t)
	made := t.check()
	made.Apart = c.Kernel == Apart
	return made
}
