package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"conform/harness/check"
	"conform/mtrand"
	"conform/typeinfo"
)

// Table collects the code, inputs and expectations of one case. Its code sees
// the work-item's index as "i" and its part of the output as "dst"; inputs
// are named v0, v1 and so on.
type Table struct {
	Env *check.Env
	// Rand depends on the seed and the case's name alone.
	Rand  *mtrand.Rand
	Items int
	// Kernel is nil if the case's kernel is Shared or Apart.
	Kernel *check.Kernel
	// Skip, if set, is why the device cannot run the case.
	Skip string
	// Expression is what reports show as the code under test. It defaults to the first result.
	Expression string

	decls, body strings.Builder
	in          []record
	inputs      map[string]Value
	out         record
	results     []result

	lowBytes, firstByte        []int
	drawn                      int
	localBytes, parameterBytes int
}

// result is a value that is expected in the output record, from lane at on.
type result struct {
	Value
	at int
}

// Declare adds a line at file scope.
func (t *Table) Declare(format string, args ...any) { fmt.Fprintf(&t.decls, format+"\n", args...) }

// Do adds a line to the kernel.
func (t *Table) Do(format string, args ...any) { fmt.Fprintf(&t.body, format+"\n", args...) }

// widestVector is the size of long16. Some drivers align every local variable for one.
const widestVector = 128

// Local declares a local variable of a given size, in a Joint kernel. Its name
// must start with "$". A device with too little local memory skips the case.
func (t *Table) Local(declaration string, bytes int) {
	t.Kernel.Locals += "local " + declaration + ";\n"
	t.localBytes += RoundUp(bytes, widestVector)
	t.Kernel.LocalShare = float64(t.localBytes) / float64(t.Env.Device.LocalMemory)
}

// Put stores scalars or vectors in the output, where their values are then expected.
func (t *Table) Put(values ...Value) {
	for _, v := range values {
		t.Do("%s", t.Store(v))
	}
}

// Fact is a scalar that an expression gives. Reports show its Value's Expr in place of Code.
type Fact struct {
	Value
	Code string
}

// PutFacts is Put for many scalars of the output's type. It stores four at a
// time, which compiles faster.
func (t *Table) PutFacts(facts []Fact) {
	const width = 4
	for some := range slices.Chunk(facts, width) {
		at, codes := t.out.add(nil, width), make([]string, width)
		for j := range codes {
			f := some[j%len(some)]
			t.Expect(f.Value)
			codes[j] = fmt.Sprintf("(%s)(%s)", f.Type, f.Code)
		}
		t.Do("*(global %[1]s *)(dst + %[2]d) = (%[1]s)(%[3]s);", t.out.element.Vector(width), at, strings.Join(codes, ", "))
	}
}

// Store is like Put, but returns the statement, for use in a function that takes "dst".
// An integer scalar that is narrower than the output lanes is widened.
func (t *Table) Store(v Value) string {
	if lane := t.out.element; v.Type.Size() < lane.Size() {
		v = v.Convert(lane.Signed())
	}
	return t.Expect(v) + " = " + v.Expr + ";"
}

// Expect makes room in the output for a scalar or vector whose lanes are no
// narrower than the output's. It returns the lvalue that must come to hold it.
func (t *Table) Expect(v Value) string {
	at := t.out.addVector(v.split(t.out.element))
	t.results = append(t.results, result{v, at})
	if len(v.Lanes) == 1 && v.Type == t.out.element {
		return fmt.Sprintf("dst[%d]", at)
	}
	return fmt.Sprintf("(*(global %s *)(dst + %d))", v.TypeName(), at)
}

// ExpectArray makes room in the output for an array of its own type, and returns a pointer to it.
func (t *Table) ExpectArray(v Value, align int) string {
	at := t.out.add(v.Lanes, align)
	t.results = append(t.results, result{v, at})
	return fmt.Sprintf("(dst + %d)", at)
}

func (t *Table) check() *check.Check {
	if t.Skip == "" {
		t.Skip = t.exceeded()
	}
	if t.Skip != "" {
		return &check.Check{Skip: t.Skip}
	}
	var body strings.Builder
	if t.Kernel != nil && !t.Kernel.Joint {
		body.WriteString("const size_t i = get_global_id(0);\n")
	}
	types := make([]typeinfo.Type, len(t.in))
	for k, r := range t.in {
		types[k] = r.element
		fmt.Fprintf(&body, "%s const %s *src%d = in%[3]d + i * %d;\n", t.inputSpace(), r.element, k, r.stride())
	}
	fmt.Fprintf(&body, "global %s *dst = out + i * %d;\n", t.out.element, t.out.stride())
	if t.Expression == "" {
		t.Expression = t.results[0].Expr
		if len(t.results) > 1 {
			t.Expression += ", and others like it"
		}
	}
	return &check.Check{
		Expression: unprefixed(t.Expression), Decls: t.decls.String(), Body: body.String() + t.body.String(),
		Stride: t.out.stride(), Width: t.out.align, Kernel: t.Kernel, Data: check.Table(types, t.out.element, t.block),
	}
}

// exceeded names the limit of the device that the case is beyond, if any.
func (t *Table) exceeded() string {
	device, constantBytes := t.Env.Device, 0
	if t.inputSpace() == "constant" {
		for _, r := range t.in {
			constantBytes += t.Items * r.stride() * r.element.Size()
		}
	}
	// The buffers' addresses come before a case's own parameters.
	pointers := (check.MaxInputs + 1) * device.AddressBits / 8
	switch {
	case uint64(t.localBytes) > device.LocalMemory:
		return fmt.Sprintf("the device has less than %d bytes of local memory", t.localBytes)
	case uint64(constantBytes) > device.ConstantMemory:
		return fmt.Sprintf("the device has less than %d bytes of constant memory", constantBytes)
	case t.parameterBytes > 0 && pointers+t.parameterBytes > device.MaxParameterSize:
		return fmt.Sprintf("the device takes less than %d bytes of kernel arguments", pointers+t.parameterBytes)
	}
	return ""
}

func (t *Table) block() check.Block {
	b := check.Block{In: make([]typeinfo.Column, len(t.in)), Label: t.label}
	for k, r := range t.in {
		b.In[k], _ = r.buffer(t.Items)
	}
	b.Want, b.Classes = t.out.buffer(t.Items)
	return b
}

var inputName = regexp.MustCompile(`\bv\d+\b`)

// label says which result an output lane belongs to, and what its inputs were.
func (t *Table) label(index int) string {
	item, lane := index/t.out.stride(), index%t.out.stride()
	r := t.results[0]
	for _, later := range t.results {
		if later.at <= lane {
			r = later
		}
	}
	text := r.Expr
	switch j := (lane - r.at) * t.out.element.Size() / r.Type.Size(); {
	case j >= len(r.Lanes):
		text = "the gap after " + text
	case len(r.Lanes) > 1:
		text = fmt.Sprintf("lane %d of %s", j, text)
	}
	text += fmt.Sprint(" in work-item ", item)
	names := inputName.FindAllString(r.Expr, -1)
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		text += ", " + name + " = " + t.inputs[name].format(item)
	}
	return unprefixed(text)
}

// unprefixed drops the marks that make names unique within a program.
func unprefixed(code string) string { return strings.ReplaceAll(code, "$", "") }
