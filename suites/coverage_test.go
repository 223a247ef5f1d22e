package suites_test

import (
	"os"
	"regexp"
	"testing"

	"conform/harness/catalog"
	"conform/harness/check"
	"conform/suites"
)

func TestEachPatternOnTheCoveragePageSelectsSomething(t *testing.T) {
	page, err := os.ReadFile("../docs/coverage.md")
	if err != nil {
		t.Fatal(err)
	}
	var patterns []string
	for _, match := range regexp.MustCompile("`([^` ]+/[^` ]+)`").FindAllStringSubmatch(string(page), -1) {
		patterns = append(patterns, match[1])
	}
	if len(patterns) < 100 {
		t.Fatalf("found only %d patterns", len(patterns))
	}
	// Select refuses any pattern that matches nothing in the tier.
	if _, err := catalog.New(suites.All()).Select(patterns, check.Quick); err != nil {
		t.Error(err)
	}
}
