package main

import (
	"fmt"
	"regexp"
	"strings"

	"dsh-rollback/proxy/dsh/dshtest"
)

// directive matches the lines that dshtest's model carries out by itself.
var directive = regexp.MustCompile(`(?m)^(run|subagent|think): `)

// addToDo answers any prompt by changing one file and creating another.
func addToDo(request dshtest.Request) (dshtest.Reply, bool) {
	if directive.MatchString(request.Prompt()) {
		return dshtest.Reply{}, false
	}
	count := len(request.Prompts)
	note := fmt.Sprintf("notes/%d.md", count)
	if request.Step > 0 {
		return dshtest.Reply{Text: fmt.Sprintf("I added that to `TODO.md` and wrote `%s`. This is prompt %d of our conversation.", note, count)}, true
	}
	title, _, _ := strings.Cut(request.Prompt(), "\n")
	command := fmt.Sprintf(`printf '%%s\n' %s >> TODO.md && mkdir -p notes && printf '%%s\n' %s > %s`,
		shellQuote("- [ ] "+title), shellQuote(request.Prompt()), note)
	return dshtest.Bash(command, "Add it to the to-do list"), true
}

func shellQuote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
