// Package diff compares two runs. It looks at outcomes alone, not at baselines.
package diff

import (
	"cmp"
	"slices"

	"conform/results"
	"conform/results/record"
)

// Pair is one case in both runs. Old is nil if only the new run selected it.
type Pair struct{ Old, New *results.Outcome }

// Diff is what changed from one run to another.
type Diff struct {
	Old, New *record.Run
	// Device and Settings list the changed facts.
	Device, Settings []record.Change

	// Regressions fail now, and did not before or failed more mildly.
	Regressions []Pair
	// Skipped ran before and are skipped now.
	Skipped []Pair
	// Unfinished had a result before and have none now.
	Unfinished []Pair
	Fixes      []Pair
	// Changed holds all other changes of status, and failures that have more
	// wrong lanes on the same inputs.
	Changed []Pair
	// LessAccurate are still within their bound, the greatest loss first.
	LessAccurate []Pair

	// Compared counts the cases that have a result in the old run and are
	// selected in the new one.
	Compared, OnlyOld, OnlyNew int
}

// Compare finds what changed.
func Compare(before, after *record.Run) *Diff {
	d := &Diff{
		Old: before, New: after,
		Device:   append(record.DriverChanges(before.Device, after.Device), record.CapacityChanges(before.Device, after.Device)...),
		Settings: record.SettingChanges(before.Header, after.Header),
	}
	rest := before.Outcomes
	for i := range after.Outcomes {
		pair := Pair{New: &after.Outcomes[i]}
		for len(rest) > 0 && rest[0].Name < pair.New.Name {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0].Name == pair.New.Name {
			pair.Old = &rest[0]
		} else {
			d.OnlyNew++
		}
		d.classify(pair)
	}
	d.OnlyOld = len(before.Outcomes) - (len(after.Outcomes) - d.OnlyNew)
	slices.SortStableFunc(d.LessAccurate, func(a, b Pair) int { return cmp.Compare(b.loss(), a.loss()) })
	return d
}

// Regressed reports whether the new run is worse: a case regressed, is newly
// skipped or has no result, or an extension or feature is gone.
func (d *Diff) Regressed() bool {
	return len(d.Regressions)+len(d.Skipped)+len(d.Unfinished) > 0 ||
		slices.ContainsFunc(d.Device, func(c record.Change) bool { return c.Lost })
}

// SameInputs reports whether both runs gave their cases the same inputs.
func (d *Diff) SameInputs() bool {
	return d.Old.Settings.Tier == d.New.Settings.Tier && d.Old.Settings.Seed == d.New.Settings.Seed
}

func (d *Diff) classify(p Pair) {
	now := p.New.Status
	if p.Old == nil || p.Old.Status == results.Missing {
		if now.Faulty() {
			d.Regressions = append(d.Regressions, p)
		}
		return
	}
	d.Compared++
	was := p.Old.Status
	switch {
	case now == results.Missing:
		d.Unfinished = append(d.Unfinished, p)
	case now == results.Skip && was.Ran():
		d.Skipped = append(d.Skipped, p)
	case severity(now) > severity(was):
		d.Regressions = append(d.Regressions, p)
	case was.Faulty() && !now.Faulty():
		d.Fixes = append(d.Fixes, p)
	case now != was, now == results.Fail && d.SameInputs() && p.New.Wrong > p.Old.Wrong:
		d.Changed = append(d.Changed, p)
	}
	if !now.Faulty() && !was.Faulty() && p.loss() >= leastLoss {
		d.LessAccurate = append(d.LessAccurate, p)
	}
}

// leastLoss is the smallest growth of an error worth showing, in ulp.
const leastLoss = 0.01

// loss is how far the worst error grew, in ulp.
func (p Pair) loss() float64 {
	if p.Old.Accuracy == nil || p.New.Accuracy == nil {
		return 0
	}
	return p.New.Accuracy.ULP - p.Old.Accuracy.ULP
}

func severity(s results.Status) int {
	switch s {
	case results.Flake:
		return 1
	case results.Fail:
		return 2
	case results.Crash, results.Timeout:
		return 3
	}
	return 0
}
