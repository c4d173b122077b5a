package rewind

import (
	"context"

	"dsh-rollback/proxy/checkpoint"
)

// Changes returns what a turn did to its workspace.
func (s *Service) Changes(ctx context.Context, sessionID string, number int) (*checkpoint.Workspace, []checkpoint.Change, error) {
	session, current, err := s.conversation(ctx, sessionID)
	if err != nil {
		return nil, nil, err
	}
	i, err := endedTurn(current, number)
	if err != nil {
		return nil, nil, err
	}
	workspace, spans, err := s.settledSpans(ctx, session, current.Turns[i])
	if err != nil {
		return nil, nil, err
	}
	span := spans[current.Turns[i].Key]
	if span.After == "" {
		return nil, nil, Refuse(NoCheckpoint, "turn %d has no checkpoint", number)
	}
	changes, err := workspace.Changes(ctx, span.Before, span.After)
	return workspace, changes, err
}
