package base

import (
	"context"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/dsh/internal/wire"
)

// Archive implements dsh.Host. Before 0.1.7 DSH would archive a session with a
// background job, whose end then starts a turn that nobody sees.
func (h *Host) Archive(ctx context.Context, sessionID string) error {
	if _, busy := h.withJobs.Load(sessionID); busy {
		return fmt.Errorf("%w: it has a background job", dsh.ErrSessionActive)
	}
	_, err := h.dialect.Call(ctx, "workspace.archiveSession", wire.Object{"sessionId": sessionID})
	return err
}

// NoteJobs is for Watch to pass on a session's list of background jobs.
func (h *Host) NoteJobs(sessionID string, jobs gjson.Result) {
	if jobs.Get(`#(status=="running")`).Exists() || jobs.Get(`#(status=="stopping")`).Exists() {
		h.withJobs.Store(strings.Clone(sessionID), struct{}{})
	} else {
		h.withJobs.Delete(sessionID)
	}
}

// ForgetJobs is for Watch to call on connecting, when DSH lists the jobs afresh.
func (h *Host) ForgetJobs() { h.withJobs.Clear() }
