package rewind

import (
	"context"
	"sync"

	"dsh-rollback/proxy/dsh"
)

// gate keeps rewinds apart from each other and from prompts. A rewind that
// comes second is refused; a prompt that comes second waits.
type gate struct {
	mu     sync.Mutex
	claims map[*claim]struct{}
}

type claim struct {
	session  dsh.Session
	prompt   bool
	files    bool
	released chan struct{}
}

func (c *claim) excludes(other *claim) bool {
	if c.prompt && other.prompt {
		return false
	}
	return c.session.ID == other.session.ID || (c.files || other.files) && overlap(c.session.Dir, other.session.Dir)
}

// enter admits a claim, or returns the one in its way.
func (g *gate) enter(wanted *claim) (release func(), obstacle *claim) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for held := range g.claims {
		if held.excludes(wanted) {
			return nil, held
		}
	}
	if g.claims == nil {
		g.claims = map[*claim]struct{}{}
	}
	wanted.released = make(chan struct{})
	g.claims[wanted] = struct{}{}
	return sync.OnceFunc(func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		delete(g.claims, wanted)
		close(wanted.released)
	}), nil
}

func (g *gate) enterRewind(session dsh.Session, files bool) (release func(), err error) {
	release, obstacle := g.enter(&claim{session: session, files: files})
	switch {
	case obstacle == nil:
		return release, nil
	case obstacle.session.ID == session.ID:
		return nil, Refuse(AgentBusy, "another rewind or a prompt is under way in this session")
	default:
		return nil, Refuse(WorkspaceBusy, "a rewind or a prompt is under way in another session in this workspace")
	}
}

func (g *gate) enterPrompt(ctx context.Context, session dsh.Session) (release func(), err error) {
	for {
		release, obstacle := g.enter(&claim{session: session, prompt: true})
		if obstacle == nil {
			return release, nil
		}
		select {
		case <-obstacle.released:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
