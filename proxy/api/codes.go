package api

import (
	"errors"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/checkpoint/pack"
	"dsh-rollback/proxy/dsh"
	"dsh-rollback/proxy/rewind"
	"dsh-rollback/proxy/settings"
)

const (
	badJSON       rewind.Code = "bad-json"
	internal      rewind.Code = "internal"
	restoreFailed rewind.Code = "restore-failed"
)

// errorCodes is in order of precedence: a failed rewind may also report why it could not be taken back.
var errorCodes = []struct {
	err  error
	code rewind.Code
}{
	{checkpoint.ErrMissing, rewind.NoCheckpoint},
	{checkpoint.ErrStale, rewind.PlanStale},
	{checkpoint.ErrBadPath, rewind.InvalidArgs},
	{checkpoint.ErrRestoreFailed, restoreFailed},
	{settings.ErrConflict, "settings-conflict"},
	{settings.ErrUnreadable, "settings-unavailable"},
	{settings.ErrWrite, "settings-failed"},
	{dsh.ErrUnauthorized, "unauthorized"},
	{dsh.ErrUnreachable, "unavailable"},
	{dsh.ErrUnsupported, "unavailable"},
	{dsh.ErrSessionNotFound, "session-not-found"},
}

func codeOf(err error) rewind.Code {
	if refusal, ok := errors.AsType[*rewind.RefusedError](err); ok {
		return refusal.Code
	}
	for _, known := range errorCodes {
		if errors.Is(err, known.err) {
			return known.code
		}
	}
	if pack.IsDiskFull(err) && !errors.Is(err, rewind.ErrUnfinished) {
		return restoreFailed
	}
	return internal
}
