package rewind

import "slices"

// history is the journal's operations, oldest first.
type history []Operation

func (h history) find(id string) (Operation, bool) {
	i := slices.IndexFunc(h, func(op Operation) bool { return op.ID == id && op.counts() })
	if i < 0 {
		return Operation{}, false
	}
	return h[i], true
}

// lineOf returns the operations that led to a session, oldest first. made adds
// those that were made along the way but led elsewhere, as their source was kept.
func (h history) lineOf(sessionID string) (line, made history) {
	ancestors := map[string]bool{sessionID: true}
	for _, op := range slices.Backward(h) {
		if op.counts() && (ancestors[op.To] || ancestors[op.From]) {
			made = append(made, op)
			if ancestors[op.To] {
				ancestors[op.From] = true
				line = append(line, op)
			}
		}
	}
	slices.Reverse(line)
	return line, made
}

// successor returns the session that has taken an id's place, or that id. If
// archiving, DSH may not have hidden the old one yet.
func (h history) successor(sessionID string) (successor string, archiving bool) {
	// A session that was unarchived may have been replaced more than once.
	replacements := map[string]int{}
	for i, op := range h {
		if op.counts() && op.replacesSource() {
			replacements[op.From] = i + 1
		}
	}
	for last := 0; replacements[sessionID] > last; {
		last = replacements[sessionID]
		sessionID, archiving = h[last-1].To, archiving || h[last-1].State == committed
	}
	return sessionID, archiving
}

// undone reports whether an undo of the operation stands. Undoing only its
// files leaves the conversation to undo.
func (h history) undone(op Operation) bool {
	for i, undo := range h {
		whole := !undo.filesOnly() || op.filesOnly()
		if undo.Undoes == op.ID && undo.counts() && whole && !h[i+1:].undone(undo) {
			return true
		}
	}
	return false
}

// isRedo reports whether an operation is the undo of an undo that was no redo itself.
func (h history) isRedo(op Operation) bool {
	redo := false
	for _, earlier := range slices.Backward(h) {
		if earlier.ID == op.Undoes && earlier.Kind == Undo {
			op, redo = earlier, !redo
		}
	}
	return redo
}
