package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/token"
)

// A small file can cost gigabytes through nesting, or through aliases of aliases.
const (
	maxDepth  = 100
	maxValues = 100_000
)

// emptyLine matches the start of a line that holds at most a comment.
var emptyLine = regexp.MustCompile(`(?m)^[ \t]+(?:#|$)`)

// decodeYAML reports only where an error is: the parser's message quotes the file, which can hold secrets.
func decodeYAML(content []byte) (root any, err error) {
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, errors.New("not UTF-8 text, which DSH needs; save it as UTF-8")
	}
	text := withoutEditorHabits(content)
	if nestsTooDeep(text) {
		return nil, fmt.Errorf("nested more than %d levels deep", maxDepth)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err = decoder.Decode(&root); err == nil {
		if err = decoder.Decode(new(any)); err == nil {
			return nil, errors.New("it holds more than one YAML document")
		}
	}
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return nil, fmt.Errorf("invalid YAML on line %d", located.GetToken().Position.Line)
	}
	if !errors.Is(err, io.EOF) {
		return nil, errors.New("invalid YAML")
	}
	if countValues(root, maxValues) > maxValues {
		return nil, fmt.Errorf("it holds more than %d values, aliases included", maxValues)
	}
	return root, nil
}

// withoutEditorHabits removes what DSH's parser accepts and ours does not.
func withoutEditorHabits(content []byte) []byte {
	text := bytes.ReplaceAll(bytes.TrimPrefix(content, []byte(byteOrder)), []byte("\r\n"), []byte("\n"))
	return emptyLine.ReplaceAllFunc(text, func(indent []byte) []byte {
		return bytes.ReplaceAll(indent, []byte("\t"), []byte(" "))
	})
}

// nestsTooDeep looks at the nesting that needs no indent: brackets, and "- - -" on one line.
func nestsTooDeep(text []byte) bool {
	brackets, dashes := 0, 0
	for _, t := range lexer.Tokenize(string(text)) {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType:
			if t.PreviousType() != t.Type || t.Prev.Position.Line != t.Position.Line {
				dashes = 0
			}
			dashes++
		}
		if max(brackets, dashes) > maxDepth {
			return true
		}
	}
	return false
}

// countValues does not look inside a value once the limit is spent.
func countValues(value any, limit int) int {
	count := 1
	if limit <= 0 {
		return count
	}
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			count += countValues(item, limit-count)
		}
	case map[string]any:
		for _, item := range value {
			count += countValues(item, limit-count)
		}
	}
	return count
}
