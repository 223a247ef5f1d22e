package vectors

import (
	"fmt"
	"slices"

	"conform/harness/check"
	"conform/harness/table"
	"conform/mtrand"
	"conform/typeinfo"
)

// selection is one form of the swizzle cases.
type selection struct {
	form   string
	tier   check.Tier
	needs  []string
	weight int
	// list returns the selectors; with distinct set, ones that can be assigned to.
	list func(r *mtrand.Rand, distinct bool) []selector
}

// spell writes the lists in each of the notations by turns.
func spell(lists [][]int, notations ...notation) []selector {
	selectors := make([]selector, len(lists))
	for k, lanes := range lists {
		selectors[k] = notations[k%len(notations)].spell(lanes)
	}
	return selectors
}

func (v vector) selections() []selection {
	named, since30 := min(v.width, 4), []string{"OpenCL C 3.0"}
	rotating := func(n int, notations ...notation) func(*mtrand.Rand, bool) []selector {
		return func(r *mtrand.Rand, distinct bool) []selector { return spell(rotations(r, n, distinct), notations...) }
	}
	every := func(n notation) func(*mtrand.Rand, bool) []selector {
		return func(_ *mtrand.Rand, distinct bool) []selector { return spell(everySelection(named, distinct), n) }
	}
	return []selection{
		{"xyzw", check.Quick, nil, named, rotating(named, xyzw)},
		{"rgba", check.Quick, since30, named, rotating(named, rgba)},
		{"numeric", check.Quick, nil, v.width, rotating(v.width, numerics...)},
		{"halves", check.Quick, nil, 1, func(*mtrand.Rand, bool) []selector { return halves(v.width) }},
		{"nested", check.Quick, nil, 4, func(r *mtrand.Rand, _ bool) []selector { return nested(r, v.width) }},
		{"xyzw-all", check.Full, nil, 3 * named * named, every(xyzw)},
		{"rgba-all", check.Full, since30, 3 * named * named, every(rgba)},
	}
}

// sample returns one selector of each length, and the halves.
func (v vector) sample(r *mtrand.Rand, distinct bool) []selector {
	lists := slices.CompactFunc(rotations(r, v.width, distinct), func(a, b []int) bool { return len(a) == len(b) })
	return append(spell(lists, numerics...), append(halves(v.width), xyzw.spell([]int{1, 0}))...)
}

// swizzles declares reading and assigning components, in each notation and
// on each kind of operand.
func swizzles(v vector) []table.Case {
	cases := []table.Case{
		v.moves("swizzle", "call", 3, v.readFromCalls),
		v.moves("swizzle", "pointer", 2, v.readFromMemory),
		v.moves("swizzle", "literal", 1, func(t *table.Table) { read(t, t.Literal(v.element, v.width), v.sample(t.Rand, false)) }),
		v.moves("swizzle_assign", "pointer", 2, v.assignInMemory),
		v.moves("swizzle_assign", "swizzle", 3, v.assignSwizzles),
	}
	for _, s := range v.selections() {
		for _, c := range []table.Case{
			v.moves("swizzle", s.form, s.weight, func(t *table.Table) { read(t, t.Input(v.element, v.width), s.list(t.Rand, false)) }),
			v.moves("swizzle_assign", s.form, s.weight, func(t *table.Table) { v.assignEach(t, s.list(t.Rand, true)) }),
		} {
			c.Tier, c.Needs = s.tier, s.needs
			cases = append(cases, c)
		}
	}
	return cases
}

func (s selector) of(v table.Value) table.Value { return v.Pick("("+v.Expr+")"+s.text, s.lanes) }

func read(t *table.Table, from table.Value, selectors []selector) {
	for _, s := range selectors {
		t.Put(s.of(from))
	}
}

