package recorder

import (
	"context"
	"time"
)

// progressInterval is also how long a prompt waits before the page says so.
const progressInterval = 300 * time.Millisecond

// Hold returns when a prompt may go on to DSH: its checkpoint is taken, has
// failed, or has had HoldLimit and carries on in the background.
func (r *Recorder) Hold(ctx context.Context, sessionID string) {
	ctx, cancel := context.WithTimeout(ctx, r.HoldLimit)
	defer cancel()
	if r.midTurn(ctx, sessionID) {
		return // the prompt steers, or waits in the queue for a checkpoint of its own
	}

	r.mu.Lock()
	s := r.session(sessionID)
	held := r.shoot(s, time.Now())
	s.held = held
	r.mu.Unlock()

	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	announced := false
	for waiting := true; waiting; {
		select {
		case <-held.done:
			waiting = false
		case <-ctx.Done():
			waiting = false
		case <-ticker.C:
			if camera, err := r.camera(ctx, sessionID); err == nil {
				announced = true
				r.Audience.Capturing(sessionID, int(camera.filesRead.Load()), false)
			}
		}
	}
	if announced {
		r.Audience.Capturing(sessionID, 0, true)
	}
}

func (r *Recorder) midTurn(ctx context.Context, sessionID string) bool {
	r.mu.Lock()
	inTurn := r.session(sessionID).inTurn
	r.mu.Unlock()
	if !inTurn {
		return false
	}
	// The sender may have seen the turn's end before we did.
	current, err := r.Reader.Timeline(ctx, sessionID)
	return err == nil && current.Open()
}
