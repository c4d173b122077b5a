package launch

import (
	"bytes"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"
)

// lastLines is how much of DSH's output an error quotes.
const lastLines = 20

var (
	readyLine  = regexp.MustCompile(`dsh web: (https?://[!-~]+)`)
	tokenParam = regexp.MustCompile(`token=[^\s&)]+`)
)

// output reads what DSH prints, line by line, so that no token gets past it in two pieces.
type output struct {
	ready   chan *url.URL
	echo    io.Writer
	partial []byte
	recent  []string
	isReady bool
}

func newOutput(echo io.Writer) *output {
	return &output{ready: make(chan *url.URL, 1), echo: echo}
}

func (o *output) Write(data []byte) (int, error) {
	o.partial = append(o.partial, data...)
	for {
		line, rest, found := bytes.Cut(o.partial, []byte("\n"))
		if !found {
			return len(data), nil
		}
		o.read(string(line))
		o.partial = rest
	}
}

func (o *output) flush() {
	if len(o.partial) > 0 {
		o.read(string(o.partial))
	}
}

func (o *output) read(line string) {
	if match := readyLine.FindStringSubmatch(line); match != nil && !o.isReady {
		if address, err := url.Parse(match[1]); err == nil {
			o.isReady = true
			o.ready <- address
			return
		}
	}
	line = tokenParam.ReplaceAllString(strings.TrimSuffix(line, "\r"), "token=...")
	o.recent = append(o.recent[max(0, len(o.recent)-lastLines+1):], line)
	_, _ = fmt.Fprintln(o.echo, line) // A closed terminal must not stop DSH.
}

// lastWords returns the end of the output, for an error message, unless the user has seen it already.
func (o *output) lastWords() string {
	if o.echo != io.Discard || len(o.recent) == 0 {
		return ""
	}
	return ":\n" + strings.Join(o.recent, "\n")
}
