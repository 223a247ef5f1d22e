package diff_test

import (
	"strings"
	"testing"

	"conform/results"
	"conform/results/diff"
	"conform/results/internal/sample"
)

func TestEveryChangeOfStatus(t *testing.T) {
	statuses := []results.Status{"Pass", "Warn", "Skip", "Flake", "Fail", "Crash", "Timeout", "Missing"}
	// Rows are the old status. R is a regression, S newly skipped, U
	// unfinished, F a fix and C another change.
	for was, row := range []string{
		".CSRRRRU",
		"C.SRRRRU",
		"CC.RRRRU",
		"FFS.RRRU",
		"FFSC.RRU",
		"FFSCC.CU",
		"FFSCCC.U",
		"...RRRR.",
	} {
		for now, want := range row {
			d := diff.Compare(sample.Run(results.Outcome{Name: "a", Status: statuses[was]}), sample.Run(results.Outcome{Name: "a", Status: statuses[now]}))
			got := ""
			for letter, pairs := range map[string][]diff.Pair{"R": d.Regressions, "S": d.Skipped, "U": d.Unfinished, "F": d.Fixes, "C": d.Changed} {
				got += strings.Repeat(letter, len(pairs))
			}
			if got != strings.Trim(string(want), ".") || d.Regressed() != strings.ContainsRune("RSU", want) {
				t.Errorf("%s to %s: got %q, regressed %t", statuses[was], statuses[now], got, d.Regressed())
			}
		}
	}
}

func TestDifferentSelections(t *testing.T) {
	pass := func(name string) results.Outcome { return results.Outcome{Name: name, Status: results.Pass} }
	d := diff.Compare(sample.Run(pass("a"), pass("c"), pass("e"), pass("f")), sample.Run(sample.Wrong("b"), pass("c"), pass("d")))
	if d.Compared != 1 || d.OnlyOld != 3 || d.OnlyNew != 2 || len(d.Regressions) != 1 || d.Regressions[0].Old != nil {
		t.Errorf("got %+v", d)
	}
}

func TestOnlyALostExtensionRegressesTheDevice(t *testing.T) {
	lesser, greater := sample.Run(), sample.Run()
	greater.Device.Driver = "2.0"
	greater.Device.Capacity["compute units"] = "4"
	greater.Device.Extensions = append(greater.Device.Extensions, "cl_khr_extended_bit_ops")
	if d := diff.Compare(lesser, greater); d.Regressed() || len(d.Device) != 3 {
		t.Errorf("gain: %v", d.Device)
	}
	if d := diff.Compare(greater, lesser); !d.Regressed() {
		t.Errorf("loss: %v", d.Device)
	}
}

func TestAccuracyLostWithinTheBound(t *testing.T) {
	at := func(name string, ulp float64) results.Outcome {
		return results.Outcome{Name: name, Status: results.Pass, Accuracy: &results.Accuracy{ULP: ulp, Bound: 4}}
	}
	d := diff.Compare(
		sample.Run(at("better", 2), at("same", 1), at("worse", 1), at("worst", 0.5)),
		sample.Run(at("better", 1), at("same", 1), at("worse", 1.5), at("worst", 3.5)))
	if len(d.LessAccurate) != 2 || d.LessAccurate[0].New.Name != "worst" || d.LessAccurate[1].New.Name != "worse" || d.Regressed() {
		t.Errorf("got %+v", d)
	}
}

func TestMoreWrongLanesIsAChange(t *testing.T) {
	worse := sample.Wrong("a")
	worse.Wrong++
	after := sample.Run(worse)
	if d := diff.Compare(sample.Run(sample.Wrong("a")), after); len(d.Changed) != 1 {
		t.Errorf("same seed: %+v", d)
	}
	after.Settings.Seed++
	if d := diff.Compare(sample.Run(sample.Wrong("a")), after); len(d.Changed) != 0 {
		t.Errorf("another seed: %+v", d)
	}
}
