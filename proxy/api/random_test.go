package api_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// moment is a conversation and the files that go with it.
type moment struct {
	prompts []string
	files   string
}

// chain makes random rewinds that take files along, and remembers the moment that each can return to.
type chain struct {
	*stack
	random  *rand.Rand
	prompts []string

	promptOf   map[string]string // by message id
	beforeTurn map[string]moment // by prompt
	versions   map[string]moment // by the first prompt in which a version differs
	undoIDs    []string
	beforeOp   map[string]moment // by undoId
}

func TestRandomChainsOfRewinds(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			c := &chain{
				stack: newStack(t), random: rand.New(rand.NewPCG(seed, 0)),
				promptOf: map[string]string{}, beforeTurn: map[string]moment{}, versions: map[string]moment{}, beforeOp: map[string]moment{},
			}
			for step := range 30 {
				switch choice := c.random.IntN(10); {
				case choice < 4 || len(c.prompts) == 0:
					c.addTurn(step)
				case choice < 7 || len(c.undoIDs) == 0:
					i := c.random.IntN(len(c.prompts))
					c.rewind("withdraw", c.here(object{"turn": i + 1, "keepSource": step%2 == 0}), c.beforeTurn[c.prompts[i]])
				case choice < 9:
					undoID := c.undoIDs[len(c.undoIDs)-1]
					c.rewind("undo", object{"undoId": undoID}, c.beforeOp[undoID])
				default:
					c.switchVersion()
				}
			}
		})
	}
}

func (c *chain) now() moment { return moment{slices.Clone(c.prompts), c.files()} }

func (c *chain) addTurn(step int) {
	name := string(rune('a' + c.random.IntN(4)))
	prompt := fmt.Sprintf([]string{"run: echo %d > %s", "run: echo %d >> %s", "run: echo %d; rm -f %s"}[c.random.IntN(3)], step, name)
	c.beforeTurn[prompt] = c.now()
	c.turns(prompt)
	c.prompts = append(c.prompts, prompt)
	for _, turn := range c.timeline().Get("turns.#.prompts.0").Array() {
		c.promptOf[turn.Get("id").Str] = turn.Get("text").Str
	}
}

func (c *chain) switchVersion() {
	timeline := c.timeline()
	for _, pager := range append(timeline.Get("turns.#.versions").Array(), timeline.Get("nextVersions")) {
		for i, id := range pager.Get("ids").Array() {
			if int64(i) != pager.Get("current").Int() {
				messageID, _, _ := strings.Cut(id.Str, "@")
				c.rewind("switch", c.here(object{"version": id.Str, "scope": "both"}), c.versions[c.promptOf[messageID]])
				return
			}
		}
	}
}

func (c *chain) rewind(method string, params object, want moment) {
	c.t.Logf("%s %v", method, params)
	before := c.now()
	c.equal("origins other than turn", c.ok(c.rpc("preview", params)).Get(`files.#(origin!="turn")#`), "[]")
	undoID := c.follow(c.rpc(method, c.confirmed(params))).Get("undoId").Str
	c.wantPrompts(want.prompts...)
	c.wantFiles(want.files)
	c.equal("in the sidebar", slices.Contains(c.visible(), c.session), true)

	c.prompts, c.undoIDs, c.beforeOp[undoID] = slices.Clone(want.prompts), append(c.undoIDs, undoID), before
	for i, prompt := range before.prompts {
		if i >= len(c.prompts) || c.prompts[i] != prompt {
			c.versions[prompt] = before
			break
		}
	}
}