// readFromCalls selects from the results of a function and of a built-in.
func (v vector) readFromCalls(t *table.Table) {
	t.Declare("__attribute__((noinline)) %[1]s $at(global const %[2]s *p, int k) { return ((global const %[1]s *)p)[k]; }", v, v.element)
	selectors, slots := v.sample(t.Rand, false), typeinfo.Slots(v.width)
	array := t.Array(v.element, len(selectors)*slots, slots)
	for k, s := range selectors {
		t.Put(s.of(array.Pick(fmt.Sprintf("$at(%s, %d)", array.Expr, k), series(k*slots, 1, v.width))))
	}
	loaded := array.Pick(fmt.Sprintf("vload%d(1, %s)", v.width, array.Expr), series(v.width, 1, v.width))
	read(t, loaded, halves(v.width))
}

// readFromMemory selects from vectors that stay in memory, so that a compiler may load only a part.
func (v vector) readFromMemory(t *table.Table) {
	slots := typeinfo.Slots(v.width)
	for _, s := range v.sample(t.Rand, false) {
		array := t.Array(v.element, slots, slots)
		t.Put(s.of(array.Pick(fmt.Sprintf("*(global const %s *)%s", v, array.Expr), series(0, 1, v.width))))
	}
}

// assigned returns the lanes of a vector after an assignment to some of them.
func assigned(old []table.Lane, s selector, from table.Value) []table.Lane {
	lanes := slices.Clone(old)
	for j, lane := range s.lanes {
		if lane < len(lanes) {
			lanes[lane] = from.Lanes[j]
		}
	}
	return lanes
}

// assign assigns to components of a copy of old, and puts the copy.
func assign(t *table.Table, old table.Value, s selector, from table.Value) {
	statement := fmt.Sprintf("%s t = %s; t%s = %s;", old.TypeName(), old.Expr, s.text, from.Expr)
	after := table.Value{Expr: "t after " + statement, Type: old.Type, Lanes: assigned(old.Lanes, s, from)}
	t.Do("{ %s %s = t; }", statement, t.Expect(after))
}

// inputsByWidth returns a source that declares one input for each width asked of it.
func (v vector) inputsByWidth(t *table.Table) func(width int) table.Value {
	inputs := map[int]table.Value{}
	return func(width int) table.Value {
		if _, ok := inputs[width]; !ok {
			inputs[width] = t.Input(v.element, width)
		}
		return inputs[width]
	}
}

func (v vector) assignEach(t *table.Table, selectors []selector) {
	old, input := t.Input(v.element, v.width), v.inputsByWidth(t)
	for _, s := range selectors {
		assign(t, old, s, input(len(s.lanes)))
	}
}

// assignInMemory assigns to components in the output itself. The other lanes must keep their values.
func (v vector) assignInMemory(t *table.Table) {
	input := v.inputsByWidth(t)
	for _, s := range v.sample(t.Rand, true) {
		from := input(len(s.lanes))
		lanes := assigned(slices.Repeat([]table.Lane{table.Untouched}, v.width), s, from)
		after := table.Value{Expr: "*p after (*p)" + s.text + " = " + from.Expr, Type: v.element, Lanes: lanes}
		t.Do("%s%s = %s;", t.Expect(after), s.text, from.Expr)
	}
}

// assignSwizzles has components on both sides: of a vector of every width, and
// of the very vector that is assigned to, which must be read first.
func (v vector) assignSwizzles(t *table.Table) {
	old, input := t.Input(v.element, v.width), v.inputsByWidth(t)
	for _, length := range typeinfo.Widths {
		if length > v.width {
			break
		}
		sources := []table.Value{old.As("t")}
		for _, width := range typeinfo.VectorWidths {
			sources = append(sources, input(width))
		}
		for _, from := range sources {
			lanes := make([]int, length)
			for j := range lanes {
				lanes[j] = t.Rand.IntN(len(from.Lanes))
			}
			assign(t, old, lowerCase.spell(table.Permutation(t.Rand, v.width)[:length]), lowerCase.spell(lanes).of(from))
		}
	}
}
