package op

import (
	"slices"

	"conform/class"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/mtrand"
	"conform/typeinfo"
)

// How many work-items a case has.
const (
	foldedRows = inputs.Period
	quickRows  = 10 * inputs.Period
	fullRows   = 100 * inputs.Period
	// crossedRows of them combine boundary values, and the rest are random.
	crossedRows = 7 * inputs.Period
)

// foldedCandidates is how many tuples a case with no run-time operand chooses its constants from.
const foldedCandidates = 8 * inputs.Period

// tables returns the operands of each statement: a column for each operand,
// with a vector for each work-item. Every lane has a result to compare, and a
// constant operand is the same in every vector.
func (f literalForm) tables(env *check.Env) (tables [][]typeinfo.Column) {
	var constants, rows []inputs.Tuple
	if f.folds() {
		constants, rows = f.usable(env, f.foldedTuples(), make([]inputs.Tuple, 1)), make([]inputs.Tuple, foldedRows)
	} else {
		rows = f.runTimeTuples(env)
		constants = f.usable(env, f.singleConstants(), rows[:inputs.Period])
	}
	for s := 0; s < f.statements && len(constants) > 0 && (s < len(constants) || f.width > 1); s++ {
		if table := f.table(env, f.vector(constants, s), rows); table != nil {
			tables = append(tables, table)
		}
	}
	return tables
}

// vector returns the constants of statement s, a tuple for each lane.
func (f literalForm) vector(constants []inputs.Tuple, s int) []inputs.Tuple {
	lanes := make([]inputs.Tuple, f.width)
	for j := range lanes {
		at := f.skip + s + j*f.statements
		if !f.folds() && f.width > 1 {
			// Compilers special-case a vector of equal lanes, so the odd statements have one.
			at = [...]int{s/2 + j*f.statements/2, s/2 + 2 + f.width%7}[s%2]
		}
		lanes[j] = constants[at%len(constants)]
	}
	return lanes
}

// usable returns the constants that give a result to compare with at least one of the rows.
func (f literalForm) usable(env *check.Env, constants, rows []inputs.Tuple) (kept []inputs.Tuple) {
	if f.AcrossLanes {
		return constants
	}
	b := check.Block{In: f.columns(len(constants)*len(rows), func(k, lane int) uint64 {
		if f.isConstant(k) {
			return constants[lane/len(rows)][k]
		}
		return rows[lane%len(rows)][k]
	})}
	f.evaluate(env, &b)
	for n, c := range constants {
		if class.CountCompared(b.Classes[n*len(rows):(n+1)*len(rows)]) > 0 {
			kept = append(kept, c)
		}
	}
	return kept
}

func (f literalForm) columns(lanes int, value func(k, lane int) uint64) []typeinfo.Column {
	columns := make([]typeinfo.Column, len(f.Ref.In))
	for k, t := range f.Ref.In {
		columns[k] = typeinfo.NewColumn(t, lanes)
		for lane := range lanes {
			columns[k].Set(lane, value(k, lane))
		}
	}
	return columns
}

// table returns one statement's operands, or nil if no row suits its constants.
func (f literalForm) table(env *check.Env, constants, rows []inputs.Tuple) []typeinfo.Column {
	var b check.Block
	for k := range f.Ref.In {
		b.In = append(b.In, f.operand(k, constants, rows))
	}
	f.evaluate(env, &b)
	// Until the text is written, the lanes of a folded vector may still change. Scalars never do.
	fixed := f.Scalars + f.Scalars
	if !f.folds() {
		fixed += f.constant
	}
	f.nudge(env, &b, fixed, class.Unspecified)

	vector := func(c typeinfo.Column, row int) []byte { return c.Slice(row*f.width, (row+1)*f.width).Bytes }
	var good, bad []int
	for row := range rows {
		if class.CountCompared(b.Classes[row*f.width:(row+1)*f.width]) == f.width {
			good = append(good, row)
		} else {
			bad = append(bad, row)
		}
	}
	if good == nil {
		return nil
	}
	for n, row := range bad {
		for _, c := range b.In {
			copy(vector(c, row), vector(c, good[n%len(good)]))
		}
	}
	return b.In
}

// operand returns one operand of a statement: a vector for each row.
func (f literalForm) operand(k int, constants, rows []inputs.Tuple) typeinfo.Column {
	t := f.Ref.In[k]
	c := typeinfo.NewColumn(t, len(rows)*f.width)
	for lane := range f.width {
		j := lane
		if f.isScalar(k) {
			j = 0
		}
		if f.isConstant(k) {
			c.Set(lane, constants[j][k])
			continue
		}
		// Each lane goes through the rows from a start of its own.
		for row, from := 0, 37*j%len(rows); row < len(rows); row++ {
			c.Set(row*f.width+lane, rows[from][k])
			if from++; from == len(rows) {
				from = 0
			}
		}
		for n := 0; n < neighbours && f.relatesToConstant(k); n++ {
			at := int(f.constant[0] - 'a')
			c.Set((len(rows)-1-n)*f.width+lane, neighbour(t, f.Ref.In[at].Extend(constants[j][at]), n))
		}
	}
	if f.isConstant(k) {
		c.Repeat(f.width)
	}
	return c
}

