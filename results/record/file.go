package record

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"conform/results"
	"conform/results/atomicfile"
	"conform/results/internal/textfile"
)

const (
	maxLine      = 64 << 20
	namesPerLine = 1000
)

// headLine is the first line of a record.
type headLine struct {
	Format int `json:"conform_record"`
	Header
	// Cases counts the names written with the header, which shows up a copy
	// that was cut short among them.
	Cases int `json:"cases"`
}

// bodyLine is any later line: an outcome, more selected cases, or the time so
// far.
type bodyLine struct {
	*results.Outcome
	Cases   []string `json:"cases,omitempty"`
	Elapsed float64  `json:"elapsed,omitempty"`
}

func newEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// save replaces the file at path with the whole of a run.
func save(path string, run *Run) error {
	return atomicfile.Write(path, func(w *bufio.Writer) error {
		encoder := newEncoder(w)
		if err := encoder.Encode(headLine{Format, run.Header, len(run.Outcomes)}); err != nil {
			return err
		}
		for names := range slices.Chunk(run.Names(), namesPerLine) {
			if err := encoder.Encode(bodyLine{Cases: names}); err != nil {
				return err
			}
		}
		for i := range run.Outcomes {
			if run.Outcomes[i].Status == results.Missing {
				continue
			}
			if err := encoder.Encode(&run.Outcomes[i]); err != nil {
				return err
			}
		}
		if run.Elapsed == 0 {
			return nil
		}
		return encoder.Encode(bodyLine{Elapsed: run.Elapsed})
	})
}

// Read loads the record of an output folder, or a record named directly.
// Lines torn by a crash are left out, so their cases read as Missing.
func Read(path string) (*Run, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	file := path
	if info.IsDir() {
		file = filepath.Join(path, FileName)
	}
	var r reader
	err = textfile.Each(file, maxLine, r.line)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s holds no %s; give the --output folder of a run", path, FileName)
	case err != nil:
		return nil, err
	case r.table == nil:
		return nil, fmt.Errorf("%s is empty", file)
	case len(r.table.run.Outcomes) < r.cases:
		return nil, fmt.Errorf("%s is cut short: it names %d of its %d cases", file, len(r.table.run.Outcomes), r.cases)
	}
	r.table.run.sort()
	return r.table.run, nil
}

type reader struct {
	table *table
	cases int
}

func (r *reader) line(line textfile.Line) error {
	if r.table == nil {
		return r.head(line.Text)
	}
	var outcome results.Outcome
	body := bodyLine{Outcome: &outcome}
	// This decoder reads a large record in half the time of encoding/json.
	if err := jsonv2.Unmarshal(line.Text, &body); err != nil {
		// A killed process leaves half a line, and a machine reset leaves zeros.
		if !line.Ended || bytes.IndexByte(line.Text, 0) >= 0 {
			return nil
		}
		return fmt.Errorf("damaged line (delete it, and --resume runs its case again): %w", err)
	}
	r.table.run.Elapsed = max(r.table.run.Elapsed, body.Elapsed)
	if outcome.Name != "" {
		return r.table.set(outcome)
	}
	return r.table.add(body.Cases)
}

func (r *reader) head(text []byte) error {
	var head headLine
	err := json.Unmarshal(text, &head)
	switch {
	case head.Format > Format:
		return fmt.Errorf("the record has format %d and this conform reads up to %d; use a newer conform", head.Format, Format)
	case head.Format < 1:
		return errors.New("not a conform record; give the --output folder of a run")
	case err != nil:
		return fmt.Errorf("damaged header: %w", err)
	}
	r.cases = head.Cases
	// The count only sizes the table, so a damaged one must not exhaust memory.
	r.table = newTable(&Run{Header: head.Header}, min(max(head.Cases, 0), 1<<20))
	return nil
}

// table fills in a run, and keeps it to one outcome for each selected case.
type table struct {
	run   *Run
	index map[string]int
}

func newTable(run *Run, room int) *table {
	run.Outcomes = slices.Grow(run.Outcomes, room)
	t := &table{run: run, index: make(map[string]int, len(run.Outcomes)+room)}
	for i := range run.Outcomes {
		t.index[run.Outcomes[i].Name] = i
	}
	return t
}

func (t *table) add(names []string) error {
	for _, name := range names {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r == ',' }) {
			return fmt.Errorf("%q is not a case name", name)
		}
		if _, twice := t.index[name]; twice {
			return fmt.Errorf("%s is selected twice", name)
		}
		t.index[name] = len(t.run.Outcomes)
		t.run.Outcomes = append(t.run.Outcomes, results.Outcome{Name: name, Status: results.Missing})
	}
	return nil
}

func (t *table) set(o results.Outcome) error {
	i, selected := t.index[o.Name]
	switch {
	case !selected:
		return fmt.Errorf("%s has a result but was not selected", o.Name)
	case !o.Status.Ran() && o.Status != results.Skip:
		return fmt.Errorf("%s has the unknown status %q", o.Name, o.Status)
	case t.run.Outcomes[i].Status != results.Missing:
		return fmt.Errorf("%s has two results", o.Name)
	}
	o.Name = t.run.Outcomes[i].Name // shares the bytes with the index
	t.run.Outcomes[i] = o
	return nil
}
