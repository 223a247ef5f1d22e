package workitem

import (
	"fmt"
	"slices"
	"strings"

	"conform/backend"
	"conform/class"
	"conform/harness/check"
	"conform/harness/judge"
	"conform/mtrand"
	"conform/typeinfo"
)

// sizeType returns the type that is as wide as the device's size_t.
func sizeType(device *backend.Facts) typeinfo.Type {
	if device.AddressBits < 64 {
		return typeinfo.UInt
	}
	return typeinfo.ULong
}

// locate opens every kernel. It finds the work-item's index "i" from its
// global id and the range that the host passes. A work-item outside that range
// spoils the last lane of the output, which is otherwise left alone. The low
// 32 bits are enough, and a driver that loses the others then fails only the
// functions that return them.
const locate = `const uint x = get_global_id(0) - origin.x, y = get_global_id(1) - origin.y, z = get_global_id(2) - origin.z;
if (x >= size.x || y >= size.y || z >= size.z) { out[last] = 1; return; }
const size_t i = (z * size.y + y) * size.x + x;
`

// kernel returns the launch of a kernel that starts with locate, and whose
// work-items each write a number of lanes. It also gets "which".
func (l *launch) kernel(device *backend.Facts, stride, which int) *check.Kernel {
	t := sizeType(device)
	vector := func(list []int, otherwise int) backend.Arg {
		lanes := make([]uint64, 4)
		for d := range lanes {
			lanes[d] = uint64(at(list, d, otherwise))
		}
		return backend.Arg{Value: typeinfo.ColumnOf(t, lanes).Bytes}
	}
	scalar := func(n int) backend.Arg { return backend.Arg{Value: typeinfo.View([]uint32{uint32(n)}).Bytes} }
	return &check.Kernel{
		Range: l.Range, Params: fmt.Sprintf("%[1]s4 origin, %[1]s4 size, uint last, uint which", t),
		Args: []backend.Arg{vector(l.Offset, 0), vector(l.Global, 1), scalar(stride * product(l.Global)), scalar(which)},
	}
}

// classes returns the classes of an output in which each work-item has a record.
func (l *launch) classes(record ...class.Class) []class.Class {
	return append(slices.Repeat(record, product(l.Global)), class.Untouched)
}

// tokens returns an input for each work-item, no two alike and all below 2^31.
func (l *launch) tokens(env *check.Env) []uint64 {
	r := mtrand.Stream(env.Seed, name+"/"+l.name)
	next, step := r.Uint32(), r.Uint32()|1
	tokens := make([]uint64, product(l.Global))
	for i := range tokens {
		next += step
		tokens[i] = uint64(next &^ (1 << 31))
	}
	return tokens
}

const outside = "the mark of a work-item outside the range"

// once checks that each work-item runs exactly once and reads its own input.
// That input is what must be added to the poison in the work-item's lane to
// give the right answer. It is odd, so no other number of additions gives it.
func (l *launch) once(env *check.Env) *check.Check {
	const statement = "atomic_add(&out[i], in0[i]);"
	return &check.Check{
		Expression: fmt.Sprintf("%s with %s", statement, l), Body: locate + statement, Width: 1,
		Kernel: l.kernel(env.Device, 1, 0),
		Data: check.Table([]typeinfo.Type{typeinfo.UInt}, typeinfo.UInt, func() check.Block {
			tokens := l.tokens(env)
			addends := typeinfo.NewColumn(typeinfo.UInt, len(tokens))
			for i, want := range tokens {
				addends.Set(i, want-(want^judge.PoisonBits))
			}
			return check.Block{
				In:   []typeinfo.Column{addends},
				Want: typeinfo.ColumnOf(typeinfo.UInt, append(tokens, 0)), Classes: l.classes(class.Defined),
				Label: func(lane int) string {
					if lane == len(tokens) {
						return outside
					}
					return item{launch: l, index: lane}.String()
				},
			}
		}),
	}
}

// header is the number of lanes at the start of a record that hold the local size.
const header = 3

// query is one function of a family, called in one form over one range.
type query struct {
	*launch
	form   *form
	family family
	which  int
}

