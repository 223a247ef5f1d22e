package report_test

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"conform/results"
	"conform/results/diff"
	"conform/results/gate"
	"conform/results/internal/sample"
	"conform/results/record"
	"conform/results/report"
)

// markup is text that must stay text in every format.
const markup = `</script><img src=x onerror="document.title='run'">]]>&'$(x)`

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func mixedRun() *record.Run {
	run := sample.Run(
		results.Outcome{Name: "a/abs/int/buffer", Status: results.Pass, Seconds: 0.25, Lanes: 1000},
		results.Outcome{Name: "a/abs/half/buffer", Status: results.Skip, Message: "the device lacks cl_khr_fp16"},
		results.Outcome{Name: "a/fixed/int/buffer", Status: results.Pass},
		sample.Wrong("a/known/int/buffer"),
		sample.Wrong("a/max/int4/buffer", "a is negative"),
		results.Outcome{Name: "b/crash/int/<a&b>", Status: results.Crash, Message: "\x1b[2J\x00" + markup},
		results.Outcome{Name: "b/lost/int/buffer", Status: results.Missing},
		results.Outcome{Name: "b/sin/float/buffer", Status: results.Pass, Accuracy: &results.Accuracy{ULP: 2, Bound: 4, Operands: "a = 3"}},
	)
	run.Device.Name, run.Device.Selector = markup, markup
	run.Settings.Patterns = []string{"a", "b"}
	run.Expected = record.Expectations{
		Baseline: map[string]results.Status{"a/fixed/int/buffer": results.Fail, "a/known/int/buffer": results.Fail},
		Unknown:  []string{"fails.txt:3: a/gone"},
	}
	return run
}

func write(tb testing.TB, run *record.Run) (*report.Report, string) {
	tb.Helper()
	r, err := report.New(run)
	must(tb, err)
	dir := tb.TempDir()
	must(tb, r.WriteFiles(dir))
	return r, dir
}

func read(t *testing.T, dir, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return text
}

