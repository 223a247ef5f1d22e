package repro

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"conform/results"
	"conform/typeinfo"
)

// quote returns a C string literal.
func quote(text string) string {
	var out strings.Builder
	for i, c := range []byte(text) {
		switch {
		case c == '\n':
			out.WriteString(`\n`)
		case c == '"' || c == '\\' || c == '?' && i > 0 && text[i-1] == '?': // "??" starts a trigraph
			out.Write([]byte{'\\', c})
		case c < ' ' || c > '~':
			fmt.Fprintf(&out, `\%03o`, c)
		default:
			out.WriteByte(c)
		}
	}
	return `"` + out.String() + `"`
}

// quoteLines returns adjacent literals, one for each line.
func quoteLines(text string) string {
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString("\n  " + quote(line))
	}
	return out.String()
}

var commentMarks = strings.NewReplacer("*/", "* /", "/*", "/ *", "??", "? ?")

// comment returns lines for the inside of a block comment.
func comment(text string) string {
	var lines []string
	for line := range strings.Lines(results.Printable(text)) {
		// Replacing one mark can leave another, as in "/*/".
		line = commentMarks.Replace(commentMarks.Replace(line))
		lines = append(lines, strings.TrimRight(" * "+line, " \n"))
	}
	return strings.Join(lines, "\n")
}

// hex returns an initializer with the bits of each lane.
func hex(c typeinfo.Column) string {
	items := make([]string, c.Len())
	for i := range items {
		items[i] = fmt.Sprintf("0x%0*x", 2*c.Type.Size(), c.At(i))
	}
	return braces(items, min(16, 32/c.Type.Size()))
}

// list returns an initializer with numbers in decimal.
func list(numbers []int) string {
	items := make([]string, len(numbers))
	for i, n := range numbers {
		items[i] = strconv.Itoa(n)
	}
	return braces(items, 16)
}

func braces(items []string, perLine int) string {
	if len(items) <= perLine {
		return "{" + strings.Join(items, ", ") + "}"
	}
	var out strings.Builder
	for line := range slices.Chunk(items, perLine) {
		out.WriteString("\n  " + strings.Join(line, ", ") + ",")
	}
	return "{" + out.String() + "\n}"
}
