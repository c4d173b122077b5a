package settings

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"reflect"
	"strings"
	"testing"
)

// Each file, and the same file once the outline is switched off.
var spliceCases = map[string]struct{ before, after string }{
	"empty":             {"", "conversation-rollback:\n  outline: false\n"},
	"only a BOM":        {"\uFEFF", "\uFEFFconversation-rollback:\n  outline: false\n"},
	"only comments":     {"# 设置\n\n# more", "# 设置\n\n# more\nconversation-rollback:\n  outline: false\n"},
	"other sections":    {"ui:\n    theme:   'dark'  # mine\n\n\n", "ui:\n    theme:   'dark'  # mine\n\n\nconversation-rollback:\n  outline: false\n"},
	"no final newline":  {"a: 1", "a: 1\nconversation-rollback:\n  outline: false\n"},
	"CRLF and BOM":      {"\uFEFFa: 1\r\n", "\uFEFFa: 1\r\nconversation-rollback:\r\n  outline: false\r\n"},
	"GBK comment":       {"# \xc9\xe8\xd6\xc3\na: 1\n", "# \xc9\xe8\xd6\xc3\na: 1\nconversation-rollback:\n  outline: false\n"},
	"tab-only line":     {"a:\r\n\t\r\n  b: 1\r\n", "a:\r\n\t\r\n  b: 1\r\nconversation-rollback:\r\n  outline: false\r\n"},
	"tab, then comment": {"a:\n  b: 1\n\t# c\nd: 2\n", "a:\n  b: 1\n\t# c\nd: 2\nconversation-rollback:\n  outline: false\n"},
	"tags and anchors":  {"a: !!js process.env.X\nb: &n [.nan]\nc: *n\n", "a: !!js process.env.X\nb: &n [.nan]\nc: *n\nconversation-rollback:\n  outline: false\n"},
	"document start":    {"---\n", "---\nconversation-rollback:\n  outline: false\n"},
	"document end":      {"---\na: 1\n...\n", "---\nconversation-rollback:\n  outline: false\na: 1\n...\n"},
	"indented root":     {"# c\n  a: 1\n", "# c\n  conversation-rollback:\n    outline: false\n  a: 1\n"},
	"block scalar last": {"a: |\n  text\n", "a: |\n  text\nconversation-rollback:\n  outline: false\n"},
	"null root":         {"null\n", "conversation-rollback: { outline: false }\n"},
	"empty flow root":   {"{}\n", "{\"conversation-rollback\": {\"outline\": false}}\n"},
	"JSON":              {"{\"a\": 1}", "{\"conversation-rollback\": {\"outline\": false}, \"a\": 1}"},

	"block":            {"conversation-rollback:\r\n  outline:   true # 大纲\r\n", "conversation-rollback:\r\n  outline:   false # 大纲\r\n"},
	"flow":             {"conversation-rollback: { x: 1, outline: True }", "conversation-rollback: { x: 1, outline: false }"},
	"quoted keys":      {`{"conversation-rollback":{'outline': true}}`, `{"conversation-rollback":{'outline': false}}`},
	"value below":      {"conversation-rollback:\n  outline: # why\n    true\n", "conversation-rollback:\n  outline: # why\n    false\n"},
	"value is empty":   {"conversation-rollback:\n  outline:\n", "conversation-rollback:\n  outline: false\n"},
	"value is alias":   {"x: &on true\nconversation-rollback:\n  outline: *on\n", "x: &on true\nconversation-rollback:\n  outline: false\n"},
	"lookalikes first": {"# outline: true\nb:\n  outline: true\nc: 'outline: true'\nconversation-rollback: {outline: true}\n", "# outline: true\nb:\n  outline: true\nc: 'outline: true'\nconversation-rollback: {outline: false}\n"},

	"section with other keys": {"conversation-rollback:\n# c\n    x: 1\nz: 2\n", "conversation-rollback:\n# c\n    outline: false\n    x: 1\nz: 2\n"},
	"flow section":            {"conversation-rollback: {x: 1}\n", "conversation-rollback: {\"outline\": false, x: 1}\n"},
	"empty flow section":      {"conversation-rollback: {}\n", "conversation-rollback: {\"outline\": false}\n"},
	"empty section":           {"conversation-rollback: # c\r\n#  outline: true\r\nz: 2\r\n", "conversation-rollback: # c\r\n  outline: false\r\n#  outline: true\r\nz: 2\r\n"},
	"null section":            {"conversation-rollback: ~\n", "conversation-rollback: { outline: false }\n"},
}

