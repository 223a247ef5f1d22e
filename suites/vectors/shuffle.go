package vectors

import (
	"fmt"
	"slices"
	"strings"

	"conform/harness/table"
)

// shuffleWidths lists the widths of shuffle's inputs and masks.
var shuffleWidths = []int{2, 4, 8, 16}

// shuffleItems lets each lane of a mask take each of 32 indices twice: once
// plain, and once with random bits above it. Two more have all and no bits set.
const shuffleItems = 2*32 + 2

// shuffles declares shuffle and shuffle2 of a vector, with masks of every width.
func shuffles(v vector) (cases []table.Case) {
	for inputs, function := range []string{"shuffle", "shuffle2"} {
		add := func(form string, weight int, masks func(*table.Table, int) []table.Value) {
			c := v.moves(function, form, weight, func(t *table.Table) {
				from := []table.Value{t.Input(v.element, v.width)}
				if inputs > 0 {
					from = append(from, t.Input(v.element, v.width))
				}
				for _, mask := range masks(t, len(from)*v.width) {
					t.Put(shuffled(function, from, mask))
				}
			})
			c.Items, c.Needs = shuffleItems, []string{"OpenCL C 1.1"}
			cases = append(cases, c)
		}
		for _, width := range shuffleWidths {
			add("buffer-"+v.element.Unsigned().Vector(width), 1+width/4, func(t *table.Table, choices int) []table.Value {
				return []table.Value{v.inputMask(t, width, choices)}
			})
		}
		add("literal-mask", 6, v.literalMasks)
	}
	return cases
}

func shuffled(function string, from []table.Value, mask table.Value) table.Value {
	var lanes []table.Lane
	var arguments []string
	for _, v := range from {
		lanes, arguments = slices.Concat(lanes, v.Lanes), append(arguments, v.Expr)
	}
	expr := fmt.Sprintf("%s(%s, %s)", function, strings.Join(arguments, ", "), mask.Expr)
	return table.Dynamic(expr, from[0].Type, len(mask.Lanes), func(item, lane int) table.Lane {
		return lanes[mask.Lanes[lane].Bits(item)%uint64(len(lanes))]
	})
}

// noisy returns an index with random bits above it, which a shuffle must ignore.
func (v vector) noisy(t *table.Table, index, choices int) uint64 {
	return (t.Rand.Uint64()*uint64(choices) + uint64(index)) & v.element.Mask()
}

func (v vector) inputMask(t *table.Table, width, choices int) table.Value {
	orders := make([][]int, width)
	for j := range orders {
		orders[j] = table.Permutation(t.Rand, choices)
	}
	return t.Given(v.element.Unsigned(), width, func(item, lane int) uint64 {
		switch index := orders[lane][item%choices]; {
		case item < 32:
			return uint64(index)
		case item < 64:
			return v.noisy(t, index, choices)
		case item == 64:
			return v.element.Mask()
		}
		return 0
	})
}

// literalMasks returns a mask of each width, plain in its even lanes and noisy in the odd.
func (v vector) literalMasks(t *table.Table, choices int) (masks []table.Value) {
	for _, width := range shuffleWidths {
		order, lanes := table.Permutation(t.Rand, choices), make([]uint64, width)
		for j := range lanes {
			if lanes[j] = uint64(order[j%choices]); j%2 == 1 {
				lanes[j] = v.noisy(t, order[j%choices], choices)
			}
		}
		masks = append(masks, table.Literal(v.element.Unsigned(), lanes...))
	}
	return masks
}
