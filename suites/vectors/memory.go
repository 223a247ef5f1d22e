package vectors

import (
	"fmt"
	"slices"

	"conform/harness/table"
	"conform/typeinfo"
)

// A vector is moved at vloadn(offset, p + shift), within a region just large
// enough for the greatest of each.
const (
	offsets = 3
	shifts  = 4
)

// loadsAndStores declares vloadn and vstoren in each address space.
func loadsAndStores(v vector) (cases []table.Case) {
	for _, space := range append(slices.Clip(spaces), "generic") {
		add := func(operation string, write func(*access)) {
			c := v.moves(operation, space, 2, func(t *table.Table) { write(newAccess(t, v, space)) })
			// A joint kernel's buffers end with the last region.
			c.Items, c.Kernel, c.Constant = offsets*shifts+1, table.Joint, space == "constant"
			cases = append(cases, c)
		}
		add("vload", (*access).load)
		if space != "constant" {
			add("vstore", (*access).store)
		}
	}
	return cases
}

// access moves a vector from or to a region of one address space, at a place
// that each work-item reads from memory and at two that are constants.
type access struct {
	*table.Table
	vector
	space string
	// length is the number of elements in a region.
	length int
	places []place
}

// place is the arguments of vloadn or vstoren that say where a vector lies.
type place struct{ offset, shift table.Value }

func newAccess(t *table.Table, v vector, space string) *access {
	language := t.Env.Device.Language()
	if space == "generic" && language != 200 && (language < 300 || !t.Env.Device.Has("__opencl_c_generic_address_space")) {
		t.Skip = "the device lacks the generic address space"
	}
	// Counting down from the last work-item puts its vector at the very end of the buffer.
	countdown := func(period, n int) table.Value {
		return t.Given(typeinfo.UInt, 1, func(item, _ int) uint64 { return uint64(n - 1 - (t.Items-1-item)/period%n) })
	}
	fixed := func(n int) table.Value { return table.Literal(typeinfo.UInt, uint64(n)) }
	return &access{t, v, space, offsets*v.width + shifts - 1, []place{
		{fixed(0), fixed(1)},
		{fixed(offsets - 1), fixed(shifts - 1)},
		{countdown(1, offsets), countdown(offsets, shifts)},
	}}
}

// arguments spells a place in the region that a pointer points to.
func (p place) arguments(region string) string {
	return fmt.Sprintf("%s, %s + %s", p.offset.Expr, region, p.shift.Expr)
}

// start returns the first element of a work-item's vector.
func (a *access) start(p place, item int) int {
	return int(p.offset.Lanes[0].Bits(item))*a.width + int(p.shift.Lanes[0].Bits(item))
}

// scratch declares a region p in private or local memory, filled from an input.
func (a *access) scratch(from table.Value) {
	switch a.space {
	case "local":
		a.Local(fmt.Sprintf("%s $memory[%d * %d]", a.element, a.Items, a.length), a.Items*a.length*a.element.Size())
		a.Do("local %s *p = $memory + i * %d;", a.element, a.length)
	case "generic":
		// The pointer is to private memory in some work-items and to global in others.
		spare := table.Value{Expr: "spare", Type: a.element, Lanes: slices.Repeat([]table.Lane{table.Unspecified}, a.length)}
		a.Do("%[1]s memory[%[2]d]; %[1]s *p = memory; if (i %% 2) p = %[3]s;", a.element, a.length, a.ExpectArray(spare, 1))
	default:
		a.Do("%s p[%d];", a.element, a.length)
	}
	a.copy("p", from.Expr)
}

// copy copies a region. The volatile counter keeps the loop as it is, so that
// what vloadn and vstoren touch really is in memory.
func (a *access) copy(to, from string) {
	a.Do("for (volatile int k = 0; k < %d; k++) %s[k] = %s[k];", a.length, to, from)
}

func (a *access) load() {
	region := a.Array(a.element, a.length, 1)
	if a.space != "global" && a.space != "constant" {
		a.scratch(region)
		region = region.As("p")
	}
	for _, p := range a.places {
		expr := fmt.Sprintf("vload%d(%s)", a.width, p.arguments(region.Expr))
		a.Put(table.Dynamic(expr, a.element, a.width, func(item, lane int) table.Lane { return region.Lanes[a.start(p, item)+lane] }))
	}
}

func (a *access) store() {
	background := table.Value{Lanes: slices.Repeat([]table.Lane{table.Untouched}, a.length)}
	if a.space == "global" {
		a.Kernel.ExactOutput = true
	} else {
		background = a.Array(a.element, a.length, 1)
		a.scratch(background)
	}
	region := background.Lanes
	for _, p := range a.places {
		value, before := a.Input(a.element, a.width), region
		call := func(pointer string) string {
			return fmt.Sprintf("vstore%d(%s, %s)", a.width, value.Expr, p.arguments(pointer))
		}
		after := table.Dynamic("p after "+call("p"), a.element, a.length, func(item, element int) table.Lane {
			if lane := element - a.start(p, item); 0 <= lane && lane < a.width {
				return value.Lanes[lane]
			}
			return before[element]
		})
		out := a.ExpectArray(after, 1)
		if a.space == "global" {
			a.Do("%s;", call(out))
			continue
		}
		a.Do("%s;", call("p"))
		a.copy(out, "p")
		region = after.Lanes
	}
}
