package inputs

import (
	"sync"

	"conform/typeinfo"
)

// memoEntries bounds a memo. Entries are a few megabytes at most.
const memoEntries = 48

// memo keeps recently generated inputs, which many operations share.
type memo[V []typeinfo.Column | Pattern] struct {
	mu      sync.Mutex
	entries map[string]V
}

func (m *memo[V]) get(key string, compute func() V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	v, ok := m.entries[key]
	if !ok {
		if m.entries == nil || len(m.entries) == memoEntries {
			m.entries = map[string]V{}
		}
		v = compute()
		m.entries[key] = v
	}
	return v
}
