package finding

import (
	"cmp"
	"fmt"
	"strings"

	"conform/results"
)

// Title says which operations go wrong, and how.
func (f *Finding) Title() string {
	operations := distinct(f.Cases, func(n results.Name) string { return n.Operation })
	title := fmt.Sprintf("%s/%s: %s", results.ParseName(f.Example.Name).Suite, list(operations, 3), symptom(f.Example))
	if len(f.Traits) > 0 {
		title += " where " + strings.Join(f.Traits, ", ")
	}
	return title
}

// Scope says which types, widths and forms go wrong.
func (f *Finding) Scope() string {
	scope := list(distinct(f.Cases, results.Name.Element), 11)
	if results.ParseName(f.Example.Name).Typed() {
		scope = fmt.Sprintf("type %s; width %s", scope, list(distinct(f.Cases, results.Name.Width), 6))
	}
	return scope + "; form " + list(distinct(f.Cases, func(n results.Name) string { return results.Clip(n.Form, 40) }), 4)
}

func list(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit-1], ", "), len(items)-limit+1)
}

// symptom says how a case goes wrong, in words that its like share.
func symptom(o *results.Outcome) string {
	var text string
	switch {
	case o.Status == results.Crash:
		text = "crash"
	case o.Status == results.Timeout:
		text = "hang"
	case o.Status == results.Flake:
		text = "intermittent fault"
	case o.Status == results.Warn:
		text = "value that the specification allows but the CTS rejects"
	case len(o.Mismatches) > 0:
		text = "wrong value"
	default:
		text = "error"
	}
	if len(o.Batch) > 0 {
		text += " only in a larger program"
	}
	return text
}

// Gist picks the most telling line of a message, which may be a build log.
func Gist(message string) string {
	var first string
	for line := range strings.Lines(message) {
		line = results.Clip(strings.TrimSpace(line), 200)
		if strings.Contains(line, "error:") {
			return line
		}
		first = cmp.Or(first, line)
	}
	return first
}
