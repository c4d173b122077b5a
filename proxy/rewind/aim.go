package rewind

import (
	"context"
	"slices"
	"strings"

	"dsh-rollback/proxy/timeline"
)

// aimAtTurn aims at the conversation as it was before one of its turns.
func (m *move) aimAtTurn() error {
	kept := m.current.Index(m.Turn)
	switch {
	case m.Kind == Rollback:
		if kept = m.current.IndexOfSeq(m.AtSeq) + 1; kept == 0 {
			return Refuse(TurnUnavailable, "event %d is in no completed turn", m.AtSeq)
		}
		if kept == len(m.current.Turns) {
			return Refuse(NothingToRemove, "no turn follows turn %d", m.current.Last().Number)
		}
	case kept < 0:
		return Refuse(TurnNotFound, "the session has no turn %d", m.Turn)
	case !m.current.Turns[kept].Ended():
		return Refuse(TurnNotCompleted, "turn %d has not ended", m.Turn)
	}
	if m.Kind != Rollback {
		m.prompt = m.current.Turns[kept].Opening()
	}
	if m.target = withoutFalseStarts(m.current.Prefix(kept)); m.target.Last().Unclosed() {
		return Refuse(TurnNotCompleted, "DSH never closed turn %d, so it can only go back to before that turn", m.target.Last().Number)
	}
	if m.Kind != Edit {
		return nil
	}
	switch {
	case m.prompt.Files > 0:
		return Refuse(InvalidArgs, "DSH cannot send this prompt's attached files again; withdraw it and attach them anew")
	case strings.TrimSpace(m.Text) == "" && len(m.prompt.Images) == 0:
		return Refuse(InvalidArgs, "text is empty")
	}
	return nil
}

// withoutFalseStarts drops the last turns while they were stopped before the
// model said anything, as no fork can end with them.
func withoutFalseStarts(t timeline.Timeline) timeline.Timeline {
	for t.Last().Unclosed() && t.Last().AnswerID == "" {
		t = t.Prefix(len(t.Turns) - 1)
	}
	return t
}

// aimAtEarlierVersion aims at the conversation as it was before an operation.
func (s *Service) aimAtEarlierVersion(ctx context.Context, m *move) error {
	left := m.line.leaving(m.Version)
	if op, found := m.line.find(m.UndoID); found {
		left = history{op}
	}
	if len(left) == 0 {
		return Refuse(VersionNotFound, "this conversation has no such version")
	}
	// A version's files are those it was first left with: a later visit may not have brought them back.
	m.reverses = left[0]
	latest := left[len(left)-1]
	if m.reverses.filesOnly() {
		if m.Scope.Conversation, m.target = false, m.current; !m.Scope.Files {
			return Refuse(NothingToRemove, "that operation changed only files")
		}
		return nil
	}
	if m.Kind == Switch && slices.ContainsFunc(m.current.Turns, func(turn timeline.Turn) bool { return turn.Key == m.Version }) {
		return Refuse(NothingToRemove, "that version is the current one")
	}

	m.origin = latest.From
	target, err := s.Reader.Timeline(ctx, m.origin)
	if err != nil {
		return err
	}
	if m.origin == m.source.ID {
		return Refuse(AlreadyUndone, "the conversation is already back in that session")
	}
	// Undoing a return to a kept session keeps it again.
	m.KeepSource = m.KeepSource || m.Kind == Undo && latest.Child == nil
	m.revisit = latest.KeepSource && !slices.Contains(m.sidebar.Archived, m.origin)
	if m.revisit {
		m.target = target
		return nil
	}
	// What a fork cannot hold goes back to the composer.
	closed := len(target.Turns)
	for closed > 0 && (!target.Turns[closed-1].Ended() || target.Turns[closed-1].Unclosed()) {
		closed--
		m.prompt = target.Turns[closed].Opening()
	}
	m.target = target.Prefix(closed)
	return nil
}
