package vectors

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"conform/harness/check"
	"conform/harness/table"
	"conform/typeinfo"
)

// partWidths lists what a vector literal can be made of.
var partWidths = []int{1, 2, 3, 4, 8}

// composition is the widths of a literal's parts, in order.
type composition []int

// compositions returns every way to write a literal of n lanes in two parts or more.
func compositions(n int) (all []composition) {
	var extend func(head composition, left int)
	extend = func(head composition, left int) {
		if left == 0 && len(head) > 1 {
			all = append(all, slices.Clone(head))
		}
		for _, width := range partWidths {
			if width <= left {
				extend(append(head, width), left-width)
			}
		}
	}
	extend(nil, n)
	return all
}

// There are too many compositions of 16 lanes to compile in one go, or in the quick tier.
const (
	compositionsOf16 = 21198
	perCase          = 512
)

var all16 = sync.OnceValue(func() []composition { return compositions(16) })

// covering16 is a few compositions of 16 lanes that between them have every
// two widths of part meet at every lane.
var covering16 = sync.OnceValue(func() (chosen []composition) {
	type joint struct{ lane, before, after int }
	var covered [16][9][9]bool
	news := func(c composition) (joints []joint) {
		for k, lane := 1, c[0]; k < len(c); k, lane = k+1, lane+c[k] {
			if !covered[lane][c[k-1]][c[k]] {
				joints = append(joints, joint{lane, c[k-1], c[k]})
			}
		}
		return joints
	}
	for least := 8; least > 0; least /= 2 {
		for _, c := range all16() {
			if joints := news(c); len(joints) >= least {
				chosen = append(chosen, c)
				for _, j := range joints {
					covered[j.lane][j.before][j.after] = true
				}
			}
		}
	}
	return chosen
})

func quickCompositions(width int) []composition {
	if width == 16 {
		return covering16()
	}
	return compositions(width)
}

// literals declares vector literals: of values from memory, of constants, and
// as the initializers of a variable at file scope.
func literals(v vector) []table.Case {
	weight := 1 + v.width/8*16
	atFileScope := v.moves("literal", "initializer", 1, v.initializers)
	atFileScope.Kernel = table.Own
	cases := []table.Case{
		v.moves("literal", "buffer", weight, func(t *table.Table) { v.compose(t, quickCompositions(v.width), t.Input) }),
		v.moves("literal", "literal", weight, func(t *table.Table) { v.compose(t, quickCompositions(v.width), t.Literal) }),
		v.moves("literal", "splat", 1, v.splats),
		atFileScope,
	}
	for first := 0; v.width == 16 && first < compositionsOf16; first += perCase {
		c := v.moves("literal", fmt.Sprint("buffer-part", first/perCase+1), perCase/4, func(t *table.Table) {
			v.compose(t, all16()[first:min(first+perCase, compositionsOf16)], t.Input)
		})
		c.Tier = check.Exhaustive
		cases = append(cases, c)
	}
	return cases
}

// source gives a new scalar or vector.
type source func(element typeinfo.Type, width int) table.Value

func (v vector) compose(t *table.Table, list []composition, from source) {
	t.Put(v.joined(list, from)...)
}

// joined returns a literal for each composition. Parts are taken in turn from
// a stock, so that no literal has the same part twice.
func (v vector) joined(list []composition, from source) (values []table.Value) {
	stock, taken := map[int][]table.Value{}, map[int]int{}
	for _, c := range list {
		parts := make([]table.Value, len(c))
		for k, width := range c {
			next := taken[width] % (v.width/width + 1)
			if next == len(stock[width]) {
				stock[width] = append(stock[width], from(v.element, width))
			}
			parts[k] = stock[width][next]
			taken[width]++
		}
		values = append(values, table.Join(parts...))
	}
	return values
}

// splats checks that one scalar fills every lane, and is evaluated only once.
func (v vector) splats(t *table.Table) {
	splat := func(scalar table.Value) table.Value {
		return scalar.Pick(fmt.Sprintf("(%s)(%s)", v, scalar.Expr), make([]int, v.width))
	}
	pair := t.Array(v.element, 2, 1)
	t.Do("int n = 0;")
	next := pair.Expr + "[n++]"
	t.Put(splat(t.Input(v.element, 1)), splat(t.Literal(v.element, 1)), splat(pair.Pick(next, []int{0})), splat(pair.Pick(next, []int{1})))
}

// initializers has the compiler lay out literals in constant memory, which it
// does with other code than evaluates them in a kernel.
func (v vector) initializers(t *table.Table) {
	// Few enough for the smallest constant memory there is.
	const most = 7
	all := quickCompositions(v.width)
	list := make([]composition, most)
	for k := range list {
		list[k] = all[k*len(all)/most]
	}
	values := v.joined(list, t.Literal)
	exprs := make([]string, len(values))
	for k, value := range values {
		exprs[k] = value.Expr
	}
	t.Declare("constant %s $table[] = {\n%s};", v, strings.Join(exprs, ",\n"))
	index := t.Given(typeinfo.UInt, 1, func(item, _ int) uint64 { return uint64(item % most) })
	t.Put(table.Dynamic("$table["+index.Expr+"]", v.element, v.width, func(item, lane int) table.Lane { return values[item%most].Lanes[lane] }))
}
