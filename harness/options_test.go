package harness_test

import (
	"strings"
	"testing"

	"conform/backend/mock"
	"conform/harness"
	"conform/results"
)

func TestUnusableBuildOptionsGiveNoVerdict(t *testing.T) {
	inject(t, mock.Fault{Kind: mock.RefuseMutely, At: mock.Build, Options: "-unheard-of"})
	for _, option := range []string{"-unheard-of", "-cl-fast-relaxed-math"} {
		got, err := try(t.Context(), t, harness.Config{BuildOptions: option}, tiny(0))
		if err == nil || !strings.Contains(err.Error(), option) || len(got) > 0 {
			t.Errorf("%s: got %v and %v, want an error that names it", option, got, err)
		}
	}
}

func TestAnOlderLanguageSkipsWhatItLacks(t *testing.T) {
	inject(t)
	const newer = "integer_ops/ctz/int/buffer"
	run(t, harness.Config{BuildOptions: "-cl-std=CL1.2"}, newer, "integer_ops/clz/int/buffer").expect(t, statuses{newer: results.Skip})
}
