package suites_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"conform/backend"
	"conform/backend/mock"
	"conform/harness"
	"conform/harness/check"
	"conform/results"
	"conform/suites"
)

func TestMain(m *testing.M) {
	mock.ServeIfAsked(suites.All())
	os.Exit(m.Run())
}

// registered holds the cases of each suite that lists any, at every tier.
var registered = sync.OnceValue(func() map[string][]check.Case {
	bySuite := map[string][]check.Case{}
	for _, s := range suites.All() {
		if s.Cases != nil && len(s.Cases()) > 0 {
			bySuite[s.Name] = s.Cases()
		}
	}
	return bySuite
})

// richDevice has every feature that a case may need.
func richDevice() *backend.Facts {
	device := mock.Device()
	device.Version, device.Languages = 310, []backend.Version{100, 110, 120, 200, 300, 310}
	return &device
}

func TestNames(t *testing.T) {
	wellFormed, names := regexp.MustCompile(`^[\w.+-]+(/[\w.+-]+){3,}$`), map[string]bool{}
	for suite, cases := range registered() {
		for _, c := range cases {
			if !wellFormed.MatchString(c.Name) || !strings.HasPrefix(c.Name, suite+"/") || names[c.Name] {
				t.Errorf("the name %q is malformed, outside its suite, or taken", c.Name)
			}
			names[c.Name] = true
		}
	}
	for name := range names {
		for end := range len(name) {
			if name[end] == '/' && names[name[:end]] {
				t.Errorf("%s cannot be selected without %s", name[:end], name)
			}
		}
	}
}

// Each process of a run lists the cases for itself.
func TestCasesAreTheSameEachTime(t *testing.T) {
	same := func(a, b check.Case) bool { return a.Name == b.Name && a.Tier == b.Tier && a.Group == b.Group }
	for _, s := range suites.All() {
		if s.Cases != nil && !slices.EqualFunc(s.Cases(), registered()[s.Name], same) {
			t.Errorf("%s gave another list", s.Name)
		}
	}
}

// TestSampleThroughWorkers ties the judging of every case to what a run does.
func TestSampleThroughWorkers(t *testing.T) {
	const perSuite = 40
	var sample []check.Case
	for _, cases := range registered() {
		for i := 0; i < len(cases); i += len(cases)/perSuite | 1 {
			sample = append(sample, cases[i])
		}
	}
	for want, faults := range map[results.Status][]mock.Fault{results.Pass: nil, results.Fail: {{Kind: mock.Dropped}}} {
		mock.Use(t, mock.Script{Devices: []backend.Facts{*richDevice()}, Faults: faults})
		pool, err := harness.Start(t.Context(), harness.Config{Jobs: 2})
		if err != nil {
			t.Fatal(err)
		}
		ran := 0
		err = pool.Run(t.Context(), sample, func(o results.Outcome) error {
			if o.Status == want {
				ran++
			} else if o.Status != results.Skip {
				t.Errorf("%s: got %s, want %s: %s", o.Name, o.Status, want, o.Message)
			}
			return nil
		})
		if pool.Close(); err != nil || ran < len(sample)*9/10 {
			t.Errorf("%d of %d cases gave %s; the error is %v", ran, len(sample), want, err)
		}
	}
}