func switchOff(t *testing.T, content string) string {
	t.Helper()
	doc, err := parseDocument([]byte(content))
	if err == nil {
		doc, err = doc.withOutline(false)
	}
	if err != nil {
		t.Fatal(err)
	}
	return string(doc.content)
}

func TestSpliceLeavesEveryOtherByte(t *testing.T) {
	for name, c := range spliceCases {
		t.Run(name, func(t *testing.T) {
			if got := switchOff(t, c.before); got != c.after {
				t.Errorf("got  %q\nwant %q", got, c.after)
			}
		})
	}
}

// DSH does not start with a file that its own parser rejects.
func TestDSHsParserReadsTheSameChange(t *testing.T) {
	const script = `
		const { parse } = require("yaml");
		const files = JSON.parse(require("fs").readFileSync(0, "utf8"));
		console.log(JSON.stringify(files.map((text) => parse(text, { logLevel: "error" }) ?? {})));`
	var files []string
	for _, c := range spliceCases {
		files = append(files, c.before, switchOff(t, c.before))
	}
	input, _ := json.Marshal(files)
	var stderr strings.Builder
	node := exec.CommandContext(t.Context(), "node", "-e", script)
	node.Dir, node.Stdin, node.Stderr = "../../testdata/dsh-host", bytes.NewReader(input), &stderr
	output, err := node.Output()
	if err != nil {
		t.Fatalf("%v (`make deps` installs Node and DSH)\n%s", err, &stderr)
	}
	var parsed []map[string]any
	if err := json.Unmarshal(output, &parsed); err != nil || len(parsed) != len(files) {
		t.Fatalf("%v: %s", err, output)
	}
	for i := 0; i < len(parsed); i += 2 {
		want, got := parsed[i], parsed[i+1]
		section, _ := want[sectionKey].(map[string]any)
		if section == nil {
			section = map[string]any{}
		}
		section[outlineKey], want[sectionKey] = false, section
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%q reads as %v, want %v", files[i+1], got, want)
		}
	}
}

// assertOneSmallChange fails unless after is before with at most a short token replaced.
func assertOneSmallChange(t *testing.T, before, after []byte) {
	t.Helper()
	old, changed := before, after
	for len(old) > 0 && len(changed) > 0 && old[0] == changed[0] {
		old, changed = old[1:], changed[1:]
	}
	for len(old) > 0 && len(changed) > 0 && old[len(old)-1] == changed[len(changed)-1] {
		old, changed = old[:len(old)-1], changed[:len(changed)-1]
	}
	if isAlias := bytes.HasPrefix(old, []byte("*")); len(old) > len("false") && !isAlias {
		t.Fatalf("%q was lost from %q", old, before)
	}
}

func FuzzOutlineSplice(f *testing.F) {
	for _, c := range spliceCases {
		f.Add([]byte(c.before), false)
		f.Add([]byte(c.after), true)
	}
	f.Fuzz(func(t *testing.T, content []byte, outline bool) {
		doc, err := parseDocument(content)
		if err != nil {
			return
		}
		next, err := doc.withOutline(outline)
		if err != nil {
			return
		}
		assertOneSmallChange(t, content, next.content)
		if next.section[outlineKey] != outline {
			t.Fatalf("%q does not hold %v", next.content, outline)
		}
		delete(doc.root, sectionKey)
		delete(next.root, sectionKey)
		if len(doc.root)+len(next.root) > 0 && fingerprint(doc.root) != fingerprint(next.root) {
			t.Fatalf("other sections differ between %q and %q", content, next.content)
		}
	})
}