// relatesToConstant reports whether run-time operand k and the constant are both integers.
func (f literalForm) relatesToConstant(k int) bool {
	return !f.Ref.In[k].IsFloat() && !f.Ref.In[f.constant[0]-'a'].IsFloat()
}

// neighbours is how many values of a run-time operand are derived from the constant.
const neighbours = 18

// neighbour returns the nth value of type t at which a rewritten comparison,
// sum or division changes its answer: next to the constant c, its negation,
// its distance from each limit, and its last multiples before them.
func neighbour(t typeinfo.Type, c uint64, n int) uint64 {
	magnitude := max(1, min(c, -c))
	low := t.Extend(t.Min())
	centres := [neighbours / 3]uint64{c, -c, t.Max() - c, low - c, t.Max() / magnitude * magnitude, -(-low / magnitude * magnitude)}
	return centres[n/3] + uint64(n%3) - 1
}

// singleConstants returns the values for the one constant operand, most telling first.
func (f literalForm) singleConstants() (constants []inputs.Tuple) {
	k := int(f.constant[0] - 'a')
	domain := f.operands()[k].Domain
	values := domain.Edges()
	if t := domain.Type; domain == inputs.Of(t) && !t.IsFloat() {
		values = inputs.Edges(t, func() []uint64 { return append(specialConstants(t), values...) })()
	}
	for _, v := range values[:min(len(values), f.skip+2*f.statements*f.width)] {
		var c inputs.Tuple
		c[k] = v
		constants = append(constants, c)
	}
	return constants
}

// specialConstants are the integers that compilers have rules for: identities,
// limits, small multipliers and divisors, shift counts, and powers of two with
// their neighbours.
func specialConstants(t typeinfo.Type) []uint64 {
	n, top := uint64(t.Bits()), t.SignBit()
	middle := uint64(1) << (n / 2)
	return []uint64{
		1, t.Mask(), 2, 7, n / 2, n - 1, 3, middle, top, 10, 0, top - 1,
		middle - 1, n, t.Mask() - 1, middle + 1, 5, n + 1, -middle, 9, t.Mask() - 6, 6, top / 2, top + 1,
		4, 8, 12, 15, 17, 24, 14, 25, 60, 100, 127, 255, 641, 1000, t.Mask() - 2, t.Mask() - 3, t.Mask() - 9,
	}
}

// runTimeTuples returns a value of each run-time operand for each work-item.
func (f literalForm) runTimeTuples(env *check.Env) []inputs.Tuple {
	operands, rows := f.operands(), make([]inputs.Tuple, quickRows)
	if env.Tier > check.Quick {
		rows = make([]inputs.Tuple, fullRows)
	}
	lists := make([][]uint64, len(operands))
	for k, o := range operands {
		switch lists[k] = o.Edges(); {
		case f.isConstant(k):
			lists[k] = lists[k][:1]
		case o.Type.Bits() == 8:
			lists[k] = slices.Clone(lists[k])
			for v := range uint64(256) {
				lists[k] = append(lists[k], v)
			}
		}
	}
	r := mtrand.Stream(env.Seed, "literal "+inputs.Key(operands))
	for row := copy(rows, shells(lists, crossedRows)); row < len(rows); row++ {
		for k, o := range operands {
			rows[row][k], _ = o.Draw(r)
		}
	}
	return rows
}

// foldedTuples returns values for all the operands, most telling first. They
// do not depend on the seed, so neither does the verdict.
func (f literalForm) foldedTuples() (tuples []inputs.Tuple) {
	operands := f.operands()
	lists := make([][]uint64, len(operands))
	for k, o := range operands {
		lists[k] = o.Edges()
		if len(operands) > 1 && len(lists[k]) > 5 {
			// Zero and one come after the limits, since they decide many results on their own.
			lists[k] = slices.Concat(lists[k][2:5], lists[k][1:2], lists[k][:1], lists[k][5:])
		}
	}
	crossed := shells(lists, foldedCandidates)
	if len(operands) == 1 {
		return crossed
	}
	// Every third has values from all over the lists, for faults that need bits in both halves of a word.
	r := mtrand.New(0)
	for n, c := range crossed {
		if tuples = append(tuples, c); n%2 == 1 {
			for k, list := range lists {
				c[k] = list[r.IntN(len(list))]
			}
			tuples = append(tuples, c)
		}
	}
	return tuples
}

// shells returns up to limit combinations of the lists' values. All those of
// the first n values of each list come before any with a later value.
func shells(lists [][]uint64, limit int) []inputs.Tuple {
	var first inputs.Tuple
	longest := 0
	for k, list := range lists {
		first[k], longest = list[0], max(longest, len(list))
	}
	tuples := []inputs.Tuple{first}
	for n := 1; n < longest && len(tuples) < limit; n++ {
		for k, list := range lists {
			if n >= len(list) {
				continue
			}
			// Each combination of the other lists stands once beside this list's first value.
			for _, t := range tuples {
				if t[k] == list[0] && list[n] != list[0] {
					t[k] = list[n]
					tuples = append(tuples, t)
				}
			}
		}
	}
	return tuples[:min(limit, len(tuples))]
}
