package record

import (
	"math"

	"conform/results"
)

// Limits on the detail kept, which bound a record in which every case fails.
const (
	detailBudget = 32 << 20 // bytes of detail, after which outcomes are kept brief
	fullMessage  = 8 << 10
	briefMessage = 240
)

// allowance counts the bytes of detail that a run has stored.
type allowance struct{ spent int }

// spend trims an outcome to what the run can still afford.
func (a *allowance) spend(o *results.Outcome) {
	o.Seconds = math.Round(o.Seconds*1e6) / 1e6
	if a.spent < detailBudget {
		o.Message = results.Clip(o.Message, fullMessage)
	} else {
		o.Message = results.Clip(o.Message, briefMessage)
		o.Mismatches = o.Mismatches[:min(len(o.Mismatches), 1)]
		o.Notes = o.Notes[:min(len(o.Notes), 1)]
	}
	a.spent += len(o.Message)
	for _, m := range o.Mismatches {
		const fieldNames = 80
		a.spent += len(m.Operands) + len(m.Want) + len(m.Got) + fieldNames
	}
	for _, note := range o.Notes {
		a.spent += len(note)
	}
}
