package report

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"conform/results"
	"conform/results/finding"
	"conform/results/record"
)

// Command is the shell command that gives the named cases to a subcommand with
// the device and the settings of a run.
func Command(h *record.Header, subcommand string, names ...string) string {
	var words []string
	for _, variable := range slices.Sorted(maps.Keys(h.Device.Environment)) {
		words = append(words, shellescape.Quote(variable)+"="+shellescape.Quote(h.Device.Environment[variable]))
	}
	args := append([]string{"conform", subcommand}, names...)
	args = append(args, "--tier", h.Settings.Tier, "--seed", strconv.FormatUint(h.Settings.Seed, 10))
	if h.Settings.BuildOptions != "" {
		args = append(args, "--build-options="+h.Settings.BuildOptions)
	}
	if h.Device.Selector != "" {
		args = append(args, "--device", h.Device.Selector)
	}
	return strings.Join(append(words, shellescape.QuoteCommand(args)), " ")
}

// Replay is the shell command that runs a case again as it ran before.
func Replay(h *record.Header, o *results.Outcome) string {
	if len(o.Batch) > 0 {
		return commandFor(h, o, "run", o.Batch)
	}
	return commandFor(h, o, "run", []string{o.Name})
}

// commandFor is [Command] with the timeout, if that decided the outcome.
func commandFor(h *record.Header, o *results.Outcome, subcommand string, names []string) string {
	if o.Status == results.Timeout && h.Settings.Timeout != "" {
		names = append(slices.Clip(names), "--timeout", h.Settings.Timeout)
	}
	return Command(h, subcommand, names...)
}

// Depth says how much of an outcome [Detail] shows.
type Depth struct{ Mismatches, MessageLines int }

// The depths for a terminal and for a file.
var (
	Brief = Depth{Mismatches: 2, MessageLines: 8}
	Full  = Depth{Mismatches: 8, MessageLines: 100}
)

// Detail describes what happened to a case, as lines of plain text.
func Detail(h *record.Header, o *results.Outcome, depth Depth) string {
	var text strings.Builder
	field := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "%-11s %s\n", label, strings.ReplaceAll(value, "\n", "\n            "))
		}
	}
	field("expression", head(o.Expression, depth.MessageLines))
	if o.Wrong > 0 {
		field("wrong", fmt.Sprintf("%s of %s", Number(o.Wrong), Count(o.Lanes, "lane")))
	}
	for _, m := range varied(o.Mismatches, depth.Mismatches) {
		field(fmt.Sprintf("lane %d", m.Lane), strings.TrimSpace(m.Operands+fmt.Sprintf(" (output element %d)", m.Index)))
		field("  expected", m.Want)
		field("  actual", m.Got)
	}
	if a := o.Accuracy; a != nil {
		field("worst error", accuracyText(a))
	}
	message := head(o.Message, depth.MessageLines)
	// A build log may put its error after many lines of chatter.
	if gist := finding.Gist(o.Message); !strings.Contains(message, strings.TrimSuffix(gist, "...")) {
		message += ", with: " + gist
	}
	field("message", message)
	for _, note := range o.Notes {
		field("note", head(note, depth.MessageLines))
	}
	if len(o.Batch) > 0 {
		field("batch", "passes alone; fails in a program of "+Count(len(o.Batch), "case"))
	}
	if o.Status != results.Skip {
		field("replay", Replay(h, o))
	}
	return results.Printable(text.String())
}

// varied returns the first n wrong lanes, without those that only repeat an earlier one in the same lane position.
func varied(all []results.Mismatch, n int) (some []results.Mismatch) {
	for _, m := range all {
		repeats := func(e results.Mismatch) bool {
			return m.Operands != "" && e.Operands == m.Operands && e.Lane == m.Lane && e.Got == m.Got
		}
		if len(some) < n && !slices.ContainsFunc(some, repeats) {
			some = append(some, m)
		}
	}
	return some
}

func accuracyText(a *results.Accuracy) string {
	text := fmt.Sprintf("%.4g ulp (bound %.6g)", a.ULP, a.Bound)
	if a.Bound < 0 {
		text = fmt.Sprintf("%.4g ulp (no bound)", a.ULP)
	}
	if a.Operands != "" {
		text += " at " + a.Operands
	}
	return text
}

// head keeps the first lines of a text.
func head(text string, limit int) string {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	if len(lines) > limit {
		lines = append(lines[:limit], fmt.Sprintf("... and %s", Count(len(lines)-limit, "more line")))
	}
	for i, line := range lines {
		lines[i] = results.Clip(line, 600)
	}
	return strings.Join(lines, "\n")
}

// headline describes what happened to a case in one line.
func headline(o *results.Outcome) string {
	switch {
	case o.Status == results.Missing:
		return "no result"
	case len(o.Mismatches) == 0:
		return results.Printable(finding.Gist(o.Message))
	}
	m := o.Mismatches[0]
	return results.Clip(strings.TrimPrefix(m.Operands+": expected "+m.Want+", got "+m.Got, ": "), 300)
}

// Number writes a count with its thousands separated.
func Number[N int | uint64](n N) string {
	digits := strconv.FormatUint(uint64(n), 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count writes a count with its noun: "1 case", "1,200 cases".
func Count[N int | uint64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}
