package results

import (
	"strings"
	"unicode"
)

// Clip shortens text to at most limit bytes, and marks the cut with "...".
func Clip(text string, limit int) string {
	const mark = "..."
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(mark)], "") + mark
}

// Printable makes a driver's text safe for a terminal: of the control
// characters it keeps only line feeds and tabs.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}
