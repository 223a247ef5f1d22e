package harness

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"conform/results"
)

// vitals is what the pool knows of the driver as a whole. Where no case could
// pass, it spares each batch its crash or its timeout, and the search for the guilty.
type vitals struct {
	// worked is set once any job has finished.
	worked atomic.Bool

	mu sync.Mutex
	// broken holds the trouble that a trivial kernel has, by build options; "" stands for all.
	broken map[string]*trouble
}

// hopeless returns the trouble that every kernel is known to have under some build options, or nil.
func (v *vitals) hopeless(options string) *trouble {
	v.mu.Lock()
	defer v.mu.Unlock()
	if t := v.broken[options]; t != nil {
		return t
	}
	return v.broken[""]
}

func (v *vitals) giveUp(options string, t *trouble) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.broken == nil {
		v.broken = map[string]*trouble{}
	}
	v.broken[options] = t
}

// lostError says that a device which has worked no longer runs anything.
type lostError struct{ *trouble }

func (e lostError) Error() string {
	return fmt.Sprintf("the device has stopped working, and may need a reset. Even a trivial kernel now fails: %s", e.message)
}

// isHopeless reports whether even a trivial kernel has trouble under some
// build options. If the device has stopped working, the error is a [lostError].
func (s *slot) isHopeless(ctx context.Context, options string) (bool, error) {
	if s.vitals.hopeless(options) != nil {
		return true, nil
	}
	t, err := s.tryTrivial(ctx, options)
	if t == nil {
		return false, err
	}
	plain := t
	if options != "" {
		if plain, err = s.tryTrivial(ctx, ""); err != nil {
			return false, err
		}
	}
	switch {
	case plain == nil:
		s.vitals.giveUp(options, t)
	case s.vitals.worked.Load():
		return false, lostError{plain}
	default:
		s.vitals.giveUp("", plain)
	}
	return true, nil
}

// tryTrivial returns the trouble that a trivial kernel has every time. A hang is too slow to repeat.
func (s *slot) tryTrivial(ctx context.Context, options string) (t *trouble, err error) {
	const tries = 3
	for range tries {
		if t, err = s.try(ctx, attempt{options: options}, nil); t == nil || t.status == results.Timeout {
			break
		}
	}
	return t, err
}
