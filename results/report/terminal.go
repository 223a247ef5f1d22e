package report

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"conform/results"
	"conform/results/finding"
	"conform/results/gate"
)

// Limits that keep the text short when everything fails.
const (
	findingsInFull  = 10
	findingsByTitle = 40
	namesListed     = 10
)

// Text is the findings and the summary, for a terminal or a log. dir is the
// output folder, or "" if there is none.
func (r *Report) Text(dir string) string {
	var text strings.Builder
	r.findingsText(&text, dir)

	var improved, missing, skipped, notes []string
	for i, status := range r.Statuses {
		o := &r.Outcomes[i]
		notes = append(notes, o.Notes...)
		switch {
		case status == results.Skip:
			skipped = append(skipped, o.Message)
		case status == results.Missing:
			missing = append(missing, o.Name)
		case status != o.Status && !gate.Passes(status):
			improved = append(improved, o.Name+","+string(status))
		}
	}
	section(&text, "Better than the baseline, which needs updating", improved, namesListed)
	section(&text, "Without a result", missing, 3)
	section(&text, "Baseline entries that match no case", r.Expected.Unknown, namesListed)
	section(&text, "Skipped", tally(skipped), 5)
	section(&text, "Notes", tally(notes), 5)

	text.WriteString("\n")
	for _, f := range r.facts() {
		fmt.Fprintf(&text, "%-15s %s\n", f.Name, f.Value)
	}
	if r.WorkerTime != "" {
		fmt.Fprintf(&text, "%-15s %s\n", "Worker time", r.WorkerTime)
	}
	var counts []string
	for _, status := range r.statusOrder() {
		counts = append(counts, Number(r.Counts[status])+" "+string(status))
	}
	fmt.Fprintf(&text, "%-15s %s\n", "Results", strings.Join(counts, ", "))
	if dir != "" && !r.Unstored {
		fmt.Fprintf(&text, "%-15s %s\n", "Report", filepath.Join(dir, PageName))
	}
	text.WriteString(r.conclusion() + "\n")
	return results.Printable(text.String())
}

// findingsText shows new findings in full, and those that the baseline or the
// flakes excuse by title alone.
func (r *Report) findingsText(text *strings.Builder, dir string) {
	for i := range r.Findings[:min(len(r.Findings), findingsByTitle)] {
		f := &r.Findings[i]
		full := i < findingsInFull && f.Status != gate.ExpectedFail && f.Status != gate.KnownFlake
		if full || i == 0 {
			text.WriteString("\n")
		}
		fmt.Fprintf(text, "Finding %d, %s in %s: %s\n", i+1, f.Status, Count(len(f.Cases), "case"), f.Title())
		if !full {
			continue
		}
		body := fmt.Sprintf("%-11s %s\n%-11s %s\n", "affects", f.Scope(), "example", f.Example.Name) + Detail(&r.Header, f.Example, Brief)
		reproducer := filepath.Join(dir, f.Reproducer)
		if f.Reproducer == "" {
			reproducer = commandFor(&r.Header, f.Example, "repro", append([]string{f.Example.Name}, f.Example.Batch...)) + " --output repro.c"
		}
		body += fmt.Sprintf("%-11s %s\n", "reproducer", reproducer)
		for line := range strings.Lines(body) {
			text.WriteString("  " + line)
		}
	}
	if more := len(r.Findings) - findingsByTitle; more > 0 {
		fmt.Fprintf(text, "... and %s\n", Count(more, "more finding"))
	}
}

// tally counts the cases that have each message, the most common first.
func tally(messages []string) []string {
	counts := map[string]int{}
	for _, message := range messages {
		counts[message]++
	}
	lines := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	for i, message := range lines {
		lines[i] = Count(counts[message], "case") + ": " + finding.Gist(message)
	}
	return lines
}

// section writes a heading and the first of its lines, if it has any.
func section(text *strings.Builder, heading string, lines []string, limit int) {
	if len(lines) == 0 {
		return
	}
	fmt.Fprintf(text, "\n%s:\n", heading)
	for _, line := range lines[:min(len(lines), limit)] {
		text.WriteString("  " + line + "\n")
	}
	if len(lines) > limit {
		fmt.Fprintf(text, "  ... and %s more\n", Number(len(lines)-limit))
	}
}
