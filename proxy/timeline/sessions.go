package timeline

import (
	"context"
	"slices"

	"dsh-rollback/proxy/dsh"
)

// Sessions returns DSH's session list as of now. DSH reads every session to make it.
func (r *Reader) Sessions(ctx context.Context) ([]dsh.Session, error) {
	sessions, err := r.host.Sessions(ctx)
	r.remember(sessions...)
	return sessions, err
}

// Session returns a session's folder and ancestry. Its other fields may be stale.
func (r *Reader) Session(ctx context.Context, sessionID string) (dsh.Session, error) {
	r.mu.Lock()
	session, known := r.sessions[sessionID]
	r.mu.Unlock()
	if known {
		return session, nil
	}
	session, err := r.host.Session(ctx, sessionID)
	if err == nil {
		r.remember(session)
	}
	return session, err
}

func (r *Reader) remember(sessions ...dsh.Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, session := range sessions {
		r.sessions[session.ID] = session
	}
}

// PossibleForks returns the sessions that may be forks of one, given those that
// the sidebar has beside it. Only with none to go by does it ask DSH.
func (r *Reader) PossibleForks(ctx context.Context, parentID string, beside []string) (forks []string, err error) {
	if len(beside) == 0 {
		_, err = r.Sessions(ctx)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	forks = slices.DeleteFunc(slices.Clone(beside), func(id string) bool { return r.sessions[id].ID != "" })
	for id, session := range r.sessions {
		if session.ParentID == parentID && !session.Subagent {
			forks = append(forks, id)
		}
	}
	return forks, err
}
