package fuzz_test

import (
	"slices"
	"strings"
	"testing"

	"conform/class"
	"conform/harness/check"
	"conform/harness/expr"
	"conform/harness/fuzz"
	"conform/suites/expressions"
)

func programs(env *check.Env, count int) []fuzz.Program {
	g, list := fuzz.NewGenerator(expressions.Catalogue(), env), make([]fuzz.Program, count)
	for i := range list {
		list[i] = g.Stream(i)()
	}
	return list
}

func names(list []fuzz.Program) (names []string) {
	for _, p := range list {
		names = append(names, p.Name())
	}
	return names
}

func TestProgramsDependOnTheSeedAlone(t *testing.T) {
	first := names(programs(newEnv(1), 50))
	if !slices.Equal(first, names(programs(newEnv(1), 50))) {
		t.Error("one seed gave two sequences")
	}
	for _, name := range names(programs(newEnv(2), 50)) {
		if slices.Contains(first, name) {
			t.Errorf("two seeds gave %s", name)
		}
	}
}

func TestANameRebuildsItsProgramWhichSendsOnlyDefinedInputs(t *testing.T) {
	env, skipped := newEnv(3), 0
	kinds, widths := map[expr.Kind]bool{}, map[int]bool{}
	for _, p := range programs(env, 400) {
		for n := range p.Root.All() {
			kinds[n.Kind], widths[p.Width] = true, true
		}
		resolved, err := expressions.Fuzz.Resolve(p.Name())
		if err != nil || strings.ContainsAny(p.Name(), ", *") {
			t.Fatalf("%s: %v", p.Name(), err)
		}
		made := resolved.Make(env)
		if want := p.Case().Make(env).Body; made.Body != want {
			t.Fatalf("%s gives\n%s\nwant\n%s", p.Name(), made.Body, want)
		}
		if made.Skip != "" {
			skipped++
			continue
		}
		var b check.Block
		if made.Data.Parts()[0].Fill(0, &b); len(b.Classes) == 0 || class.Count(b.Classes, class.Defined) != len(b.Classes) {
			t.Errorf("%s has no lanes, or some that are not defined", p.Name())
		}
	}
	if len(kinds) != int(expr.Loop)+1 || len(widths) != 6 || skipped > 8 {
		t.Errorf("the programs have %d kinds of node and %d widths, and %d have no input", len(kinds), len(widths), skipped)
	}
}

func TestProgramsNeedOnlyWhatTheDeviceHas(t *testing.T) {
	env := newEnv(4)
	d := env.Device
	d.Embedded, d.Extensions, d.LanguageFeatures, d.Languages, d.DoubleFP = true, nil, nil, d.Languages[:3], 0
	for _, p := range programs(env, 300) {
		if c := p.Case(); c.Missing(d) != "" {
			t.Errorf("%s: %s", c.Name, c.Missing(d))
		}
	}
}

func TestUndefinedPinnedInputsAreNotSent(t *testing.T) {
	c, err := expressions.Fuzz.Resolve("fuzz/remainder/int/remainder.a-int.b-int@0x1.0x0")
	if err != nil || c.Make(newEnv(0)).Skip == "" {
		t.Errorf("1 %% 0 is not skipped; error: %v", err)
	}
}

func TestBadNamesAreExplained(t *testing.T) {
	for name, want := range map[string]string{
		"fuzz":                                                    "give a whole name",
		"fuzz/clz/uint5/clz.a-uint":                               "is not a type",
		"fuzz/abs/uint/clz.a-uint":                                "is named fuzz/clz/uint/clz.a-uint",
		"fuzz/clz/uint/clz.a-uint@0x1.0x2":                        "1 operands, but 2",
		"fuzz/clz/uchar/clz.a-uchar@0x100":                        "not the bits of a uchar",
		"fuzz/clz/uint/clz":                                       "ends too soon",
		"fuzz/clz/uint/clz.a-uint.b-uint":                         "follows the end",
		"fuzz/clz/uint/clz.v0":                                    "not an operation or an operand",
		"fuzz/min/uint/min.a-uint.b-long":                         "does not take operands",
		"fuzz/add/uint/add.a-uint.a-int":                          "both a uint and a int",
		"fuzz/loop/uint/loop.loop.loop.a-uint":                    "nested more than",
		"fuzz/clz/uint/" + strings.Repeat("clz.", 600) + "a-uint": "more than 512 nodes",
	} {
		if _, err := expressions.Fuzz.Resolve(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", name, err, want)
		}
	}
}

func BenchmarkGenerateAndEvaluate(b *testing.B) {
	env := newEnv(1)
	g := fuzz.NewGenerator(expressions.Catalogue(), env)
	for i := 0; b.Loop(); i++ {
		if made := g.Stream(i)().Case().Make(env); made.Skip == "" {
			made.Data.Parts()[0].Fill(0, &check.Block{})
		}
	}
}
