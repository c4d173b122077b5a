package api

import (
	"context"

	"dsh-rollback/proxy/recorder"
	"dsh-rollback/proxy/rewind"
)

type turnJSON struct {
	Turn       int              `json:"turn"`
	Time       int64            `json:"time"`
	Prompts    []promptJSON     `json:"prompts"`
	EndSeq     int64            `json:"endSeq,omitempty"`
	AnswerID   string           `json:"answerId,omitempty"`
	Checkpoint recorder.Quality `json:"checkpoint"`
	Changed    int              `json:"changed"`
	Versions   *rewind.Versions `json:"versions,omitempty"`
}

type promptJSON struct {
	ID     string `json:"id"`
	Text   string `json:"text"`
	Steer  bool   `json:"steer"`
	Images int    `json:"images"`
}

func (a *API) timeline(ctx context.Context, p params) (fields, error) {
	if err := p.needSession(); err != nil {
		return nil, err
	}
	overview, err := a.Rewind.Overview(ctx, p.SessionID)
	if err != nil {
		return nil, err
	}
	turns := []turnJSON{}
	for _, turn := range overview.Turns {
		if turn.Number >= p.FromTurn {
			turns = append(turns, turnReply(turn))
		}
	}
	reply := fields{"sessionId": overview.SessionID, "turns": turns}
	if overview.Blocked != "" {
		reply["blocked"] = overview.Blocked
	}
	if overview.Fault != nil {
		reply["warning"] = fields{"code": "checkpoint-failed", "message": overview.Fault.Error()}
	}
	if op := overview.LastOperation; op != nil {
		reply["lastOperation"] = fields{"undoId": op.ID, "kind": op.Kind, "time": op.Time.UnixMilli(), "redo": overview.LastIsRedo}
	}
	if overview.NextVersions != nil {
		reply["nextVersions"] = overview.NextVersions
	}
	return reply, nil
}

func turnReply(turn rewind.TurnOverview) turnJSON {
	reply := turnJSON{
		Turn: turn.Number, Time: turn.Start.UnixMilli(), Prompts: []promptJSON{}, EndSeq: max(turn.EndSeq, 0),
		AnswerID: turn.AnswerID, Checkpoint: turn.Checkpoint, Changed: turn.Changed, Versions: turn.Versions,
	}
	for _, prompt := range turn.Prompts {
		reply.Prompts = append(reply.Prompts, promptJSON{ID: prompt.ID, Text: prompt.Text, Steer: prompt.Steer, Images: len(prompt.Images)})
	}
	return reply
}
