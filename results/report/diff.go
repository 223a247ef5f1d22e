package report

import (
	"fmt"
	"strings"

	"conform/results"
	"conform/results/diff"
	"conform/results/record"
)

// DiffText describes a diff, with at most limit lines in each section.
func DiffText(d *diff.Diff, limit int) string {
	var text strings.Builder
	for i, run := range []*record.Run{d.Old, d.New} {
		fmt.Fprintf(&text, "%s: %s, %s %s, tier %s, seed %d, %s\n", []string{"Old", "New"}[i],
			run.Device.Name, run.Device.Platform, run.Device.Driver, run.Settings.Tier, run.Settings.Seed, Count(len(run.Outcomes), "case"))
	}
	section(&text, "Device", lines(d.Device, len(d.Device), deviceLine), len(d.Device))
	section(&text, "Settings", lines(d.Settings, limit, record.Change.String), limit)
	for _, part := range []struct {
		heading string
		pairs   []diff.Pair
		line    func(diff.Pair) string
	}{
		{"Regressions", d.Regressions, statusLine},
		{"Newly skipped", d.Skipped, statusLine},
		{"Newly without a result", d.Unfinished, statusLine},
		{"Fixes", d.Fixes, statusLine},
		{"Other changes", d.Changed, statusLine},
		{"Less accurate, within the bound", d.LessAccurate, accuracyLine},
	} {
		section(&text, fmt.Sprintf("%s (%s)", part.heading, Number(len(part.pairs))), lines(part.pairs, limit, part.line), limit)
	}
	fmt.Fprintf(&text, "\nCompared %s", Count(d.Compared, "case"))
	if d.OnlyOld+d.OnlyNew > 0 {
		fmt.Fprintf(&text, " (%s only in the old run, %s only in the new)", Number(d.OnlyOld), Number(d.OnlyNew))
	}
	fmt.Fprintf(&text, ": %s regressed, %s newly skipped, %s without a result, %s fixed, %s less accurate\n",
		Number(len(d.Regressions)), Number(len(d.Skipped)), Number(len(d.Unfinished)), Number(len(d.Fixes)), Number(len(d.LessAccurate)))
	if !d.SameInputs() {
		text.WriteString("The tier or the seed differs, so a change may come from the inputs and not from the driver\n")
	}
	switch {
	case d.Regressed():
		text.WriteString("The new run is worse\n")
	case d.Compared > 0:
		text.WriteString("No regression\n")
	}
	return results.Printable(text.String())
}

// lines has an entry for each item, but spends no time on those past the limit.
func lines[T any](items []T, limit int, line func(T) string) []string {
	out := make([]string, len(items))
	for i, item := range items[:min(len(items), limit)] {
		out[i] = line(item)
	}
	return out
}

func deviceLine(c record.Change) string {
	if c.Lost {
		return c.String() + " (a regression)"
	}
	return c.String()
}

func statusLine(p diff.Pair) string {
	was := results.Status("absent")
	if p.Old != nil {
		was = p.Old.Status
	}
	line := fmt.Sprintf("%s: %s -> %s", p.New.Name, was, p.New.Status)
	if was == p.New.Status {
		return fmt.Sprintf("%s (wrong lanes: %s -> %s)", line, Number(p.Old.Wrong), Number(p.New.Wrong))
	}
	if why := headline(p.New); why != "" {
		line += " (" + why + ")"
	}
	return line
}

func accuracyLine(p diff.Pair) string {
	return fmt.Sprintf("%s: %.4g -> %s", p.New.Name, p.Old.Accuracy.ULP, accuracyText(p.New.Accuracy))
}
