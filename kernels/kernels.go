// Package kernels renders checks as OpenCL C programs, and knows how the
// kernels in them are launched.
package kernels

import (
	"cmp"
	_ "embed"
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"conform/backend"
	"conform/harness/check"
	"conform/typeinfo"
)

var (
	//go:embed program.cl.tmpl
	programText     string
	programTemplate = template.Must(template.New("program").Parse(programText))

	// Sweep is the source of the kernels "fill" and "digest". It needs the
	// macros EVEN_STEP, ODD_STEP and POISON_BITS.
	//go:embed sweep.cl
	Sweep string
)

// Program is the source for a list of checks.
type Program struct {
	Source string
	// Entries says where each check is in it.
	Entries []Entry
}

// Entry is one check's place in a program.
type Entry struct {
	Check  *check.Check
	Kernel string
	// Branch is the check's case label in a shared kernel.
	Branch int
}

// piece is one check as the template sees it.
type piece struct {
	File, Name, Space, Params, Locals, Decls, Body string
	In                                             []typeinfo.Type
	Out                                            typeinfo.Type
}

type sharedKernel struct {
	Name, Space string
	Branches    []piece
	// Bulk says that every branch's check is.
	Bulk       bool
	localShare float64
}

// maxLocalShare leaves a driver room for padding, and for local memory of its own.
const maxLocalShare = 0.5

// Render writes a program. Checks without a kernel of their own become
// branches of one that they share, since compilers charge mostly by the kernel.
func Render(checks []*check.Check, device *backend.Facts, options string) Program {
	switch {
	case device.Kind&backend.CPU != 0:
		return render(checks, cpuBranches)
	case isUnoptimised(options) && slices.ContainsFunc(checks, func(c *check.Check) bool { return !c.Bulk }):
		// A GPU's driver reserves a kernel's private memory for every work-item that the device can hold.
		return RenderApart(checks)
	}
	return render(checks, gpuBranches)
}

// isUnoptimised reports whether build options keep every variable of every branch in private memory at once.
func isUnoptimised(options string) bool { return strings.Contains(options, "-cl-opt-disable") }

// RenderApart gives every check its own kernel, which runs faster.
func RenderApart(checks []*check.Check) Program { return render(checks, 1) }

func render(checks []*check.Check, maxBranches int) Program {
	var layout struct {
		Decls, Own []piece
		Shared     []*sharedKernel
	}
	entries, owners, open := make([]Entry, len(checks)), map[string]string{}, map[string]*sharedKernel{}
	for i, c := range checks {
		unique := strings.NewReplacer("$", "c"+strconv.Itoa(i)+"_")
		p := piece{File: "case-" + strconv.Itoa(i), Space: "global", In: c.Data.In, Out: c.Data.Out, Decls: c.Decls, Body: c.Body}
		if strings.Contains(c.Body, "$") || c.Decls != "" {
			p.Decls, p.Body = unique.Replace(c.Decls), unique.Replace(c.Body)
		}
		k := cmp.Or(c.Kernel, &check.Kernel{})
		if k.ConstantInputs {
			p.Space = "constant"
		}
		if !c.IsBranch() {
			text := fmt.Sprint(c.Decls, c.Body, k.Params, k.ConstantInputs, p.In, p.Out)
			if name, ok := owners[text]; ok {
				entries[i] = Entry{Check: c, Kernel: name}
				continue
			}
			p.Name, p.Params = "own"+strconv.Itoa(i), unique.Replace(k.Params)
			owners[text], entries[i], layout.Own = p.Name, Entry{Check: c, Kernel: p.Name}, append(layout.Own, p)
		} else {
			kind := fmt.Sprint(p.Space, k.Range)
			if c.Apart {
				kind = p.File
			}
			shared := open[kind]
			if shared == nil || len(shared.Branches) == maxBranches || shared.localShare+k.LocalShare > maxLocalShare {
				shared = &sharedKernel{Name: "shared" + strconv.Itoa(len(layout.Shared)), Space: p.Space, Bulk: true}
				open[kind], layout.Shared = shared, append(layout.Shared, shared)
			}
			if k.Locals != "" {
				p.Locals, shared.localShare = unique.Replace(k.Locals), shared.localShare+k.LocalShare
			}
			entries[i] = Entry{Check: c, Kernel: shared.Name, Branch: len(shared.Branches)}
			shared.Branches, shared.Bulk = append(shared.Branches, p), shared.Bulk && c.Bulk
		}
		if p.Decls != "" {
			layout.Decls = append(layout.Decls, p)
		}
	}
	var source strings.Builder
	if err := programTemplate.Execute(&source, layout); err != nil {
		panic(err) // The template and the types it reads are both fixed.
	}
	return Program{source.String(), entries}
}

// These bound a shared kernel. A CPU driver generates and links code for each
// kernel apart. A GPU's compiler slows down more than in proportion to a kernel's size.
const cpuBranches, gpuBranches = 256, 48

// Shared kernels run in work-groups of groupSize, where the device allows it,
// and in rows of about rowLength. Some drivers compile a kernel again for each
// group size, and again once a dimension of the range passes 2^16.
const groupSize, rowLength = 256, 1 << 15

// GroupLimit returns the largest work-group for a shared kernel that allows
// most. A CPU driver keeps a whole group's private memory on one stack.
func GroupLimit(options string, most int) int {
	if isUnoptimised(options) {
		return min(most, 8)
	}
	return most
}

// Launch returns the range and the arguments that make a check compute so
// many lanes from the buffers in, into out from a byte offset on.
// maxGroupSize is the [GroupLimit].
func (e Entry) Launch(lanes, maxGroupSize int, in []backend.Buffer, out backend.Buffer, offset int) (backend.Range, []backend.Arg) {
	args := make([]backend.Arg, check.MaxInputs, check.MaxInputs+4)
	for k, b := range in {
		args[k].Buffer = b
	}
	output := []backend.Arg{{Buffer: out}, Uint(offset)}
	k := e.Check.Kernel
	if !e.Check.IsBranch() {
		return k.Range, slices.Concat(args[:len(in)], output, k.Args)
	}
	items, local := lanes/e.Check.Stride, min(groupSize, maxGroupSize)
	groups := max(1, (items+local-1)/local)
	rows := (groups*local + rowLength - 1) / rowLength
	r := backend.Range{Global: []int{(groups + rows - 1) / rows * local, rows}, Local: []int{local, 1}}
	if k != nil {
		r = k.Range
	}
	return r, append(append(args, output...), Uint(e.Branch), Uint(items))
}

// Uint returns an argument of type uint.
func Uint(n int) backend.Arg {
	return backend.Arg{Value: binary.LittleEndian.AppendUint32(nil, uint32(n))}
}

// ULong returns an argument of type ulong.
func ULong(n uint64) backend.Arg { return backend.Arg{Value: binary.LittleEndian.AppendUint64(nil, n)} }

var (
	errorWord = regexp.MustCompile(`(?i)\berror\b`)
	caseFile  = regexp.MustCompile(`\bcase-(\d+)\b`)
)

// Blame returns the error lines of a build log, by the index of the check that each points at.
func Blame(log string) map[int][]string {
	blamed := map[int][]string{}
	for line := range strings.Lines(log) {
		if m := caseFile.FindStringSubmatch(line); m != nil && errorWord.MatchString(line) {
			i, _ := strconv.Atoi(m[1])
			blamed[i] = append(blamed[i], strings.TrimSpace(line))
		}
	}
	return blamed
}
