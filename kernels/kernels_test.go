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
	for _, e := range kernels.Render(checks, &backend.Facts{}, "").Entries {
		got = append(got, e.Kernel)
	}
	if want := []string{"shared0", "shared1", "shared0", "shared2"}; !slices.Equal(got, want) {
		t.Errorf("got kernels %v, want %v", got, want)
	}
}

func TestKernelsSuitTheDevice(t *testing.T) {
	for _, c := range []struct {
		kind    backend.Kind
		options string
		bulk    bool
		last    string
	}{
		{backend.CPU, "", true, "shared0"},
		{backend.CPU, "-cl-opt-disable", false, "shared0"},
		{backend.GPU, "", false, "shared2"},
		{backend.GPU, "-cl-opt-disable", true, "shared2"},
		{backend.GPU, "-cl-opt-disable", false, "shared99"},
	} {
		checks := slices.Repeat([]*check.Check{{Body: "out[i] = 0;", Stride: 1, Bulk: c.bulk, Data: &check.Data{}}}, 100)
		if got := kernels.Render(checks, &backend.Facts{Kind: c.kind}, c.options).Entries[99].Kernel; got != c.last {
			t.Errorf("%+v: the last check is in %s", c, got)
		}
	}
}