func (q query) function() function { return q.family.functions[q.which] }

func (q query) stride() int { return header + len(q.form.dimensions) }

func (q query) check(env *check.Env) *check.Check {
	out := sizeType(env.Device)
	var calls strings.Builder
	calls.WriteString("const uint token = src[0];\nswitch (which) {\n")
	for which, f := range q.family.functions {
		fmt.Fprintf(&calls, "case %d: %sbreak;\n", which, q.form.statements(f))
	}
	calls.WriteString("}\n")

	// The stores are volatile so that branches stay branches.
	src, dst := "global const uint *src", fmt.Sprintf("volatile global %s *dst", out)
	c := &check.Check{
		Expression: fmt.Sprintf("%s with %s", q.form.code("result", q.function().call("d")), q.launch),
		Body:       locate + fmt.Sprintf("%s = in0 + i * %d;\n%s = out + i * %d;\n", src, 1+len(q.form.dimensions), dst, q.stride()),
		Width:      1, Kernel: q.kernel(env.Device, q.stride(), q.which),
		Data: check.Table([]typeinfo.Type{typeinfo.UInt}, out, func() check.Block { return q.block(env) }),
	}
	for d := range header {
		c.Body += fmt.Sprintf("dst[%[1]d] = %[2]s(%[1]d);\n", d, q.family.size)
	}
	if q.form.inHelper {
		c.Decls = fmt.Sprintf("__attribute__((noinline)) void $ask(%s, %s, uint which) {\n%s}\n", src, dst, &calls)
		c.Body += "$ask(src, dst, which);"
	} else {
		c.Body += calls.String()
	}
	return c
}

func (q query) block(env *check.Env) check.Block {
	tokens := q.tokens(env)
	var in []uint64
	for index, token := range tokens {
		in = append(in, token)
		for k := range q.form.dimensions {
			in = append(in, uint64(q.form.dimension(item{index: index}, k)))
		}
	}
	b := check.Block{In: []typeinfo.Column{typeinfo.ColumnOf(typeinfo.UInt, in)}, Label: q.label}
	record, dimensions := make([]class.Class, q.stride()), len(q.Global)
	if q.Local == nil {
		// The first work-item tells what the driver chose, and all must agree with it.
		b.Want = q.want(env, tokens, slices.Repeat([]int{1}, dimensions))
		b.Observe = func(got typeinfo.Column) typeinfo.Column {
			chosen := make([]int, dimensions)
			for d := range chosen {
				chosen[d] = int(got.At(d))
			}
			return q.want(env, tokens, q.plausible(env.Device, chosen))
		}
	} else {
		// The header has cases of its own, and here would only fail this one for another's fault.
		b.Want, dimensions = q.want(env, tokens, q.Local), 0
	}
	for d := dimensions; d < header; d++ {
		record[d] = class.Unspecified
	}
	b.Classes = q.classes(record...)
	return b
}

// want returns the output, given the size of a full group.
func (q query) want(env *check.Env, tokens []uint64, enqueued []int) typeinfo.Column {
	size := q.family.functions[slices.IndexFunc(q.family.functions, func(f function) bool { return f.name == q.family.size })]
	want := typeinfo.NewColumn(sizeType(env.Device), len(tokens)*q.stride()+1)
	for index, token := range tokens {
		w, first := item{q.launch, enqueued, index}, index*q.stride()
		for d := range header {
			want.Set(first+d, uint64(size.want(w, d)))
		}
		for k := range q.form.dimensions {
			result := uint64(q.function().want(w, q.form.dimension(w, k)))
			if q.form.want != nil {
				result = q.form.want(result, token)
			}
			want.Set(first+header+k, result)
		}
	}
	return want
}

func (q query) label(lane int) string {
	w, k := item{launch: q.launch, index: lane / q.stride()}, lane%q.stride()
	switch {
	case w.index == product(q.Global):
		return outside
	case k < header:
		return fmt.Sprintf("%s(%d) in %s", q.family.size, k, w)
	}
	return q.function().call(fmt.Sprint(q.form.dimension(w, k-header))) + " in " + w.String()
}
