package rewind

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/google/uuid"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/dsh"
)

// perform takes a move as far as its commit, or takes back what it had done.
func (s *Service) perform(ctx context.Context, m *move, plan *Plan) (Result, Operation, error) {
	prompt, err := s.fetchPrompt(ctx, m)
	if err != nil {
		return Result{}, Operation{}, err
	}
	paths := m.selection(plan)
	op := m.operation(len(paths) > 0)
	if op.Child != nil && op.Child.Of != "" {
		if op.Child.Siblings, err = s.Reader.PossibleForks(ctx, op.Child.Of, m.workspace().SessionIDs); err != nil {
			return Result{}, op, err
		}
	}
	if err := s.Journal.write(op); err != nil {
		return Result{}, op, err
	}

	if op.Files {
		span := checkpoint.Span{Key: op.ID, Session: op.From, Turn: m.Turn, Label: string(op.Kind)}
		_, err = plan.Workspace.Restore(ctx, plan.Files, paths, span)
	}
	if err == nil && m.Scope.Conversation {
		err = s.moveConversation(ctx, m, &op, prompt)
	}
	if err == nil {
		if op.State = committed; !op.replacesSource() {
			op.State = finished
		}
		if err = s.Journal.write(op); err != nil && m.Kind == Edit {
			// The agent has the prompt, so recovery completes the edit.
			return Result{}, op, fmt.Errorf("%w: %w", ErrUnfinished, err)
		}
	}
	if err != nil {
		return Result{}, op, errors.Join(err, s.abandon(ctx, op))
	}

	kept := m.current.Prefix(m.current.Shared(m.target)).LastSeq + 1
	result := Result{SessionID: op.To, UndoID: op.ID, Kept: kept, Removed: m.current.LastSeq + 1 - kept, Restored: len(paths)}
	if m.Kind != Edit {
		result.Draft = prompt
	}
	return result, op, nil
}

// moveConversation readies the session where the conversation continues.
func (s *Service) moveConversation(ctx context.Context, m *move, op *Operation, prompt dsh.Prompt) error {
	if m.revisit {
		m.setup.Title = "" // the user may tell the two apart by it
		return s.Host.Apply(ctx, m.origin, m.setup)
	}
	if err := s.succeed(ctx, m, op); err != nil || m.Kind != Edit {
		return err
	}
	prompt.Text = m.Text
	return s.send(ctx, *op, prompt)
}

// selection returns the paths to restore.
func (m *move) selection(plan *Plan) []string {
	if !m.Scope.Files {
		return nil
	}
	if m.Paths != nil {
		return m.Paths
	}
	var paths []string
	for _, file := range plan.Files.Files {
		if Selected(file) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (m *move) operation(files bool) Operation {
	op := Operation{
		ID: uuid.NewString(), State: begun, Kind: m.Kind, Time: time.Now(), Dir: m.source.Dir,
		Files: files, Undoes: m.UndoID, From: m.source.ID, To: m.source.ID,
	}
	if !m.Scope.Conversation {
		return op
	}
	op.KeepSource = m.KeepSource || m.sourceNeeded
	op.Parent = m.current.Prefix(m.current.Shared(m.target)).Last().Key
	for i, turn := range m.dropped() {
		if i == 0 {
			op.DroppedAt = turn.Start
		}
		op.Dropped = append(op.Dropped, turn.Key)
	}
	switch {
	case m.revisit:
		op.To = m.origin
	case len(m.target.Turns) == 0:
		// DSH cannot fork before the first turn, but it lets us name a new session.
		op.To, op.Child = "session-"+uuid.NewString(), &child{}
	default:
		op.To, op.Child = "", &child{Of: m.origin, LastTurn: m.target.Last().Key}
	}
	return op
}

// fetchPrompt returns the move's prompt with the bytes of its images.
func (s *Service) fetchPrompt(ctx context.Context, m *move) (dsh.Prompt, error) {
	prompt := dsh.Prompt{Text: m.prompt.Text, TimeZone: m.prompt.TimeZone}
	for _, attachment := range m.prompt.Images {
		image, err := s.Host.Image(ctx, m.origin, attachment)
		if err != nil {
			return dsh.Prompt{}, fmt.Errorf("read the prompt's image: %w", err)
		}
		prompt.Images = append(prompt.Images, image)
	}
	return prompt, nil
}

// send gives an edit's prompt to the successor.
func (s *Service) send(ctx context.Context, op Operation, prompt dsh.Prompt) error {
	s.Recorder.Hold(ctx, op.To)
	err := s.Host.Prompt(ctx, op.To, prompt)
	if errors.Is(err, dsh.ErrUnreachable) {
		// Perhaps only the reply was lost.
		if used, _ := s.childUsed(ctx, op); used {
			return nil
		}
	}
	return err
}
