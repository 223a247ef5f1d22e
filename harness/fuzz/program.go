// Package fuzz looks for compiler faults with random programs. It generates
// expression trees, has a device judge them, and reduces each failure to a
// smallest tree and input.
//
// A case's name holds its whole program, so any process can rebuild the case
// and "conform run" can replay it.
package fuzz

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"conform/harness/check"
	"conform/harness/expr"
	"conform/harness/op"
	"conform/typeinfo"
)

// SuiteName starts the name of every generated case.
const SuiteName = "fuzz"

// Simplest names the program that copies its operand.
const Simplest = SuiteName + "/copy/uint/a-uint"

// Suite returns the suite that lists no case and resolves the name of any program.
func Suite(catalogue func() *expr.Catalogue) check.Suite {
	return check.Suite{
		Name: SuiteName,
		Resolve: func(name string) (check.Case, error) {
			p, err := Parse(catalogue(), name)
			if err != nil {
				return check.Case{}, err
			}
			return p.Case(), nil
		},
	}
}

// Program is a tree at one vector width, with its inputs.
type Program struct {
	Root  *expr.Node
	Width int
	// Pinned, if not nil, is one vector to run on: lanes to repeat, for each operand.
	Pinned [][]uint64
	// Table says to run on the seed's table of inputs, after any pinned vector.
	Table bool
}

// Case returns the program as a case.
func (p Program) Case() check.Case {
	return check.Case{Name: p.Name(), Needs: p.Root.Needs(), Weight: p.Root.Weight(), Make: p.check}
}

func (p Program) pinnedOnly() Program {
	p.Table = false
	return p
}

const tableSuffix = "+table"

// Name returns fuzz/OPERATIONS/TYPE/TREE, with "@" and the operands after it if they are pinned.
func (p Program) Name() string {
	name := strings.Join([]string{SuiteName, p.signature(), p.firstType().Vector(p.Width), p.Root.String()}, "/")
	if p.Pinned == nil {
		return name
	}
	operands := make([]string, len(p.Pinned))
	for k, lanes := range p.Pinned {
		operands[k] = expr.FormatLanes(lanes)
	}
	if name += "@" + strings.Join(operands, "."); p.Table {
		name += tableSuffix
	}
	return name
}

// signature lists the distinct operations, or the first few of many.
func (p Program) signature() string {
	const most = 4
	var names []string
	for n := range p.Root.All() {
		if len(n.Args) > 0 {
			names = append(names, n.Name())
		}
	}
	slices.Sort(names)
	switch names = slices.Compact(names); {
	case len(names) == 0:
		return "copy"
	case len(names) > most:
		names = append(names[:most-1], "more")
	}
	return strings.Join(names, "+")
}

// firstType returns the type of the root's first operand.
func (p Program) firstType() typeinfo.Type {
	if len(p.Root.Args) == 0 {
		return p.Root.Type
	}
	return p.Root.Args[0].Type
}

// Parse undoes [Program.Name].
func Parse(catalogue *expr.Catalogue, name string) (Program, error) {
	p, err := parse(catalogue, name)
	if err == nil && p.Name() != name {
		err = fmt.Errorf("that program is named %s", p.Name())
	}
	if err != nil {
		return Program{}, fmt.Errorf("case %s: %w", name, err)
	}
	return p, nil
}

func parse(catalogue *expr.Catalogue, name string) (p Program, err error) {
	segments := strings.Split(name, "/")
	if len(segments) != 4 || segments[0] != SuiteName {
		return p, errors.New("generated cases are not listed, so give a whole name: fuzz/OPERATIONS/TYPE/EXPRESSION")
	}
	for _, width := range typeinfo.Widths {
		if strings.TrimLeft(segments[2], "abcdefghijklmnopqrstuvwxyz") == typeinfo.Suffix(width) {
			p.Width = width
		}
	}
	if p.Width == 0 {
		return p, fmt.Errorf("%q is not a type", segments[2])
	}
	tree, operands, pinned := strings.Cut(segments[3], "@")
	if p.Root, err = (expr.Builder{Catalogue: catalogue, Width: p.Width}).Parse(tree); err != nil || !pinned {
		p.Table = true
		return p, err
	}
	operands, p.Table = strings.CutSuffix(operands, tableSuffix)
	texts, types := strings.Split(operands, "."), p.Root.Inputs()
	if len(texts) != len(types) {
		return p, fmt.Errorf("the expression has %d operands, but %d follow the @", len(types), len(texts))
	}
	p.Pinned = make([][]uint64, len(types))
	for k, t := range types {
		if p.Pinned[k], err = expr.ParseLanes(texts[k], t); err != nil {
			return p, err
		}
	}
	return p, nil
}

func (p Program) check(env *check.Env) *check.Check {
	in := p.inputs(env)
	if in == nil {
		return &check.Check{Skip: "the expression is not defined for any of its inputs"}
	}
	// The tree is rendered as any operation is; only its inputs are chosen differently.
	c := op.Cases(SuiteName, []op.Op{p.Root.Declare(SuiteName, p.Width)}, 0)[0].Make(env)
	evaluate := c.Data.Evaluate
	if !p.Root.Contains(func(n *expr.Node) bool { return n.Kind == expr.Input }) {
		// Reports then say nothing about an operand that is never read.
		c.Data.Evaluate = nil
	}
	c.Data.Key, c.Data.Parts = "", func() []check.Part {
		return []check.Part{{Blocks: 1, Fill: func(_ int, b *check.Block) {
			b.In = mapped(in, typeinfo.Column.Clone)
			evaluate(b)
		}}}
	}
	return c
}

func mapped[A, B any](list []A, f func(A) B) []B {
	results := make([]B, len(list))
	for i, a := range list {
		results[i] = f(a)
	}
	return results
}
