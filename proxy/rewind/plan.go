package rewind

import (
	"context"
	"os"
	"slices"

	"github.com/google/uuid"

	"dsh-rollback/proxy/checkpoint"
	"dsh-rollback/proxy/timeline"
)

// Plan is what a rewind would do.
type Plan struct {
	ID string
	// Dropped is the turns that would go.
	Dropped []timeline.Turn
	// Workspace is nil, and Files empty, if the plan leaves files alone.
	Workspace *checkpoint.Workspace
	Files     *checkpoint.Plan
	Late      bool

	route     route
	laterWork bool // an undo would take back turns that came after its operation
}

// route identifies the conversation that a plan was made for and where it leads.
type route struct {
	from, lastTurn string
	origin, kept   string
	reverses       string
}

func (m *move) route() route {
	return route{from: m.source.ID, lastTurn: m.current.Last().Key, origin: m.origin, kept: m.target.Last().Key, reverses: m.reverses.ID}
}

// Selected reports whether a planned file is restored unless the user says otherwise.
func Selected(file checkpoint.PlannedFile) bool { return file.Origin != checkpoint.OriginOutside }

// Changes returns what the plan would do to each of its files.
func (p *Plan) Changes() []checkpoint.Change {
	changes := make([]checkpoint.Change, len(p.Files.Files))
	for i, file := range p.Files.Files {
		changes[i] = file.Change
	}
	return changes
}

// Doubt says why the plan must be seen before it is carried out. It is empty if it need not be.
func (p *Plan) Doubt() string {
	switch {
	case p.laterWork:
		return "turns that came later would be undone too"
	case p.Late:
		return "a checkpoint was not taken in time, so the files may not come back exactly"
	case slices.ContainsFunc(p.Files.Files, func(file checkpoint.PlannedFile) bool {
		return file.Origin == checkpoint.OriginBoth
	}):
		return "some files were also changed by hand or by another session"
	}
	return ""
}

// Preview plans a rewind and changes nothing. Give the plan's ID to Run to confirm it.
func (s *Service) Preview(ctx context.Context, request Request) (*Plan, error) {
	request.Scope.Conversation = false // neither the session's settings nor the sidebar bear on a plan
	m, err := s.locate(ctx, request)
	if err != nil {
		return nil, err
	}
	plan, err := s.plan(ctx, m)
	if err != nil {
		return nil, err
	}
	s.plans.add(plan)
	return plan, nil
}

// Plan returns a plan that Preview made.
func (s *Service) Plan(id string) (*Plan, error) {
	if plan := s.plans.get(id); plan != nil {
		return plan, nil
	}
	return nil, Refuse(PlanStale, "that plan has been used or has expired; preview again")
}

// confirmedPlan returns the plan that a move names, or makes one that needs no confirming.
func (s *Service) confirmedPlan(ctx context.Context, m *move) (*Plan, error) {
	if m.PlanID == "" {
		plan, err := s.plan(ctx, m)
		if err != nil {
			return nil, err
		}
		if doubt := plan.Doubt(); doubt != "" {
			return nil, Refuse(NeedsConfirmation, "%s; preview it, and send the planId", doubt)
		}
		plan.Files.AtOnce = true
		return plan, nil
	}
	plan, err := s.Plan(m.PlanID)
	if err != nil {
		return nil, err
	}
	if plan.route != m.route() || m.Scope.Files && plan.Workspace == nil {
		return nil, Refuse(PlanStale, "that plan is for another rewind, or the conversation has moved on; preview again")
	}
	if len(m.selection(plan)) == 0 {
		return plan, nil
	}
	return plan, s.checkWorkspaceIdle(ctx, m.source)
}

func (s *Service) plan(ctx context.Context, m *move) (*Plan, error) {
	plan := &Plan{
		ID: uuid.NewString(), Dropped: m.dropped(), Files: &checkpoint.Plan{},
		route: m.route(), laterWork: m.undoesLaterTurns(),
	}
	if !m.Scope.Files {
		return plan, nil
	}
	if _, err := os.Stat(m.source.Dir); err != nil {
		return nil, Refuse(NoCheckpoint, "the session's folder cannot be opened: %v", err)
	}
	if err := s.Recorder.Settle(ctx, m.source.ID); err != nil {
		return nil, err
	}
	workspace, err := s.Store.Workspace(m.source.Dir)
	if err != nil {
		return nil, err
	}
	stored, err := workspace.Spans()
	if err != nil {
		return nil, err
	}
	effects, err := m.effects(stored)
	if err != nil {
		return nil, err
	}
	plan.Workspace, plan.Late = workspace, effects.late()
	if len(effects.spans) == 0 {
		return plan, nil
	}
	if err := s.checkWorkspaceIdle(ctx, m.source); err != nil {
		return nil, err
	}
	neighbours, err := s.neighbourSpans(workspace)
	if err != nil {
		return nil, err
	}
	plan.Files, err = workspace.Plan(ctx, effects.planRequest(stored, neighbours))
	return plan, err
}

// neighbourSpans returns the spans of the workspaces inside or around one.
func (s *Service) neighbourSpans(workspace *checkpoint.Workspace) ([]checkpoint.Span, error) {
	all, err := s.Store.Workspaces()
	if err != nil {
		return nil, err
	}
	var spans []checkpoint.Span
	for _, other := range all {
		if other != workspace && (holds(other.Dir(), workspace.Dir()) || holds(workspace.Dir(), other.Dir())) {
			more, err := other.Spans()
			if err != nil {
				return nil, err
			}
			spans = append(spans, more...)
		}
	}
	return spans, nil
}

// undoesLaterTurns reports whether an undo drops turns that its operation did not start.
func (m *move) undoesLaterTurns() bool {
	if m.Kind != Undo {
		return false
	}
	later := 0
	for _, turn := range m.dropped() {
		if !before(turn.Start, m.reverses.Time) {
			later++
		}
	}
	if m.reverses.Kind == Edit && m.reverses.To == m.source.ID {
		later--
	}
	return later > 0
}
