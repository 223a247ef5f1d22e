package harness

import (
	"context"
	"fmt"
)

// probeOptions makes sure that the driver takes the user's build options. If
// it does not, every case would fail, and none through the driver's fault.
func (p *Pool) probeOptions(ctx context.Context) error {
	if p.config.BuildOptions == "" {
		return nil
	}
	s := p.slots[0]
	s.queue = newQueue(nil, nil)
	t, err := s.try(ctx, attempt{}, nil)
	if t != nil {
		return fmt.Errorf("not even a trivial kernel runs with the options %q: %s", p.config.BuildOptions, t.message)
	}
	return err
}
