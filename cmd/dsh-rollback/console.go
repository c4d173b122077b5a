package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"dsh-rollback/proxy/checkpoint"
)

var (
	errNotConfirmed = errors.New("nothing was changed")
	errDamaged      = errors.New("the store is damaged")
)

// exitStatus lets a script tell a refusal and damage from other failures.
func exitStatus(err error) int {
	switch {
	case errors.Is(err, errNotConfirmed):
		return 2
	case errors.Is(err, errDamaged), errors.Is(err, checkpoint.ErrMissing):
		return 3
	}
	return 1
}

// isTerminal is replaced by tests.
var isTerminal = func(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// console is how a checkpoint command talks: results on stdout, all else on stderr.
type console struct {
	cmd  *cobra.Command
	out  *bufio.Writer
	json bool
}

// line prints one line of a result. Whatever is in it stays text.
func (c *console) line(format string, args ...any) {
	fmt.Fprintln(c.out, plain(fmt.Sprintf(format, args...)))
}

// show prints a result as JSON if that was asked for, and otherwise calls asText.
func (c *console) show(result any, asText func()) error {
	if !c.json {
		asText()
		return nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(result); err != nil {
		return err
	}
	// JSON lets some controls through, though only inside strings.
	_, err := fmt.Fprintln(c.out, escape(strings.TrimSuffix(text.String(), "\n"), `\u%04x`))
	return err
}

// confirm asks the user at the terminal. Elsewhere it fails, and names the flag that says yes.
func (c *console) confirm(warning, flag string) error {
	if !isTerminal(c.cmd.InOrStdin()) {
		return fmt.Errorf("%w: %s. To go ahead, add %s", errNotConfirmed, warning, flag)
	}
	fmt.Fprintf(c.cmd.ErrOrStderr(), "Warning: %s.\nGo ahead? [y/N] ", plain(warning))
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(c.cmd.InOrStdin()).ReadString('\n')
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		if answer == "y" || answer == "yes" {
			return nil
		}
	case <-c.cmd.Context().Done():
	}
	return errNotConfirmed
}

func counted(n int, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(n, noun, "")
}

func sized(bytes int64) string { return humanize.IBytes(uint64(bytes)) }
