package vectors

import (
	"fmt"
	"slices"

	"conform/class"
	"conform/harness/table"
	"conform/typeinfo"
)

// spaces lists the named address spaces.
var spaces = []string{"private", "local", "global", "constant"}

// largest is the size and alignment of the largest vector.
const largest = 128

// alignments declares where a type lies in each address space: on its own, in
// arrays, in structs and in packed structs.
func alignments(v vector) (cases []table.Case) {
	for _, space := range spaces {
		add := func(operation string, weight int, write func(*site)) {
			c := v.measures(operation, space, weight, func(t *table.Table) { write(newSite(t, v, space)) })
			// A CPU driver would run out of stack with all these structs in each of a large group's work-items.
			c.Kernel, c.Constant = table.Joint, space == "constant"
			if c.Constant && operation == "align" {
				// Each constant variable may count as one of the eight constant arguments that every device allows a kernel.
				c.Kernel = table.Own
			}
			cases = append(cases, c)
		}
		add("align", 2, (*site).variables)
		add("align_struct", 8, func(s *site) { s.structs(false) })
		add("align_packed", 6, func(s *site) { s.structs(true) })
	}
	return cases
}

// site measures objects in one address space.
type site struct {
	*table.Table
	vector
	space string
	// mask is the alignment less one. It is read from memory, or the compiler
	// would answer from what it assumes of an address without computing it.
	mask table.Value
	// buffer is the input in which global and constant objects lie.
	buffer table.Value
	// staggered lists the sizes of object that have a filler.
	staggered []int
}

func newSite(t *table.Table, v vector, space string) *site {
	s := &site{Table: t, vector: v, space: space}
	s.mask = t.Given(typeinfo.UInt, 1, func(int, int) uint64 { return uint64(v.size() - 1) })
	if s.inBuffer() {
		// Room for two of the largest struct, in which the vector has 12 of the largest scalars on each side.
		s.buffer = t.Array(typeinfo.UChar, 2*3*largest, largest)
	}
	return s
}

func (s *site) inBuffer() bool { return s.space == "global" || s.space == "constant" }

// declare declares a private or local variable.
func (s *site) declare(declaration string, bytes int) {
	if s.space == "local" {
		s.Local(declaration, bytes)
	} else {
		s.Do("private %s;", declaration)
	}
}

// aligned expects an object to be aligned for the vector. The mask is added
// in, so that the right answer is never zero.
func (s *site) aligned(object string) table.Value {
	return number(fmt.Sprintf("%[1]s + 1 + ((uint)(size_t)&%[2]s & %[1]s)", s.mask.Expr, object), s.size())
}

// offset expects an object to lie a number of bytes into another.
func (s *site) offset(object, within string, bytes int) table.Value {
	return number(fmt.Sprintf("(%[1]s const char *)&%[2]s - (%[1]s const char *)&%[3]s", s.space, object, within), bytes)
}

// variables measures a variable and an array, each declared after a lone char.
func (s *site) variables() {
	s.Expression = fmt.Sprintf("the addresses of %[1]s %[2]s one, many[3]", s.space, s.vector)
	one, many := "$one", "$many"
	switch s.space {
	case "global":
		s.Do("global const %[1]s *$many = (global const %[1]s *)%[2]s;", s.vector, s.buffer.Expr)
		one = "$many[i]"
	case "constant":
		s.Declare("constant char $before = 1; constant %[1]s $one = (%[1]s)(2);", s.vector)
		s.Declare("constant char $between = 3; constant %[1]s $many[3] = {(%[1]s)(4)};", s.vector)
		s.Do("constant %[1]s *argument = (constant %[1]s *)%[2]s;", s.vector, s.buffer.Expr)
		s.Put(s.aligned("argument[i]"), s.offset("argument[2]", "argument[0]", 2*s.size()), s.apart("$before", "$between"))
	default:
		s.declare("char $before", 1)
		s.declare(s.String()+" $one", s.size())
		s.declare("char $between", 1)
		s.declare(s.String()+" $many[3]", 3*s.size())
		s.Put(s.apart("$before", "$between"))
		for n := 1; n <= 4; n++ {
			array := fmt.Sprint("$array", n)
			s.declare(fmt.Sprintf("%s %s[%d]", s.vector, array, n), n*s.size())
			s.Put(s.aligned(array))
			s.stagger(array, n*s.size())
		}
	}
	s.Put(s.aligned(one), s.aligned(many+"[0]"), s.aligned(many+"[i]"),
		s.offset(many+"[1]", many+"[0]", s.size()), s.offset(many+"[2]", many+"[0]", 2*s.size()))
}

