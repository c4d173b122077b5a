package settings

import (
	"errors"
	"fmt"
	"maps"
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
	root, err := decodeYAML(content)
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
