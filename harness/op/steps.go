package op

import (
	"slices"
	"sync"

	"conform/class"
	"conform/harness/check"
	"conform/typeinfo"
)

// steps holds the operands of a reference that others compute. Their memory
// is reused, since fresh memory costs more than most references do.
type steps struct {
	operands []typeinfo.Column
	values   [check.MaxInputs]typeinfo.Column
	classes  [check.MaxInputs][]class.Class
}

var spareSteps = sync.Pool{New: func() any { return new(steps) }}

func newSteps(operands int) *steps {
	s, _ := spareSteps.Get().(*steps)
	s.operands = slices.Grow(s.operands[:0], operands)[:operands]
	for k := range s.classes {
		s.classes[k] = s.classes[k][:0]
	}
	return s
}

// compute returns where operand k and its classes go.
func (s *steps) compute(k int, t typeinfo.Type, lanes int) (typeinfo.Column, []class.Class) {
	s.values[k].Reset(t, lanes)
	s.classes[k] = slices.Grow(s.classes[k], lanes)[:lanes]
	clear(s.classes[k])
	s.operands[k] = s.values[k]
	return s.values[k], s.classes[k]
}

// feed evaluates r on the operands, and ends the use of s.
func (s *steps) feed(r Reference, env *check.Env, out typeinfo.Column, classes []class.Class) check.Tolerance {
	tolerance := r.Eval(env, s.operands, out, classes)
	for _, standing := range s.classes {
		class.Raise(classes, standing)
	}
	// A tolerance may keep using the operands.
	if tolerance == nil {
		spareSteps.Put(s)
	}
	return tolerance
}
