package gate_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"conform/results"
	"conform/results/gate"
	"conform/results/internal/sample"
	"conform/results/record"
)

const name = "s/op/int/buffer"

func judge(t *testing.T, o results.Outcome, expected record.Expectations) (results.Status, bool) {
	t.Helper()
	run := sample.Run(o)
	run.Expected = expected
	v, err := gate.Judge(run)
	if err != nil {
		t.Fatal(err)
	}
	return v.Statuses[0], v.Failed == 0
}

func TestEveryOutcomeAgainstEveryBaseline(t *testing.T) {
	listed := []results.Status{"", "Pass", "Skip", "Warn", "Fail", "Crash", "Timeout", "Flake", "Missing"}
	// "=" passes as it is, "!" fails as it is, X is ExpectedFail, K is
	// KnownFlake and U is UnexpectedImprovement.
	for got, row := range map[results.Status]string{
		"Pass":    "====UUU=U",
		"Skip":    "====UUU=U",
		"Warn":    "===XUUU=U",
		"Fail":    "!!!!XUU!!",
		"Crash":   "!!!!!X!!!",
		"Timeout": "!!!!!!X!!",
		"Flake":   "!!!!!!!K!",
		"Missing": "!!!!!!!!!",
	} {
		for i, cell := range row {
			want := map[rune]results.Status{'=': got, '!': got, 'X': "ExpectedFail", 'K': "KnownFlake", 'U': "UnexpectedImprovement(" + got + ")"}[cell]
			wantPass := cell != '!' && cell != 'U'
			o := results.Outcome{Name: name, Status: got}
			expected := record.Expectations{Baseline: map[string]results.Status{name: listed[i]}, Flakes: []string{"other"}}
			if status, pass := judge(t, o, expected); status != want || pass != wantPass {
				t.Errorf("%s against %q: %s, passes %t", got, listed[i], status, pass)
			}
			if !wantPass && got != results.Missing {
				want, wantPass = gate.KnownFlake, true
			}
			expected.Flakes = []string{"other", "op/i.t"}
			if status, pass := judge(t, o, expected); status != want || pass != wantPass {
				t.Errorf("flaky %s against %q: %s, passes %t", got, listed[i], status, pass)
			}
		}
	}
}

func TestListedSkipIsNoImprovement(t *testing.T) {
	expected := record.Expectations{Baseline: map[string]results.Status{name: results.Crash}}
	if status, _ := judge(t, gate.Skipped(name, regexp.MustCompile("op")), expected); status != results.Skip {
		t.Errorf("got %s", status)
	}
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestLoad(t *testing.T) {
	dir := t.TempDir()
	first := write(t, dir, "a-fails.txt", "\ufeff# why\r\n\r\n a , fail \r\nb,Crash,0.25\r\n,,\r\n\"c\",\"UnexpectedImprovement(Fail)\"\r\na,Fail\r\ngone,Timeout # slow")
	write(t, dir, "b-fails.txt", "d,KnownFlake\nf/a#b,ExpectedFail,\n")
	write(t, dir, "a-flakes.txt", "# comment\r\r ^x{1,2} \r")
	write(t, dir, "README", "not a baseline")
	model := write(t, t.TempDir(), "failures.csv", "b,Timeout\n")

	got, err := gate.Load([]string{dir, model}, []string{dir}, func(name string) bool { return name != "gone" })
	if err != nil {
		t.Fatal(err)
	}
	want := record.Expectations{
		Baseline: map[string]results.Status{"a": "Fail", "b": "Timeout", "c": "Fail", "d": "Flake", "f/a#b": "ExpectedFail", "gone": "Timeout"},
		Flakes:   []string{"^x{1,2}"},
		Unknown:  []string{first + ":8: gone"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestLoadRefuses(t *testing.T) {
	check := func(err error, want string) {
		t.Helper()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one with %q", err, want)
		}
	}
	dir := t.TempDir()
	for text, want := range map[string]string{
		"a,Fail\nb\n":              "list:2: want name,Status",
		"a;Fail\n":                 "list:1: want name,Status",
		"a,Fail,Crash\n":           "list:1: want name,Status",
		"\na,Failed\n":             `list:2: unknown status "Failed"`,
		"a,Fail\n\na,Crash\n":      "list:3: a is Crash here but Fail on line 1",
		strings.Repeat("a", 1<<17): "list:1: the line is longer",
	} {
		_, err := gate.Load([]string{write(t, dir, "list", text)}, nil, func(string) bool { return true })
		check(err, want)
	}
	for text, want := range map[string]string{"ok\nabs(\n": "list:2: error parsing regexp", "a,Fail\n": "list:1: this is a baseline entry"} {
		_, err := gate.LoadSkips([]string{write(t, dir, "list", text)})
		check(err, want)
	}
	_, err := gate.LoadSkips([]string{dir})
	check(err, "holds no *-skips.txt")
}
