package table

import (
	"fmt"
	"slices"

	"conform/backend"
	"conform/class"
	"conform/mtrand"
	"conform/typeinfo"
)

// Input declares a scalar or vector that is read from memory. Its lanes differ
// from those of the case's other inputs, as far as the type has values.
func (t *Table) Input(element typeinfo.Type, width int) Value {
	return t.read(t.Fresh(element, width))
}

// Given is like Input, for values that the case chooses. It calls bits once for each.
func (t *Table) Given(element typeinfo.Type, width int, bits func(item, lane int) uint64) Value {
	return t.read(t.tabulate(element, width, bits))
}

// Array declares a pointer to n elements like those of Input, aligned to a
// multiple of align elements.
func (t *Table) Array(element typeinfo.Type, n, align int) Value {
	return t.Place(t.Fresh(element, n), align)
}

// Place is like Array, for elements that the case chooses.
func (t *Table) Place(array Value, align int) Value {
	k, v := t.column(array.Type), t.name(array)
	t.Do("%s const %s *%s = src%d + %d;", t.inputSpace(), v.Type, v.Expr, k, t.in[k].add(v.Lanes, align))
	return v
}

// Literal returns a constant with lanes like those of Input.
func (t *Table) Literal(element typeinfo.Type, width int) Value {
	bits := make([]uint64, width)
	for j, lane := range t.Fresh(element, width).Lanes {
		bits[j] = lane.Bits(0)
	}
	return Literal(element, bits...)
}

// Argument is like Input, for a value that is passed to a case's own kernel.
func (t *Table) Argument(element typeinfo.Type, width int) Value {
	v := t.name(t.Literal(element, width))
	var value record
	value.addVector(v.Lanes)
	t.Parameter(v.TypeName(), v.Expr, Value{Type: element, Lanes: value.lanes})
	return v
}

// Parameter adds a parameter of any type to a case's own kernel, and passes
// it the elements that an array has in the first work-item.
func (t *Table) Parameter(typeName, name string, array Value) {
	value := typeinfo.NewColumn(array.Type, len(array.Lanes))
	for j, lane := range array.Lanes {
		value.Set(j, lane.Bits(0))
	}
	if t.Kernel.Params != "" {
		t.Kernel.Params += ", "
	}
	t.Kernel.Params += typeName + " " + name
	t.Kernel.Args = append(t.Kernel.Args, backend.Arg{Value: value.Bytes})
	// No type is aligned more strictly than the greatest power of two that divides its size.
	size := len(value.Bytes)
	t.parameterBytes = RoundUp(t.parameterBytes, size&-size) + size
}

func (t *Table) read(value Value) Value {
	k, v := t.column(value.Type), t.name(value)
	t.Do("const %[1]s %[2]s = *(%[3]s const %[1]s *)(src%[4]d + %[5]d);", v.TypeName(), v.Expr, t.inputSpace(), k, t.in[k].addVector(v.Lanes))
	return v
}

// name gives an input the name of a new variable.
func (t *Table) name(v Value) Value {
	v.Expr = fmt.Sprint("v", len(t.inputs))
	t.inputs[v.Expr] = v
	return v
}

// column returns the index of the input buffer that holds a type.
func (t *Table) column(element typeinfo.Type) int {
	if k := slices.IndexFunc(t.in, func(r record) bool { return r.element == element }); k >= 0 {
		return k
	}
	t.in = append(t.in, record{element: element})
	return len(t.in) - 1
}

func (t *Table) inputSpace() string {
	if t.Kernel != nil && t.Kernel.ConstantInputs {
		return "constant"
	}
	return "global"
}

func (t *Table) tabulate(element typeinfo.Type, width int, bits func(item, lane int) uint64) Value {
	lanes := make([]Lane, width)
	for j := range lanes {
		values := make([]uint64, t.Items)
		for item := range values {
			values[item] = bits(item, j)
		}
		lanes[j] = func(item int) (uint64, class.Class) { return values[item], class.Defined }
	}
	return Value{Type: element, Lanes: lanes}
}

// Fresh returns random lanes that are not yet anywhere on the device. Within a
// work-item, the low bytes of any 256 in a row all differ, so that a misplaced
// lane always shows, even of a char.
func (t *Table) Fresh(element typeinfo.Type, width int) Value {
	if t.lowBytes == nil {
		t.lowBytes, t.firstByte = Permutation(t.Rand, 256), Permutation(t.Rand, 256)
	}
	first := t.drawn
	t.drawn += width
	return t.tabulate(element, width, func(item, lane int) uint64 {
		low := t.lowBytes[(t.firstByte[item%256]+first+lane)%256]
		return ordinary(element, t.Rand.Uint64()<<8|uint64(low))
	})
}

// ordinary cuts bits to a type. It makes a floating value a normal number:
// devices may flush or quiet the others even when they only move them.
func ordinary(t typeinfo.Type, bits uint64) uint64 {
	bits &= t.Mask()
	if t.IsFloat() && (bits&t.Inf() == 0 || bits&t.Inf() == t.Inf()) {
		bits ^= t.One()
	}
	return bits
}

// Permutation returns the numbers below n in random order.
func Permutation(r *mtrand.Rand, n int) []int {
	order := make([]int, n)
	for i := range order {
		j := r.IntN(i + 1)
		order[i], order[j] = order[j], i
	}
	return order
}
