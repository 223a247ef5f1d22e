package inputs

import (
	"slices"
	"strings"

	"conform/typeinfo"
)

// crossTuples bounds how many combinations of edges Cross lays out.
const crossTuples = 6400

// Key identifies what the package generates for these operands.
func Key(operands []Operand) string {
	keys := make([]string, len(operands))
	for i, o := range operands {
		keys[i] = o.Key
		if o.Scalar {
			keys[i] += "!"
		}
	}
	return strings.Join(keys, ";")
}

var crosses memo[[]typeinfo.Column]

// Cross returns one column for each operand, with every combination of their
// first edges in every lane position of every width. Edges too far down an
// operand's list to be crossed meet the other operands' first four. The
// columns are shared: do not change them.
func Cross(operands []Operand) []typeinfo.Column {
	return crosses.get(Key(operands), func() []typeinfo.Column {
		edges := make([][]uint64, len(operands))
		for k, o := range operands {
			edges[k] = o.Edges()
		}
		first := leading(edges, crossTuples)
		tuples := product(first)
		for k := range operands {
			rest := leading(slices.Delete(slices.Clone(edges), k, k+1), 4)
			tuples = append(tuples, product(slices.Insert(rest, k, edges[k][len(first[k]):]))...)
		}
		return Lay(operands, tuples)
	})
}

// leading cuts the lists, as evenly as it can, so that their product is within a budget.
func leading(lists [][]uint64, budget int) [][]uint64 {
	cut := make([][]uint64, len(lists))
	for k := range cut {
		cut[k] = lists[k][:1]
	}
	for size, grew := 1, true; grew; {
		grew = false
		for k := range cut {
			n := len(cut[k])
			if n < len(lists[k]) && size/n*(n+1) <= budget {
				cut[k], size, grew = lists[k][:n+1], size/n*(n+1), true
			}
		}
	}
	return cut
}

// Tuple holds one value for each operand.
type Tuple [4]uint64

func product(lists [][]uint64) []Tuple {
	tuples := []Tuple{{}}
	for k, list := range lists {
		longer := make([]Tuple, 0, len(tuples)*len(list))
		for _, t := range tuples {
			for _, v := range list {
				t[k] = v
				longer = append(longer, t)
			}
		}
		tuples = longer
	}
	return tuples
}

// Lay returns columns in which each tuple stands in every lane position of
// every width, and scalar operands change only between periods.
func Lay(operands []Operand, tuples []Tuple) []typeinfo.Column {
	var order []Tuple
	runs := map[Tuple][]Tuple{}
	for _, t := range tuples {
		var scalars Tuple
		for k, o := range operands {
			if o.Scalar {
				scalars[k] = t[k]
			}
		}
		if runs[scalars] == nil {
			order = append(order, scalars)
		}
		runs[scalars] = append(runs[scalars], t)
	}
	// Sixteen rounds of a list whose length is prime to 2 and 3 visit every position.
	lanesOf := func(run []Tuple) int { return (16*len(run) + Period - 1) / Period * Period }
	total := 0
	for scalars, run := range runs {
		for len(run)%2 == 0 || len(run)%3 == 0 {
			run = append(run, run[len(run)/2])
		}
		runs[scalars], total = run, total+lanesOf(run)
	}
	columns := make([]typeinfo.Column, len(operands))
	for k, o := range operands {
		columns[k] = typeinfo.NewColumn(o.Type, total)
		start := 0
		for _, scalars := range order {
			run := runs[scalars]
			rounds := columns[k].Slice(start, start+lanesOf(run))
			for i, t := range run {
				rounds.Set(i, t[k])
			}
			rounds.Repeat(len(run))
			start += rounds.Len()
		}
	}
	return columns
}
