// Package notify lets goroutines wait, with a context, for state behind a mutex to change or for time to pass.
package notify

import (
	"context"
	"sync"
	"time"
)

// Mutex is a mutex whose holders can announce changes. The zero value is ready for use.
type Mutex struct {
	sync.Mutex
	changed chan struct{}
}

// Changed wakes all who wait. The caller holds the lock.
func (m *Mutex) Changed() {
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// Update runs change under the lock and wakes all who wait.
func (m *Mutex) Update(change func()) {
	m.Lock()
	defer m.Unlock()
	change()
	m.Changed()
}

// Until returns once ready, which runs under the lock, is true, or with the cause of ctx's end.
func (m *Mutex) Until(ctx context.Context, ready func() bool) error {
	for {
		m.Lock()
		if ready() {
			m.Unlock()
			return nil
		}
		if m.changed == nil {
			m.changed = make(chan struct{})
		}
		changed := m.changed
		m.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// Read returns what get computes under the lock.
func Read[T any](m *Mutex, get func() T) T {
	m.Lock()
	defer m.Unlock()
	return get()
}

// Sleep returns after d, or with the cause of ctx's end.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
