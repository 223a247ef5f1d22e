package judge

import (
	"cmp"
	"slices"

	"conform/harness/check"
	"conform/results"
)

// Place is one block of a case's data.
type Place struct{ Part, Block int }

// Tally adds up the verdicts on one case.
type Tally struct {
	lanes              uint64
	wrong, uncustomary total
	accuracy           *results.Accuracy
	// fault is misbehaviour other than a wrong lane, and faultAt where it showed.
	fault   string
	faultAt Place
	notes   []string
}

type total struct {
	count uint64
	findings
}

func (t *total) add(at Place, count int, f findings) {
	if count == 0 {
		return
	}
	if t.count == 0 {
		t.traits = allTraits
	}
	t.count, t.traits = t.count+uint64(count), t.traits&f.traits
	for _, m := range f.mismatches[:min(len(f.mismatches), keptMismatches-len(t.mismatches))] {
		m.Part, m.Block = at.Part, at.Block
		t.mismatches = append(t.mismatches, m)
	}
}

// Add counts the verdict on one block.
func (t *Tally) Add(at Place, v *Verdict) {
	t.lanes += uint64(v.Lanes)
	t.wrong.add(at, v.Wrong, v.wrong)
	t.uncustomary.add(at, v.Uncustomary, v.uncustomary)
	if v.accuracy != nil && (t.accuracy == nil || v.accuracy.ULP > t.accuracy.ULP) {
		t.accuracy = v.accuracy
	}
}

// Fault fails the case for something other than a wrong lane.
func (t *Tally) Fault(at Place, what string) {
	if t.fault == "" {
		t.fault, t.faultAt = what, at
	}
}

// Note records something that does not bear on the verdict.
func (t *Tally) Note(note string) {
	if !slices.Contains(t.notes, note) {
		t.notes = append(t.notes, note)
	}
}

// Hopeless reports whether most of very many lanes were wrong, so that
// trying more would tell nothing new.
func (t *Tally) Hopeless() bool { return t.wrong.count >= 1<<15 && t.wrong.count > t.lanes/2 }

// Trouble returns where the case first did what decides its status, if it did not pass.
func (t *Tally) Trouble() (Place, bool) {
	if t.fault != "" {
		return t.faultAt, true
	}
	if worst := t.worst(); worst.count > 0 {
		return Place{worst.mismatches[0].Part, worst.mismatches[0].Block}, true
	}
	return Place{}, false
}

func (t *Tally) worst() *total {
	if t.wrong.count > 0 {
		return &t.wrong
	}
	return &t.uncustomary
}

// Status returns the verdict so far.
func (t *Tally) Status() results.Status {
	switch {
	case t.fault != "" || t.wrong.count > 0 || t.lanes == 0:
		return results.Fail
	case t.uncustomary.count > 0:
		return results.Warn
	}
	return results.Pass
}

// Outcome returns the result of the case.
func (t *Tally) Outcome(name string, c *check.Check) results.Outcome {
	o := results.Outcome{Name: name, Status: t.Status(), Lanes: t.lanes, Message: t.fault, Accuracy: t.accuracy, Notes: t.notes}
	if t.lanes == 0 {
		o.Message = cmp.Or(o.Message, "the case compared no lane")
	}
	if o.Status != results.Pass {
		o.Expression = c.Expression
	}
	if worst := t.worst(); worst.count > 0 {
		o.Wrong, o.Mismatches, o.Traits = worst.count, worst.mismatches, worst.traits.list()
		for i := range o.Mismatches {
			o.Mismatches[i].Lane = o.Mismatches[i].Index % max(1, cmp.Or(c.Width, c.Stride))
		}
	}
	return o
}
