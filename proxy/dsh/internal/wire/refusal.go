package wire

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"dsh-rollback/proxy/dsh"
)

// RefusalError is an error that DSH itself returned for a call.
type RefusalError struct {
	Method  string
	Code    string
	Message string
	// SessionID is the session that the error's details name, if any.
	SessionID string
}

// NewRefusal reads DSH's {code, message, details}.
func NewRefusal(method string, failure gjson.Result) error {
	return &RefusalError{
		Method:    method,
		Code:      Text(failure, "code"),
		Message:   Text(failure, "message"),
		SessionID: Text(failure, "details.sessionId"),
	}
}

func (e *RefusalError) Error() string {
	return fmt.Sprintf("%s: %s (%s)", e.Method, e.Message, e.Code)
}

// Is matches the errors of package dsh.
func (e *RefusalError) Is(target error) bool {
	switch e.Code {
	case "session-not-found", "session/not-found":
		return target == dsh.ErrSessionNotFound
	case "workspace/session-active":
		return target == dsh.ErrSessionActive
	case "gateway/definition-unavailable", "gateway/service-unavailable", "gateway/method-unavailable", "gateway/invocation-unavailable":
		return target == dsh.ErrUnsupported
	}
	return false
}

// Refused reports whether err is DSH's refusal with the given code. The Remote
// protocol puts a namespace before the same codes, and that is ignored.
func Refused(err error, code string) bool {
	refusal, ok := errors.AsType[*RefusalError](err)
	return ok && (refusal.Code == code || strings.HasSuffix(refusal.Code, "/"+code))
}

// Created reads the outcome of a fork or create. The session exists even when it could not join its workspace.
func Created(value gjson.Result, err error) (string, error) {
	if refusal, ok := errors.AsType[*RefusalError](err); ok && Refused(err, "workspace-attach-failed") {
		return refusal.SessionID, err
	}
	return Text(value, "sessionId"), err
}