// stagger follows a private object of a new size with an odd multiple of half
// the alignment. A compiler that aligns to only half cannot then be lucky with
// every object, wherever its frame starts and even if it sorts them by size.
func (s *site) stagger(object string, size int) {
	if s.space == "private" && !slices.Contains(s.staggered, size) {
		filler := fmt.Sprint("filler", size)
		s.Do("private char %s[%d];", filler, size+s.size()/2)
		s.Put(s.apart(object, filler))
		s.staggered = append(s.staggered, size)
	}
}

// apart expects two objects to have different addresses, in a way that keeps both in memory.
func (s *site) apart(a, b string) table.Value {
	return number(fmt.Sprintf("((size_t)&%s ^ (size_t)&%s) >= min(%s + 1, 1U)", a, b, s.mask.Expr), 1)
}

// structs measures the vector as a member of each shape of struct: of one
// variable, or of the second element of an array in a buffer.
func (s *site) structs(packed bool) {
	s.Expression = fmt.Sprintf("the address of a %s in a %s struct", s.vector, s.space)
	var all []table.Fact
	for k, shape := range shapes(s.vector, packed) {
		offsets, size := shape.Layout()
		object, offset := fmt.Sprint("$s", k), offsets[shape.at]
		start := object
		if s.inBuffer() {
			s.Do("typedef %s S%d; %s const S%[2]d *%[4]s = (%[3]s const S%[2]d *)%[5]s;", shape, k, s.space, object, s.buffer.Expr)
			start, object, offset = object+"[0]", object+"[1]", size+offset
		} else {
			s.declare(shape.String()+" "+object, size)
		}
		facts := []table.Value{s.offset(object+".v", start, offset), number("sizeof("+object+")", size)}
		if !packed {
			// C lets a struct have more padding than alignment calls for, except at its start.
			if offset > 0 {
				facts[0].Lanes[0] = table.Always(uint64(offset), class.Customary)
			}
			facts[1].Lanes[0] = table.Always(uint64(size), class.Customary)
			facts = append(facts, s.aligned(object+".v"))
			s.stagger(object, size)
		}
		for _, fact := range facts {
			all = append(all, table.Fact{Value: fact.As(fact.Expr + " for " + shape.String()), Code: fact.Expr})
		}
	}
	s.PutFacts(all)
}

// shape is a struct that holds the vector as its member "v", at an index.
type shape struct {
	table.Struct
	at int
}

// shapes crosses what may stand before the vector with what may follow it.
func shapes(v vector, packed bool) (all []shape) {
	member := func(name string, t typeinfo.Type, width, count int) []table.Member {
		return []table.Member{{Name: name, Type: t, Width: width, Count: count}}
	}
	around := func(name string, odd []table.Member) [][]table.Member {
		return [][]table.Member{
			nil, member(name, typeinfo.Char, 1, 0), odd,
			member(name, v.element, 3, 0), member(name, v.element, 1, 5), member(name, v.element, 1, 12),
		}
	}
	for _, before := range around("before", member("before", typeinfo.Short, 3, 0)) {
		for _, after := range around("after", member("after", v.element, 1, 3)) {
			members := slices.Concat(before, member("v", v.element, v.width, 0), after)
			all = append(all, shape{table.Struct{Members: members, Packed: packed}, len(before)})
		}
	}
	return all
}
