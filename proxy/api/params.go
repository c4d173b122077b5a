package api

import (
	"dsh-rollback/proxy/rewind"
)

// params is every argument of every call. A pointer tells absent from zero.
type params struct {
	Operation any `json:"operation"` // whatever is not known means a rollback

	SessionID string `json:"sessionId"`
	Turn      *int   `json:"turn"`
	FromTurn  int    `json:"fromTurn"`
	AtSeq     *int64 `json:"atSeq"`
	Version   string `json:"version"`
	UndoID    string `json:"undoId"`

	Text       *string  `json:"text"`
	Files      bool     `json:"files"`
	Scope      string   `json:"scope"`
	KeepSource *bool    `json:"keepSource"`
	PlanID     string   `json:"planId"`
	Path       string   `json:"path"`
	Paths      []string `json:"paths"`

	Patch struct {
		Outline       *bool `json:"outline"`
		GitAutoCommit *bool `json:"gitAutoCommit"`
	} `json:"patch"`
	ExpectedRevision *int64 `json:"expectedRevision"`
}

var (
	both             = rewind.Scope{Conversation: true, Files: true}
	conversationOnly = rewind.Scope{Conversation: true}
	scopes           = map[string]rewind.Scope{"both": both, "conversation": conversationOnly, "files": {Files: true}}
)

func (p params) needSession() error {
	if p.SessionID == "" {
		return invalid("sessionId is missing")
	}
	return nil
}

func (p params) needTurn() error {
	if p.Turn == nil || *p.Turn < 0 {
		return invalid("turn must be a turn's number")
	}
	return p.needSession()
}

// request checks the arguments of a rewind, and fills in that kind's defaults.
func (p params) request(kind rewind.Kind) (rewind.Request, error) {
	request := rewind.Request{Kind: kind, SessionID: p.SessionID, PlanID: p.PlanID, Paths: p.Paths, Scope: both}
	var err error
	switch kind {
	case rewind.Edit, rewind.Withdraw:
		if err = p.needTurn(); err == nil {
			request.Turn = *p.Turn
		}
	case rewind.Rollback:
		if p.AtSeq == nil || *p.AtSeq < 0 {
			return request, invalid("atSeq must be an event's seq")
		}
		request.AtSeq, err = *p.AtSeq, p.needSession()
	case rewind.Switch:
		if p.Version == "" {
			return request, invalid("version is missing")
		}
		request.Version, request.Scope, err = p.Version, conversationOnly, p.needSession()
	case rewind.Undo:
		if p.UndoID == "" {
			return request, invalid("undoId is missing")
		}
		request.UndoID = p.UndoID
	}
	if err != nil {
		return request, err
	}

	if kind == rewind.Edit {
		if p.Text == nil {
			return request, invalid("text is missing")
		}
		request.Text = *p.Text
	}
	if kind == rewind.Edit || kind == rewind.Rollback {
		request.Scope.Files = p.Files
	} else if p.Scope != "" {
		var known bool
		if request.Scope, known = scopes[p.Scope]; !known {
			return request, invalid("scope must be both, conversation or files")
		}
	}
	request.KeepSource = kind == rewind.Withdraw
	if p.KeepSource != nil {
		request.KeepSource = *p.KeepSource
	}
	return request, nil
}
