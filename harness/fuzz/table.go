package fuzz

import (
	"fmt"
	"sync"

	"conform/class"
	"conform/harness/check"
	"conform/harness/expr"
	"conform/harness/inputs"
	"conform/mtrand"
	"conform/typeinfo"
)

// tableLanes is the length of a table, a whole number of vectors of any width.
const tableLanes = 32 * inputs.Period

type tableKey struct {
	seed    uint64
	operand int
	typeinfo.Type
}

var (
	tablesMu sync.Mutex
	tables   = map[tableKey]typeinfo.Column{}
)

// table returns the values that every program of a seed is given for an operand. They are shared.
func table(seed uint64, operand int, t typeinfo.Type) typeinfo.Column {
	tablesMu.Lock()
	defer tablesMu.Unlock()
	key := tableKey{seed, operand, t}
	if c, ok := tables[key]; ok {
		return c
	}
	// Every eighth lane or so is the same in all the operands, since equal values take paths of their own.
	own, common := mtrand.Stream(seed, fmt.Sprint("fuzz ", operand, t)), mtrand.Stream(seed, "fuzz operands")
	c := typeinfo.NewColumn(t, tableLanes)
	for i := range tableLanes {
		c.Set(i, draw(t, own))
		if shared := draw(t, common); common.IntN(8) == 0 {
			c.Set(i, shared)
		}
	}
	tables[key] = c
	return c
}

// draw gives a limit, a shift count, or any of the type's usual values.
func draw(t typeinfo.Type, r *mtrand.Rand) uint64 {
	domain := inputs.Of(t)
	switch r.IntN(8) {
	case 0, 1:
		return domain.Edges()[r.IntN(10)]
	case 2:
		return uint64(r.IntN(t.Bits() + 2))
	case 3:
		return domain.Edges()[r.IntN(len(domain.Edges()))]
	}
	bits, _ := domain.Draw(r)
	return bits & t.Mask()
}

// inputs returns the operands that the program runs on, or nil if there are
// none: only vectors for which every step that runs is defined.
func (p Program) inputs(env *check.Env) []typeinfo.Column {
	scope := expr.Scope{Env: env, Width: p.Width}
	for k, t := range p.Root.Inputs() {
		c := table(env.Seed, k, t).Clone()
		pinned := p.Width
		if !p.Table {
			// A compiler may treat a lone work-item differently, so the vector is repeated.
			pinned = inputs.Period * p.Width
			c = c.Slice(0, pinned)
		}
		for i := 0; i < pinned && p.Pinned != nil; i++ {
			c.Set(i, p.Pinned[k][i%p.Width%len(p.Pinned[k])])
		}
		scope.Inputs = append(scope.Inputs, c)
	}
	classes := scope.Eval(p.Root).Classes
	if class.Count(classes, class.Defined) == len(classes) {
		return scope.Inputs
	}
	if p.Width > 1 {
		borrow(scope.Inputs, classes, p.Width)
		classes = scope.Eval(p.Root).Classes
	}
	var kept []int
	for first := 0; first < len(classes); first += p.Width {
		for j := 0; j < p.Width && class.Count(classes[first:first+p.Width], class.Defined) == p.Width; j++ {
			kept = append(kept, first+j)
		}
	}
	if kept == nil {
		return nil
	}
	return mapped(scope.Inputs, func(c typeinfo.Column) typeinfo.Column {
		dense := typeinfo.NewColumn(c.Type, len(kept))
		dense.Gather(c, kept)
		return dense
	})
}

// borrow gives each lane that is not defined the operands of the same lane of the vector before.
func borrow(in []typeinfo.Column, classes []class.Class, width int) {
	for i := width; i < len(classes); i++ {
		if classes[i] != class.Defined {
			for _, c := range in {
				c.Set(i, c.At(i-width))
			}
		}
	}
}
