package dshtest

import (
	"context"
	"strconv"
	"strings"
	"time"
)

// Script decides the model's next step. Returning false leaves it to the directives in the prompt.
type Script func(request Request) (Reply, bool)

// Reply is one message from the model: some text, a tool call, or both.
type Reply struct {
	Text string
	Tool string
	Args map[string]any
	Pace time.Duration // the wait after each word of Text
}

// Bash is a reply that runs a shell command.
func Bash(command, description string) Reply {
	return Reply{Tool: "bash", Args: map[string]any{"command": command, "description": description}}
}

// follow carries out the prompt's directives, from where the last tool call left off.
func (m *Model) follow(ctx context.Context, request Request) Reply {
	skip := request.Step
	var pace time.Duration
	for line := range strings.Lines(request.Prompt()) {
		directive, argument, _ := strings.Cut(strings.TrimSpace(line), ": ")
		switch {
		case directive == "pace":
			pace = milliseconds(argument)
		case skip > 0:
			if directive == "run" || directive == "job" || directive == "subagent" {
				skip--
			}
		case directive == "run":
			return Bash(argument, "Run a command")
		case directive == "job":
			reply := Bash(argument, "Run a job")
			reply.Args["run_in_background"] = true
			return reply
		case directive == "subagent":
			return Reply{Tool: "subagent", Args: map[string]any{
				"prompt": "run: " + argument, "description": "Run a command", "run_in_background": false,
			}}
		case directive == "think":
			await(ctx, time.After(milliseconds(argument)))
		case directive == "hold":
			await(ctx, m.gate(argument).released.Done())
		}
	}
	return Reply{Text: "Done: " + request.Prompt(), Pace: pace}
}

func milliseconds(text string) time.Duration {
	count, _ := strconv.Atoi(text)
	return time.Duration(count) * time.Millisecond
}

func await[T any](ctx context.Context, signal <-chan T) {
	select {
	case <-signal:
	case <-ctx.Done():
	}
}

// gate is what a hold waits for.
type gate struct {
	released context.Context
	release  context.CancelFunc
}

func (m *Model) gate(name string) gate {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, ok := m.gates[name]; !ok {
		released, release := context.WithCancel(context.Background())
		m.gates[name] = gate{released, release}
	}
	return m.gates[name]
}

// Release lets every `hold: name` pass, now and from now on.
func (m *Model) Release(name string) { m.gate(name).release() }
