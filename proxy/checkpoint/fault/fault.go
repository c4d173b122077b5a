// Package fault marks the steps at which tests fail or kill the engine.
package fault

import "sync/atomic"

var hook atomic.Pointer[func(step string) error]

// At is called just before a write. It returns nil unless a test says otherwise.
func At(step string) error {
	if inject := hook.Load(); inject != nil {
		return (*inject)(step)
	}
	return nil
}

// Inject has every step call inject, possibly concurrently, until stop is called.
func Inject(inject func(step string) error) (stop func()) {
	hook.Store(&inject)
	return func() { hook.Store(nil) }
}
