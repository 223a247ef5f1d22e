package vectors

import (
	"slices"
	"strings"

	"conform/harness/table"
	"conform/mtrand"
	"conform/typeinfo"
)

// selector is what follows a vector to select components, such as ".zx" or
// ".hi.odd", and the lanes that it selects.
type selector struct {
	text  string
	lanes []int
}

// notation spells a selection of lanes.
type notation struct {
	prefix, letters string
}

var (
	xyzw      = notation{".", "xyzw"}
	rgba      = notation{".", "rgba"}
	lowerCase = notation{".s", "0123456789abcdef"}
	upperCase = notation{".S", "0123456789ABCDEF"}
	numerics  = []notation{lowerCase, upperCase, {".s", upperCase.letters}, {".S", lowerCase.letters}}
)

func (n notation) spell(lanes []int) selector {
	var text strings.Builder
	text.WriteString(n.prefix)
	for _, lane := range lanes {
		text.WriteByte(n.letters[lane])
	}
	return selector{text.String(), lanes}
}

// then returns s followed by a selector of its result.
func (s selector) then(next selector) selector {
	lanes := make([]int, len(next.lanes))
	for j, lane := range next.lanes {
		lanes[j] = s.lanes[lane]
	}
	return selector{s.text + next.text, lanes}
}

// rotations returns, for each length that a selection can have, lists of
// lanes below n in which every lane comes in every position. With distinct
// set, no list repeats a lane.
func rotations(r *mtrand.Rand, n int, distinct bool) (lists [][]int) {
	for _, length := range typeinfo.Widths {
		if distinct && length > n {
			break
		}
		order, steps := table.Permutation(r, n), table.Permutation(r, max(n, length))[:length]
		if !distinct && length > 2 {
			steps[r.IntN(length)] = r.IntN(n)
		}
		for turn := range n {
			list := make([]int, length)
			for j := range list {
				list[j] = order[(steps[j]+turn)%n]
			}
			lists = append(lists, list)
		}
	}
	if slices.Contains(typeinfo.VectorWidths, n) {
		// Compilers treat these apart: the whole vector in order, and backwards.
		forwards := series(0, 1, n)
		lists = append(lists, forwards, series(n-1, -1, n))
	}
	return lists
}

// everySelection returns every list of up to four lanes below n.
func everySelection(n int, distinct bool) (lists [][]int) {
	shorter := [][]int{nil}
	for range 4 {
		var longer [][]int
		for _, head := range shorter {
			for lane := range n {
				if !distinct || !slices.Contains(head, lane) {
					longer = append(longer, append(slices.Clone(head), lane))
				}
			}
		}
		lists, shorter = append(lists, longer...), longer
	}
	return lists
}

func series(first, step, n int) []int {
	lanes := make([]int, n)
	for j := range lanes {
		lanes[j] = first + j*step
	}
	return lanes
}

// halves returns .lo, .hi, .even and .odd of a vector. Three lanes count as four.
func halves(width int) []selector {
	n := typeinfo.Slots(width) / 2
	return []selector{{".lo", series(0, 1, n)}, {".hi", series(n, 1, n)}, {".even", series(0, 2, n)}, {".odd", series(1, 2, n)}}
}

// nested returns every half of every half, and chains that mix halves with
// the other notations until one lane is left, cut off at each step.
func nested(r *mtrand.Rand, width int) (all []selector) {
	for _, half := range halves(width) {
		if len(half.lanes) > 1 {
			for _, quarter := range halves(len(half.lanes)) {
				all = append(all, half.then(quarter))
			}
		}
	}
	for _, half := range halves(width) {
		chain := lowerCase.spell(table.Permutation(r, width))
		if width == 3 {
			// Stay clear of the missing fourth lane.
			half = xyzw.spell(table.Permutation(r, 3)[:2])
		}
		for chain = chain.then(half); ; {
			all = append(all, chain)
			n := len(chain.lanes)
			if n == 1 {
				break
			}
			if r.IntN(2) == 0 {
				chain = chain.then(halves(n)[r.IntN(4)])
			} else {
				chain = chain.then(xyzw.spell(table.Permutation(r, min(n, 4))[:n/2]))
			}
		}
	}
	// The fourth of three lanes, alone, is nothing to read or assign.
	return slices.DeleteFunc(all, func(s selector) bool { return s.lanes[0] >= width })
}
