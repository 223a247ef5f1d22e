// Package textfile reads text files line by line, however an editor saved them.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Line is one line that is not blank.
type Line struct {
	Number int
	// Text has no space at either end, and is valid only during the callback.
	Text []byte
	// Ended is false for a last line that lacks its line break.
	Ended bool
}

// Each calls visit for each line of a file, and puts the file and line in
// front of the error that it returns. A line over limit bytes is an error.
func Each(path string, limit int, visit func(Line) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()

	var line Line
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 0, min(limit, 1<<16)), limit)
	searched := 0 // spares a long line from being searched again after each read
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		line.Ended = bytes.IndexByte(data[searched:], '\n') >= 0
		if !line.Ended && !atEOF {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	})
	for lines.Scan() {
		// A carriage return on its own ends a line too.
		for text := range bytes.SplitSeq(lines.Bytes(), []byte("\r")) {
			line.Number++
			if line.Text = bytes.TrimSpace(text); len(line.Text) == 0 {
				continue
			}
			if err := visit(line); err != nil {
				return fmt.Errorf("%s:%d: %w", path, line.Number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is longer than the limit of %d KiB", path, line.Number+1, limit>>10)
	}
	return lines.Err()
}
