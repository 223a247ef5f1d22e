package check

import "conform/backend"

// MaxInputs is the most input buffers that a check can have.
const MaxInputs = 4

// Check is a case made ready for one device.
type Check struct {
	// Skip, if set, is why this device cannot run the case; the rest may then be empty.
	Skip string
	// Expression is what a failure report shows as the code under test.
	Expression string

	// Decls is OpenCL C at file scope, and Body the statements of a kernel.
	// Many checks share a program, so each "$" in either becomes a prefix
	// unique to the check: name a function $f and a struct $S.
	//
	// Body sees the inputs as "global const T *in0", in1 and so on, the output
	// as "global T *out", all aligned for any vector, and the work-item's
	// index as "i". Work-item i writes Stride lanes, from lane i × Stride on.
	Decls, Body string
	Stride      int
	// Width is the vector width, for naming a wrong lane's position; 0 means Stride.
	Width int

	// Bulk says that Body runs on so many inputs that its speed matters.
	Bulk bool
	// Apart makes Body the only branch of its kernel. It is for code that a
	// compiler treats differently beside other branches.
	Apart bool
	// Kernel, if set, gives Body a kernel of its own.
	Kernel *Kernel
	Data   *Data
}

// Kernel is for checks that cannot share a kernel: those that need their own
// NDRange, parameters, local memory or barriers. Body is then the kernel's
// outermost block, "i" is not declared, and Stride is unused. The input
// buffers are exactly as large as their data. A kernel costs far more to
// compile than a shared one's branch; checks with the same text share one.
type Kernel struct {
	Range backend.Range
	// Params are further parameters, such as "char4 v, local int *p", and Args their values.
	Params string
	Args   []backend.Arg
	// ConstantInputs puts the inputs in the constant address space.
	ConstantInputs bool
	// ExactOutput ends the output buffer at its last lane, with no guard after it.
	ExactOutput bool

	// Joint makes Body a branch of a kernel that it shares with checks of the
	// same Range and ConstantInputs. It is for those without Params or barriers.
	// Body then sees "i" and writes Stride lanes, as if it had no Kernel.
	Joint bool
	// Locals declares a joint check's local variables, named as in Decls, and
	// LocalShare is the part of the device's local memory that they take.
	Locals     string
	LocalShare float64
}

// IsBranch reports whether the check is one branch of a kernel, not the whole of it.
func (c *Check) IsBranch() bool { return c.Kernel == nil || c.Kernel.Joint }
