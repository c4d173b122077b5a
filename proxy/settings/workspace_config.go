package settings

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const gitKey = "gitAutoCommit"

// workspaceConfig is a config.json.
type workspaceConfig struct {
	mark  []byte       // UTF-8's byte order mark, if the file has it
	text  []byte       // as UTF-8
	json  []byte       // text with comments and trailing commas blanked, so offsets agree
	value gjson.Result // of gitKey
}

func parseConfig(content []byte) (*workspaceConfig, error) {
	// Windows PowerShell writes UTF-16.
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, err
	}
	// Spec blanks the rest of the file after an unclosed comment, and would take this sentinel too.
	blanked, closed := bytes.CutSuffix(pretty.Spec(slices.Concat(text, []byte("\n0"))), []byte("\n0"))
	if !closed {
		return nil, errors.New("a /* comment is not closed")
	}
	config := &workspaceConfig{text: text, json: blanked}
	if bytes.HasPrefix(content, []byte(byteOrder)) {
		config.mark = []byte(byteOrder)
	}
	if len(bytes.Trim(config.json, " \t\r\n")) == 0 {
		return config, nil
	}
	var keys map[string]json.RawMessage
	err = json.Unmarshal(config.json, &keys)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("invalid JSON on line %d: %w", 1+bytes.Count(config.json[:syntax.Offset], []byte("\n")), err)
	}
	if err != nil || keys == nil {
		return nil, fmt.Errorf(`it must be an object, such as {"%s": true}`, gitKey)
	}
	config.value = gjson.GetBytes(config.json, gitKey)
	if config.value.Raw != string(keys[gitKey]) {
		return nil, fmt.Errorf("%s is set twice", gitKey)
	}
	if !config.value.IsBool() && config.value.Type != gjson.Null {
		return nil, fmt.Errorf("%s must be true or false", gitKey)
	}
	return config, nil
}

func (c *workspaceConfig) settings() Workspace {
	return Workspace{GitAutoCommit: c.value.Type != gjson.False}
}

func (c *workspaceConfig) withGitAutoCommit(on bool) []byte {
	return slices.Concat(c.mark, c.setting(strconv.FormatBool(on)).apply(c.text))
}

func (c *workspaceConfig) setting(value string) splice {
	if c.value.Exists() {
		return splice{c.value.Index, c.value.Index + len(c.value.Raw), value}
	}
	newline := newlineOf(c.text)
	entry := newline + `  "` + gitKey + `": ` + value
	open := bytes.IndexByte(c.json, '{') + 1
	switch {
	case open == 0:
		return splice{0, 0, "{" + entry + newline + "}" + newline}
	case bytes.TrimSpace(c.json[open:])[0] == '}':
		entry += newline
	default:
		entry += ","
	}
	return splice{open, open, entry}
}
