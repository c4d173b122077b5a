package rewind

import (
	"context"
	"slices"
	"strings"

	"dsh-rollback/proxy/timeline"
)

// aimAtTurn aims at the conversation as it was before one of its turns.
func (m *move) aimAtTurn() error {
	first, err := m.firstDropped()
	if err != nil {
		return err
	}
	if m.target = withoutFalseStarts(m.current.Prefix(first)); m.target.Last().Unclosed() {
		return Refuse(TurnNotCompleted, "DSH never closed turn %d, so it can only go back to before that turn", m.target.Last().Number)
	}
	if m.Kind != Rollback {
		m.prompt = m.current.Turns[first].Opening()
	}
	switch {
	case m.Kind != Edit:
	case m.prompt.Files > 0:
		return Refuse(InvalidArgs, "DSH cannot send this prompt's attached files again; withdraw it and attach them anew")
	case strings.TrimSpace(m.Text) == "" && len(m.prompt.Images) == 0:
		return Refuse(InvalidArgs, "text is empty")
	}
	return nil
}

// firstDropped returns the position of the first turn that the request drops.
func (m *move) firstDropped() (int, error) {
	if m.Kind != Rollback {
		return endedTurn(m.current, m.Turn)
	}
	switch kept := m.current.IndexOfSeq(m.AtSeq) + 1; kept {
	case 0:
		return 0, Refuse(TurnUnavailable, "event %d is in no completed turn", m.AtSeq)
	case len(m.current.Turns):
		return 0, Refuse(NothingToRemove, "no turn follows turn %d", m.current.Last().Number)
	default:
		return kept, nil
	}
}

// endedTurn returns the position of the turn with a number, which must be over.
func endedTurn(t timeline.Timeline, number int) (int, error) {
	i := t.Index(number)
	switch {
	case i < 0:
		return 0, Refuse(TurnNotFound, "the session has no turn %d", number)
	case !t.Turns[i].Ended():
		return 0, Refuse(TurnNotCompleted, "turn %d has not ended", number)
	}
	return i, nil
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
