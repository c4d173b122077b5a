package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/goccy/go-yaml"
)

const (
	sectionKey = "conversation-rollback"
	outlineKey = "outline"
	byteOrder  = "\uFEFF"
)

// document is a settings.yaml: its bytes, and what they mean.
type document struct {
	content []byte
	root    map[string]any
	section map[string]any // ours; nil when absent or empty
}

func parseDocument(content []byte) (*document, error) {
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, errors.New("not UTF-8 text, which DSH needs; save it as UTF-8")
	}
	text := bytes.ReplaceAll(bytes.TrimPrefix(content, []byte(byteOrder)), []byte("\r\n"), []byte("\n"))
	root, err := decodeYAML(text)
	if err != nil {
		return nil, err
	}
	doc := &document{content: content}
	var ok bool
	if doc.root, ok = root.(map[string]any); !ok && root != nil {
		return nil, errors.New("the top level must be a map of sections")
	}
	if doc.section, ok = doc.root[sectionKey].(map[string]any); !ok && doc.root[sectionKey] != nil {
		return nil, fmt.Errorf("%s must be a map, such as { %s: true }", sectionKey, outlineKey)
	}
	if _, ok = doc.section[outlineKey].(bool); !ok && doc.section[outlineKey] != nil {
		return nil, fmt.Errorf("%s.%s must be true or false", sectionKey, outlineKey)
	}
	return doc, nil
}

// decodeYAML reports only where an error is: the parser's message quotes the file, which can hold secrets.
func decodeYAML(text []byte) (root any, err error) {
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	if err = decoder.Decode(&root); err == nil {
		if err = decoder.Decode(new(any)); err == nil {
			return nil, errors.New("it holds more than one YAML document")
		}
	}
	if errors.Is(err, io.EOF) {
		return root, nil
	}
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return nil, fmt.Errorf("invalid YAML on line %d", located.GetToken().Position.Line)
	}
	return nil, errors.New("invalid YAML")
}

// withOutline returns the document with the setting changed. No YAML library
// writes a file back byte for byte, so it tries small splices of the text, and
// takes the first that the parser reads as this change and no other.
func (d *document) withOutline(outline bool) (*document, error) {
	section := map[string]any{}
	maps.Copy(section, d.section)
	section[outlineKey] = outline
	root := map[string]any{}
	maps.Copy(root, d.root)
	root[sectionKey] = section
	want := fingerprint(root)

	for _, candidate := range d.splices(outline) {
		if next, err := parseDocument(candidate.apply(d.content)); err == nil && fingerprint(next.root) == want {
			return next, nil
		}
	}
	return nil, fmt.Errorf("%s.%s cannot be changed without touching other settings; edit it by hand", sectionKey, outlineKey)
}

// fingerprint is equal for equal data. Unlike reflect.DeepEqual, that holds for .nan too.
func fingerprint(data map[string]any) string {
	return fmt.Sprintf("%#v", data)
}
