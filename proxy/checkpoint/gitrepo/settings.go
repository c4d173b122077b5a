package gitrepo

import (
	"iter"
	"regexp"
	"strings"
)

// The syntax of git-config(1). Go's libraries stop at much that git accepts, such
// as a name in GBK, and would so miss the user's ignore file further down.
var (
	gapSyntax     = regexp.MustCompile(`^(?:\s|[#;].*)*`)
	sectionSyntax = regexp.MustCompile(`^\[([\w.-]+)(?:\s+"((?:[^"\\\n]|\\.)*)")?\]`)
	nameSyntax    = regexp.MustCompile(`^([A-Za-z][\w-]*)[ \t]*(=?)[ \t]*`)
	escapeSyntax  = regexp.MustCompile(`\\(.)`)
)

// Settings yields the keys and values of a configuration file in order, up to
// the first bad line. Keys are spelled as `git config --list` spells them, and
// a key without a value is true.
func Settings(data []byte) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		text := strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n")
		for section := ""; ; {
			text = text[len(gapSyntax.FindString(text)):]
			if header := sectionSyntax.FindStringSubmatch(text); header != nil {
				text, section = text[len(header[0]):], strings.ToLower(header[1])+"."
				if strings.Contains(header[0], `"`) {
					section += escapeSyntax.ReplaceAllString(header[2], "$1") + "."
				}
				continue
			}
			name := nameSyntax.FindStringSubmatch(text)
			if name == nil {
				return
			}
			var value string
			if value, text = cutValue(text[len(name[0]):]); name[2] == "" {
				value = "true"
			}
			if !yield(section+strings.ToLower(name[1]), value) {
				return
			}
		}
	}
}

// cutValue reads to the end of a line, or to a comment.
func cutValue(text string) (value, rest string) {
	escapes := map[byte]string{'n': "\n", 't': "\t", 'b': "\b", '"': `"`, '\\': `\`} // A line end stands for nothing.
	var read []byte
	length, quoted := 0, false // length leaves out trailing blanks
	for ; text != "" && text[0] != '\n' && (quoted || text[0] != '#' && text[0] != ';'); text = text[1:] {
		switch c := text[0]; {
		case c == '"':
			quoted = !quoted
		case c == '\\' && len(text) > 1:
			text = text[1:]
			read = append(read, escapes[text[0]]...)
		default:
			if read = append(read, c); !quoted && (c == ' ' || c == '\t') {
				continue
			}
		}
		length = len(read)
	}
	return string(read[:length]), text
}
