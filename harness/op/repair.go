package op

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"conform/class"
	"conform/harness/check"
	"conform/harness/inputs"
	"conform/typeinfo"
)

// repair replaces the inputs of every lane whose class is at least from, so
// that nothing undefined is sent and no lane is wasted. It stays as near to
// the original values as it can, and changes the fixed operands only where
// no value of the others would do.
func (o *Op) repair(env *check.Env, b *check.Block, fixed string, from class.Class) {
	if o.AcrossLanes || class.CountCompared(b.Classes) == len(b.Classes) {
		return
	}
	bad, changed := o.nudge(env, b, fixed, from)
	if !changed {
		return
	}
	// A scalar that nothing suits, such as a zero divisor, goes for its whole period.
	done := -1
	for _, i := range bad {
		if start := i - i%inputs.Period; start != done {
			done = start
			for k, in := range b.In {
				in.Slice(start, start+inputs.Period).Fill(o.safe(k))
			}
		}
	}
	if len(bad) > 0 || b.Tolerance != nil {
		o.evaluate(env, b)
	}
	if class.Count(b.Classes, class.Undefined) > 0 {
		panic(fmt.Sprintf("%s: the Safe operands of %s are undefined", o.Name, o.Ref.ID()))
	}
	b.Repaired = true
}

// nudge tries each of the repairs on the lanes whose class is at least from,
// and returns those that none would help. It leaves b's Tolerance out of date.
func (o *Op) nudge(env *check.Env, b *check.Block, fixed string, from class.Class) (left []int, changed bool) {
	w, _ := spareWorkshops.Get().(*workshop)
	defer spareWorkshops.Put(w)
	w.lanes = class.AppendAtLeast(w.lanes[:0], b.Classes, from)
	bad, trial := w.lanes, &w.trial
	if len(bad) == 0 {
		return nil, false
	}
	trial.In = slices.Grow(trial.In[:0], len(b.In))[:len(b.In)]
	for _, step := range o.repairs(fixed) {
		for k, in := range b.In {
			trial.In[k].Reset(in.Type, len(bad))
			trial.In[k].Gather(in, bad)
		}
		step(trial.In)
		o.evaluate(env, trial)
		for k, in := range b.In {
			in.Scatter(trial.In[k], bad)
		}
		b.Want.Scatter(trial.Want, bad)
		still := bad[:0]
		for j, i := range bad {
			if b.Classes[i] = trial.Classes[j]; b.Classes[i] >= from {
				still = append(still, i)
			}
		}
		if bad = still; len(bad) == 0 {
			break
		}
	}
	return slices.Clone(bad), true
}

// workshop is the memory for one nudge. It is reused, as that of [steps] is.
type workshop struct {
	lanes []int
	trial check.Block
}

var spareWorkshops = sync.Pool{New: func() any { return new(workshop) }}

// repairs returns the changes to try on unsuitable operands, mildest first.
func (o *Op) repairs(fixed string) (steps []func([]typeinfo.Column)) {
	each := func(change func(k int, c typeinfo.Column)) {
		steps = append(steps, func(in []typeinfo.Column) {
			for k, c := range in {
				if !strings.Contains(fixed, check.OperandName(k)) {
					change(k, c)
				}
			}
		})
	}
	if o.Mend != nil {
		steps = append(steps, func(in []typeinfo.Column) { o.mend(in, fixed) })
	}
	if !o.Ref.In[0].IsFloat() {
		// Halving ends an overflow of a sum, and dropping half the bits that of a product.
		each(func(_ int, c typeinfo.Column) { shrink(c, 1) })
		each(func(_ int, c typeinfo.Column) { shrink(c, c.Type.Bits()/2-1) })
	}
	each(func(k int, c typeinfo.Column) { c.Fill(o.safe(k)) })
	each(func(_ int, c typeinfo.Column) { c.Fill(0) })
	each(func(_ int, c typeinfo.Column) { c.Fill(c.Type.Mask()) })
	return steps
}

// mend applies Mend to each lane. Of the fixed operands, only scalars may change.
func (o *Op) mend(in []typeinfo.Column, fixed string) {
	var keep [check.MaxInputs]bool
	for k := range in {
		keep[k] = strings.Contains(fixed, check.OperandName(k)) && fixed != o.Scalars
	}
	var operands inputs.Tuple
	for i := range in[0].Len() {
		for k, c := range in {
			operands[k] = c.At(i)
		}
		o.Mend(&operands)
		for k, c := range in {
			if !keep[k] {
				c.Set(i, operands[k])
			}
		}
	}
}

func (o *Op) safe(k int) uint64 {
	if o.Safe != nil {
		return o.Safe[k]
	}
	return o.Ref.In[k].One()
}

// shrink shifts each lane of an integer column to the right.
func shrink(c typeinfo.Column, by int) {
	if !c.Type.IsFloat() {
		shrinkers[c.Type](c, by)
	}
}

var shrinkers = [...]func(typeinfo.Column, int){
	shiftLanes[int8], shiftLanes[uint8], shiftLanes[int16], shiftLanes[uint16],
	shiftLanes[int32], shiftLanes[uint32], shiftLanes[int64], shiftLanes[uint64],
}

func shiftLanes[T typeinfo.Integer](c typeinfo.Column, by int) {
	lanes := typeinfo.Lanes[T](c)
	for i := range lanes {
		lanes[i] >>= by & 63
	}
}
