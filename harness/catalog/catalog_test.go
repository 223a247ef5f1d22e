package catalog_test

import (
	"errors"
	"strings"
	"testing"

	"conform/harness/catalog"
	"conform/harness/check"
)

func listing(name string, names ...string) check.Suite {
	return check.Suite{Name: name, Cases: func() (cases []check.Case) {
		for _, rest := range names {
			c := check.Case{Name: name + "/" + rest}
			if strings.HasSuffix(rest, "noopt") {
				c.Tier = check.Full
			}
			cases = append(cases, c)
		}
		return cases
	}}
}

var sample = catalog.New([]check.Suite{
	listing("ops", "abs/int/buffer", "abs/int4/buffer", "abs/int/noopt", "abs_diff/uint/buffer"),
	listing("more", "sat/int/buffer"),
	{Name: "made", Resolve: func(name string) (check.Case, error) {
		if name != "made/7" {
			return check.Case{}, errors.New("not a seed")
		}
		return check.Case{Name: name}, nil
	}},
})

func TestSelect(t *testing.T) {
	for _, c := range []struct {
		patterns []string
		tier     check.Tier
		want     string
	}{
		{nil, check.Quick, "ops/abs/int/buffer ops/abs/int4/buffer ops/abs_diff/uint/buffer more/sat/int/buffer"},
		{[]string{"ops/abs"}, check.Quick, "ops/abs/int/buffer ops/abs/int4/buffer"},
		{[]string{" ops/abs/int/\r"}, check.Full, "ops/abs/int/buffer ops/abs/int/noopt"},
		{[]string{"*/*/int"}, check.Quick, "ops/abs/int/buffer more/sat/int/buffer"},
		{[]string{"ops/abs*/*int"}, check.Quick, "ops/abs/int/buffer ops/abs_diff/uint/buffer"},
		{[]string{"o*/a*_*f"}, check.Quick, "ops/abs_diff/uint/buffer"},
		{[]string{"more", "ops/*/int4", "more/sat", "more"}, check.Quick, "ops/abs/int4/buffer more/sat/int/buffer"},
		{[]string{"made/7", "made/7"}, check.Quick, "made/7"},
	} {
		cases, err := sample.Select(c.patterns, c.tier)
		var names []string
		for _, selected := range cases {
			names = append(names, selected.Name)
		}
		if got := strings.Join(names, " "); err != nil || got != c.want {
			t.Errorf("%q: got %q, %v; want %q", c.patterns, got, err, c.want)
		}
	}
}

// A mistyped pattern must not shrink a run without a word, even beside a good one.
func TestPatternThatSelectsNothingIsAnError(t *testing.T) {
	for pattern, advice := range map[string]string{
		"":                     "starts with its suite (ops, more)",
		"abs":                  "starts with its suite",
		"op":                   "starts with its suite",
		"ops/ab":               "conform list ops",
		"ops/*buffer":          "conform list ops",
		"ops/abs*bs":           "conform list ops",
		"ops/a?s":              "conform list ops",
		"ops//int":             "conform list ops",
		"ops/abs/int/buffer/*": "conform list ops",
		"ops/*/*/noopt":        "--tier full",
		"made/x":               "not a seed",
	} {
		if cases, err := sample.Select([]string{"more", pattern}, check.Quick); err == nil || !strings.Contains(err.Error(), advice) {
			t.Errorf("%q: got %d cases and the error %v, want one with %q", pattern, len(cases), err, advice)
		}
	}
}

func TestFindTakesWholeNamesOnly(t *testing.T) {
	for name, exists := range map[string]bool{"ops/abs/int/noopt": true, "made/7": true, "ops/abs": false, "ops/*/int/buffer": false, "made/8": false, "": false} {
		if c, err := sample.Find(name); (err == nil) != exists || exists && c.Name != name {
			t.Errorf("%q: got %q, %v", name, c.Name, err)
		}
	}
}
