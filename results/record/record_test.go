package record_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"conform/results"
	"conform/results/internal/sample"
	"conform/results/record"
)

var (
	outcomes = []results.Outcome{
		{Name: "s/abs/int/buffer", Status: results.Pass, Lanes: 10, Seconds: 0.5},
		{Name: "s/abs/long/buffer", Status: results.Skip, Message: "needs <int64>\n"},
		sample.Wrong("s/max/int/buffer", "a is negative"),
	}
	names = sample.Run(outcomes...).Names()
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

// finish starts or resumes a run in dir, and adds the outcomes that it lacks.
func finish(dir string, header record.Header, names []string, outcomes []results.Outcome) (*record.Run, error) {
	folder, err := record.Claim(dir, true)
	if err != nil {
		return nil, err
	}
	defer folder.Release()
	log, err := record.Start(folder, header, names)
	if err != nil {
		return nil, err
	}
	for _, o := range outcomes {
		if log.Done(o.Name) {
			continue
		}
		if err := log.Add(o); err != nil {
			return nil, err
		}
	}
	return log.Close()
}

// stored is the text of a finished record.
func stored(t *testing.T) []byte {
	t.Helper()
	dir := t.TempDir()
	_, err := finish(dir, sample.Header(names), names, outcomes)
	must(t, err)
	text, err := os.ReadFile(filepath.Join(dir, record.FileName))
	must(t, err)
	return text
}

func folderWith(t *testing.T, text []byte) string {
	t.Helper()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, record.FileName), text, 0o666))
	return dir
}

func TestResumeAfterACutAnywhere(t *testing.T) {
	text := stored(t)
	for cut := bytes.Index(text, []byte(`{"name":"s/`)); cut <= len(text); cut += 3 {
		// A kill leaves a short file; a reset may leave zeros in place of the rest.
		tail := make([]byte, cut%2*(len(text)-cut))
		dir := folderWith(t, append(text[:cut:cut], tail...))
		_, err := finish(dir, sample.Header(names), names, outcomes)
		must(t, err)
		run, err := record.Read(dir)
		must(t, err)
		if diff := cmp.Diff(outcomes, run.Outcomes); diff != "" {
			t.Fatalf("cut at %d:\n%s", cut, diff)
		}
	}
}

func TestLostLinesReadAsMissing(t *testing.T) {
	text := stored(t)
	at := bytes.Index(text, []byte(`"Pass"`))
	clear(text[at : at+6])
	run, err := record.Read(folderWith(t, text))
	must(t, err)
	if run.Outcomes[0].Status != results.Missing || run.Outcomes[2].Status != results.Fail {
		t.Errorf("got %v", run.Outcomes)
	}
}

func TestReadAfterAnEditor(t *testing.T) {
	text := "\ufeff" + strings.TrimSpace(strings.ReplaceAll(string(stored(t)), "\n", " \r\n\r\n"))
	run, err := record.Read(folderWith(t, []byte(text)))
	must(t, err)
	if diff := cmp.Diff(outcomes, run.Outcomes); diff != "" {
		t.Error(diff)
	}
}

func TestReadRefuses(t *testing.T) {
	text := string(stored(t))
	for want, damaged := range map[string]string{
		"is empty":              "",
		"not a conform record":  "a,Pass,0.1\n",
		"use a newer conform":   strings.Replace(text, `"conform_record":1`, `"conform_record":2`, 1),
		"is cut short":          text[:strings.Index(text, `{"cases":[`)+15],
		":3: damaged line":      strings.Replace(text, `"Pass"`, `Pass`, 1),
		"unknown status":        strings.Replace(text, `"Pass"`, `"Fine"`, 1),
		"has two results":       text + `{"name":"s/max/int/buffer","status":"Pass"}` + "\n",
		"but was not selected":  text + `{"name":"s/min/int/buffer","status":"Pass"}` + "\n",
		`"a,b" is not a case n`: text + `{"cases":["a,b"]}` + "\n",
	} {
		_, err := record.Read(folderWith(t, []byte(damaged)))
		wantError(t, err, want)
	}
	_, err := record.Read(t.TempDir())
	wantError(t, err, "holds no record.jsonl")
}

// mismatches are the changes after which outcomes may not be mixed.
var mismatches = map[string]func(*record.Header){
	"driver: 1.0 -> 1.1":          func(h *record.Header) { h.Device.Driver = "1.1" },
	"device: Sample GPU -> Other": func(h *record.Header) { h.Device.Name = "Other" },
	"OpenCL version: 3.0 -> 1.2":  func(h *record.Header) { h.Device.Facts["OpenCL version"] = "1.2" },
	"extension: lost cl_khr_fp64": func(h *record.Header) { h.Device.Extensions = h.Device.Extensions[:1] },
	"seed: 42 -> 1":               func(h *record.Header) { h.Settings.Seed = 1 },
	"tier: quick -> full":         func(h *record.Header) { h.Settings.Tier = "full" },
	"build options: gained -w":    func(h *record.Header) { h.Settings.BuildOptions = "-w" },
	"skips: gained abs":           func(h *record.Header) { h.Settings.Skips = []string{"abs"} },
	"conform version":             func(h *record.Header) { h.Version = "v2" },
	"selection":                   func(h *record.Header) { h.Selection = record.Select([]string{"a", "b", "c"}) },
	"shard":                       func(h *record.Header) { h.Shard = record.Shard{Index: 2, Count: 9} },
}