func wantAll(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func TestCSV(t *testing.T) {
	_, dir := write(t, mixedRun())
	for name, want := range map[string]string{
		"results.csv": "a/abs/half/buffer,Skip,0\na/abs/int/buffer,Pass,0.25\na/fixed/int/buffer,UnexpectedImprovement(Pass),0\n" +
			"a/known/int/buffer,ExpectedFail,0\na/max/int4/buffer,Fail,0\nb/crash/int/<a&b>,Crash,0\nb/lost/int/buffer,Missing,0\nb/sin/float/buffer,Pass,0\n",
		"failures.csv": "a/fixed/int/buffer,UnexpectedImprovement(Pass)\na/max/int4/buffer,Fail\nb/crash/int/<a&b>,Crash\nb/lost/int/buffer,Missing\n",
	} {
		if diff := cmp.Diff(want, string(read(t, dir, name))); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}

func TestResultsCSVIsABaselineForItsRun(t *testing.T) {
	run := mixedRun()
	_, dir := write(t, run)
	var err error
	run.Expected, err = gate.Load([]string{filepath.Join(dir, "results.csv")}, nil, func(string) bool { return true })
	must(t, err)
	if r, _ := write(t, run); r.Failed != 1 || r.Counts[results.Missing] != 1 {
		t.Errorf("got %v", r.Counts)
	}
}

func TestCTS(t *testing.T) {
	_, dir := write(t, mixedRun())
	var got struct {
		Cmd, Args string
		Results   map[string]string
	}
	must(t, json.Unmarshal(read(t, dir, "cts.json"), &got))
	const want = "{conform a b map[a/abs/half/buffer:skip a/abs/int/buffer:pass a/fixed/int/buffer:pass a/known/int/buffer:fail " +
		"a/max/int4/buffer:fail b/crash/int/<a&b>:fail b/lost/int/buffer:fail b/sin/float/buffer:pass]}"
	if fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

func TestJUnit(t *testing.T) {
	_, dir := write(t, mixedRun())
	var got struct {
		Suites []struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Errors   int `xml:"errors,attr"`
			Skipped  int `xml:"skipped,attr"`
			Cases    []struct {
				Name    string `xml:"name,attr"`
				Failure string `xml:"failure"`
				Error   string `xml:"error"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	must(t, xml.Unmarshal(read(t, dir, "junit.xml"), &got))
	var counts []int
	for _, s := range got.Suites {
		counts = append(counts, len(s.Cases), s.Tests, s.Failures, s.Errors, s.Skipped)
	}
	if !slices.Equal(counts, []int{5, 5, 2, 0, 2, 3, 3, 0, 2, 0}) {
		t.Fatalf("got counts %v", counts)
	}
	wantAll(t, got.Suites[0].Cases[4].Failure, "f(a, b)", "expected  1 (0x01)", "conform run a/max/int4/buffer")
	crash := got.Suites[1].Cases[0]
	wantAll(t, crash.Name+crash.Error, "<a&b>", markup)
}

func TestText(t *testing.T) {
	r, _ := write(t, mixedRun())
	text := r.Text("out")
	wantAll(t, text, "a/max: wrong value where a is negative", "f(a, b)", "lane 1      a = -2 (0xfe), b = 3 (0x03)",
		"expected  1 (0x01)", "actual    0 (0x00)", "conform run a/max/int4/buffer --tier quick --seed 42",
		"a/fixed/int/buffer,UnexpectedImprovement(Pass)", "fails.txt:3: a/gone", "1 case: the device lacks cl_khr_fp16",
		"Lanes compared  9,192", "Gate failed on 4 of 8 cases")
	if strings.ContainsAny(text, "\x1b\x00") {
		t.Error("a driver's control characters reach the terminal")
	}
}

func TestOutputIsBoundedWhenEverythingFails(t *testing.T) {
	const cases = 50000
	r, dir := write(t, sample.Large(cases, 1))
	if lines := strings.Count(r.Text(dir), "\n"); lines > 200 {
		t.Errorf("%d lines of text", lines)
	}
	for name, limit := range map[string]int{report.PageName: 3 << 20, "junit.xml": 250 * cases} {
		if size := len(read(t, dir, name)); size > limit {
			t.Errorf("%s has %d bytes", name, size)
		}
	}
}

func TestReplaySurvivesTheShell(t *testing.T) {
	h := mixedRun().Header
	h.Settings.BuildOptions = "-D X='1 2'"
	h.Device.Environment = map[string]string{"OCL_ICD_VENDORS": "/a b"}
	const name = "fuzz/e/int/(a<<b)|~$c;'"
	script := `conform() { printf '%s\n' "$OCL_ICD_VENDORS" "$@"; }; ` + report.Replay(&h, &results.Outcome{Name: name})
	out, err := exec.Command("sh", "-c", script).Output()
	must(t, err)
	want := []string{"/a b", "run", name, "--tier", "quick", "--seed", "42", "--build-options=-D X='1 2'", "--device", markup, ""}
	if diff := cmp.Diff(want, strings.Split(string(out), "\n")); diff != "" {
		t.Error(diff)
	}
}

func TestDiffText(t *testing.T) {
	before, after := mixedRun(), mixedRun()
	after.Device.Extensions = []string{"cl_khr_fp16"}
	*after.Find("a/abs/int/buffer") = sample.Wrong("a/abs/int/buffer")
	*after.Find("a/fixed/int/buffer") = sample.Wrong("a/fixed/int/buffer")
	after.Find("a/known/int/buffer").Status = results.Pass
	after.Find("b/sin/float/buffer").Accuracy.ULP = 3.5
	wantAll(t, report.DiffText(diff.Compare(before, after), 1),
		"extension: lost cl_khr_fp64 (a regression)", "Regressions (2):\n  a/abs/int/buffer: Pass -> Fail", "and 1 more",
		"a/known/int/buffer: Fail -> Pass", "b/sin/float/buffer: 2 -> 3.5 ulp (bound 4) at a = 3", "The new run is worse")
}

func TestBriefDetailShowsTheErrorOfALongLog(t *testing.T) {
	o := results.Outcome{Name: "a/b", Status: results.Fail, Message: strings.Repeat("remark\n", 20) + "error: no such symbol"}
	if text := report.Detail(&record.Header{}, &o, report.Brief); !strings.Contains(text, "13 more lines, with: error: no such symbol") {
		t.Error(text)
	}
}

func TestDetailShowsLanesThatDiffer(t *testing.T) {
	one, two := results.Mismatch{Operands: "a = 1", Want: "1", Got: "0"}, results.Mismatch{Operands: "a = 2", Want: "2", Got: "0"}
	o := results.Outcome{Name: "a/b/int/buffer", Status: results.Fail, Mismatches: []results.Mismatch{one, one, two}}
	if text := report.Detail(&record.Header{}, &o, report.Brief); strings.Count(text, "a = 1") != 1 || !strings.Contains(text, "a = 2") {
		t.Errorf("got %s", text)
	}
}
