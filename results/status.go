package results

// Missing is the status of a selected case that has no result.
const Missing Status = "Missing"

// Ran reports whether the device was put to the test.
func (s Status) Ran() bool { return s == Pass || s == Warn || s.Faulty() }

// Faulty reports whether the device did something that the specification
// forbids.
func (s Status) Faulty() bool { return s == Fail || s == Crash || s == Timeout || s == Flake }