func TestResumeRefusesAnotherRun(t *testing.T) {
	text := stored(t)
	dir := folderWith(t, text)
	for want, change := range mismatches {
		header := sample.Header(names)
		change(&header)
		_, err := finish(dir, header, names, nil)
		wantError(t, err, want)
	}
	after, err := os.ReadFile(filepath.Join(dir, record.FileName))
	must(t, err)
	if !bytes.Equal(text, after) {
		t.Error("a refusal changed the record")
	}
	header := sample.Header(names)
	header.Device.Capacity["compute units"] = "4"
	_, err = finish(dir, header, names, nil)
	must(t, err)
}

func TestClaim(t *testing.T) {
	_, err := record.Claim(folderWith(t, stored(t)), false)
	wantError(t, err, "holds an earlier run")

	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o666))
	_, err = record.Claim(dir, true)
	wantError(t, err, `other files, such as "notes.txt"`)
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("a refusal left %v", entries)
	}

	dir = filepath.Join(t.TempDir(), "new", "deeper")
	folder, err := record.Claim(dir, false)
	must(t, err)
	defer folder.Release()
	_, err = record.Claim(dir, true)
	wantError(t, err, "another conform")
}

func TestCasesSelectedOnTheWay(t *testing.T) {
	folder, err := record.Claim(t.TempDir(), false)
	must(t, err)
	defer folder.Release()
	log, err := record.Start(folder, sample.Header(nil), nil)
	must(t, err)
	must(t, log.Select(names[1:]))
	must(t, log.Add(outcomes[2]))
	must(t, log.Select(names))
	want, err := log.Close()
	must(t, err)
	got, err := record.Read(folder.Path)
	must(t, err)
	if diff := cmp.Diff(want, got); diff != "" || got.Find(names[0]).Status != results.Missing {
		t.Errorf("got %v\n%s", got.Outcomes, diff)
	}
}

func TestDetailIsBounded(t *testing.T) {
	failures := make([]results.Outcome, 10000)
	log := strings.Repeat("error: no\n", 10000)
	for i := range failures {
		failures[i] = results.Outcome{Name: fmt.Sprint("s/op/int/", i), Status: results.Fail, Message: log}
	}
	all := sample.Run(failures...).Names()
	run, err := finish(t.TempDir(), sample.Header(all), all, failures)
	must(t, err)
	total := 0
	for _, o := range run.Outcomes {
		total += len(o.Message)
		if !strings.HasPrefix(o.Message, "error: no") {
			t.Fatalf("%s lost its message", o.Name)
		}
	}
	if total > 35<<20 {
		t.Errorf("kept %d bytes", total)
	}
}

// The stored record is never regenerated: it stands for those that users keep.
func TestReadFormat1(t *testing.T) {
	run, err := record.Read("testdata/v1")
	must(t, err)
	var statuses []string
	for _, o := range run.Outcomes {
		statuses = append(statuses, string(o.Status))
	}
	wrong := run.Find("integer_ops/mad_sat/long4/buffer")
	got := fmt.Sprintln(statuses, run.Device.Driver, run.Device.Extensions, run.Settings.Seed, run.Shard, run.Elapsed,
		run.Expected.Baseline, wrong.Wrong, wrong.Mismatches[0].Lane, wrong.Mismatches[0].Want, *run.Outcomes[4].Accuracy)
	const want = "[Pass Skip Missing Fail Pass] 1.0 [cl_khr_fp64] 42 2/7 1.5 map[integer_ops/mad_sat/long4/buffer:Fail] " +
		"4 3 9223372036854775807 {1.25 4 a = 3}\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestMerge(t *testing.T) {
	write := func(index int, held []results.Outcome, finished bool, change func(*record.Header)) string {
		header, dir := sample.Header(names), t.TempDir()
		header.Shard = record.Shard{Index: index, Count: 2}
		if change != nil {
			change(&header)
		}
		selected := sample.Run(held...).Names()
		if !finished {
			held = held[1:]
		}
		_, err := finish(dir, header, selected, held)
		must(t, err)
		return dir
	}
	first, second := write(1, outcomes[2:], true, nil), write(2, outcomes[:2], true, nil)
	run, err := record.Merge([]string{second, first}, nil)
	must(t, err)
	if diff := cmp.Diff(outcomes, run.Outcomes); diff != "" || run.Shard != (record.Shard{}) {
		t.Errorf("shard %v\n%s", run.Shard, diff)
	}

	flaky := write(2, outcomes[:2], true, func(h *record.Header) { h.Expected.Flakes = []string{"max"} })
	bad := map[string][]string{
		"missing: 2/2":                    {first},
		"are both shard 1/2":              {first, second, first},
		"no result for 1 of its 2 cases":  {first, write(2, outcomes[:2], false, nil)},
		"the shards hold 2 cases":         {first, write(2, outcomes[:1], true, nil)},
		"the shards hold 3 cases":         {first, write(2, outcomes[1:], true, nil)},
		"their baselines or flakes diffe": {first, flaky},
	}
	for want, change := range mismatches {
		bad[want] = []string{first, write(2, outcomes[:2], true, change)}
	}
	for want, dirs := range bad {
		_, err := record.Merge(dirs, nil)
		wantError(t, err, want)
	}
	_, err = record.Merge([]string{first, flaky}, func(e *record.Expectations) { e.Flakes = nil })
	must(t, err)
}
