package kernels_test

import (
	"slices"
	"testing"

	"conform/backend"
	"conform/harness/check"
	"conform/kernels"
)

func TestOnlyChecksThatAreApartGetAKernelToThemselves(t *testing.T) {
	var checks []*check.Check
	for _, apart := range []bool{false, true, false, true} {
		checks = append(checks, &check.Check{Body: "out[i] = 0;", Stride: 1, Apart: apart, Data: &check.Data{}})
	}
	var got []string
	for _, e := range kernels.Render(checks, &backend.Facts{}).Entries {
		got = append(got, e.Kernel)
	}
	if want := []string{"shared0", "shared1", "shared0", "shared2"}; !slices.Equal(got, want) {
		t.Errorf("got kernels %v, want %v", got, want)
	}
}
