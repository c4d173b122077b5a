package settings

import (
	"bytes"
	"regexp"
	"strconv"
	"strings"
)

// Pieces of YAML's grammar. A match is only a guess: it may lie in a comment or a string.
const (
	afterKey   = `["']?[ \t]*:`
	comment    = `#[^\r\n]*`
	lineEnd    = `[ \t]*(?:` + comment + `)?`
	properties = `(?:[ \t]+[&!]\S*)*`
	// gap is whatever may stand between a key and its value.
	gap        = `(?:\s|` + comment + `\r?\n|[&!]\S*\s)*`
	null       = `(?:~|null|Null|NULL)`
	blankLines = `(?:` + lineEnd + `\r?\n)*`
	// preamble is whatever may stand before a document's first value.
	preamble = `^` + byteOrder + `?(?:(?:%[^\r\n]*|---)?` + lineEnd + `\r?\n)*`
)

// In each pattern, the one group is the text to replace.
var (
	outlineValue = regexp.MustCompile(outlineKey + afterKey + gap + `((?i:true|false)|` + null + `|\*[^\s,}]+)`)
	outlineEmpty = regexp.MustCompile(outlineKey + afterKey + `()`)

	sectionFlow      = regexp.MustCompile(sectionKey + afterKey + gap + `\{()`)
	sectionFirstLine = regexp.MustCompile(sectionKey + afterKey + properties + lineEnd + `\r?\n` + blankLines + `( +)`)
	sectionNull      = regexp.MustCompile(sectionKey + afterKey + gap + `(` + null + `)`)
	sectionLineEnd   = regexp.MustCompile(`(?:^` + byteOrder + `?|\n)["']?` + sectionKey + afterKey + lineEnd + `()(?:\r?\n|$)`)
	sectionEmpty     = regexp.MustCompile(sectionKey + afterKey + `()`)

	rootFlow      = regexp.MustCompile(preamble + `(?:---)?[ \t]*\{()`)
	rootNull      = regexp.MustCompile(preamble + `[ \t]*(` + null + `)`)
	rootFirstLine = regexp.MustCompile(preamble + `( *)`)
	documentEnd   = regexp.MustCompile(`(?m)^\.\.\.(?:\s|$)`)
)

// splices lists the ways in which the setting might be written into this document, best first.
func (d *document) splices(outline bool) []splice {
	value := strconv.FormatBool(outline)
	pair := outlineKey + ": " + value
	newline := newlineOf(d.content)
	_, hasSection := d.root[sectionKey]
	_, hasOutline := d.section[outlineKey]

	var list []splice
	// add takes "\t" in text for the text that it replaces, which is an indent.
	add := func(pattern *regexp.Regexp, text string) {
		for _, match := range pattern.FindAllSubmatchIndex(d.content, -1) {
			start, end := match[2], match[3]
			list = append(list, splice{start, end, strings.NewReplacer("\t", string(d.content[start:end]), "\n", newline).Replace(text)})
		}
	}
	switch {
	case hasOutline:
		add(outlineValue, value)
		add(outlineEmpty, " "+value)
	case d.section != nil:
		add(sectionFlow, flowEntry(outlineKey, value, d.section))
		add(sectionFirstLine, "\t"+pair+"\n\t")
	case hasSection:
		add(sectionNull, "{ "+pair+" }")
		add(sectionLineEnd, "\n  "+pair)
		add(sectionEmpty, " { "+pair+" }")
	case rootFlow.Match(d.content):
		add(rootFlow, flowEntry(sectionKey, "{"+flowEntry(outlineKey, value, nil)+"}", d.root))
	case d.root == nil && rootNull.Match(d.content):
		add(rootNull, sectionKey+": { "+pair+" }")
	default:
		if d.endsInTopLevel() {
			list = append(list, d.appended(sectionKey+":"+newline+"  "+pair+newline))
		}
		add(rootFirstLine, "\t"+sectionKey+":\n\t  "+pair+"\n\t")
	}
	return list
}

// flowEntry is a first entry for a map in braces. The key is quoted, so that JSON stays JSON.
func flowEntry(key, value string, others map[string]any) string {
	entry := `"` + key + `": ` + value
	if len(others) > 0 {
		entry += ", "
	}
	return entry
}

// endsInTopLevel reports whether an unindented key at the end of the file would join the top-level map.
func (d *document) endsInTopLevel() bool {
	indented := d.root != nil && len(rootFirstLine.FindSubmatch(d.content)[1]) > 0
	return !indented && !documentEnd.Match(d.content)
}

func (d *document) appended(lines string) splice {
	if text := bytes.TrimPrefix(d.content, []byte(byteOrder)); len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		lines = newlineOf(d.content) + lines
	}
	return splice{len(d.content), len(d.content), lines}
}

func newlineOf(content []byte) string {
	if bytes.Contains(content, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
