package harness_test

import (
	"testing"

	"conform/backend/mock"
	"conform/harness"
	"conform/results"
)

func TestOnlyACaseThatFailsItsScreenStops(t *testing.T) {
	const wrong, sound = "math/fmod/double8/buffer", "math/fmod/double4/buffer"
	mock.Use(t, mock.Script{Faults: []mock.Fault{{Kind: mock.WrongLane, Case: wrong}}})
	got := run(t, harness.Config{}, wrong, sound)
	got.expect(t, statuses{wrong: results.Fail})
	if stopped := got[wrong]; stopped.Lanes*10 > got[sound].Lanes || len(stopped.Notes) != 1 || got[sound].Notes != nil {
		t.Errorf("the failing case gave %+v, and the sound one %+v", stopped, got[sound])
	}
}
