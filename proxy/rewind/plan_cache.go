package rewind

import (
	"slices"
	"sync"
)

// keptPlans allows for several tabs with a preview open in each.
const keptPlans = 16

// planCache holds the latest previews.
type planCache struct {
	mu    sync.Mutex
	plans []*Plan
}

func (c *planCache) add(plan *Plan) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.plans) == keptPlans {
		c.plans = slices.Delete(c.plans, 0, 1)
	}
	c.plans = append(c.plans, plan)
}

func (c *planCache) get(id string) *Plan {
	c.mu.Lock()
	defer c.mu.Unlock()
	if i := slices.IndexFunc(c.plans, func(plan *Plan) bool { return plan.ID == id }); i >= 0 {
		return c.plans[i]
	}
	return nil
}

func (c *planCache) remove(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.plans = slices.DeleteFunc(c.plans, func(plan *Plan) bool { return plan.ID == id })
}
