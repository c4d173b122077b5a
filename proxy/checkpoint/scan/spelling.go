package scan

import (
	"golang.org/x/text/unicode/norm"

	"dsh-rollback/proxy/checkpoint/gitrepo"
)

// spelling says which differences between two names git overlooks.
type spelling struct{ foldCase, precompose bool }

func spellingOf(config gitrepo.Config) spelling {
	return spelling{config.IgnoreCase, config.Precompose}
}

// fold makes such names equal.
func (s spelling) fold(text string) string {
	if s.precompose {
		text = norm.NFC.String(text)
	}
	if s.foldCase {
		text = lowerASCII(text)
	}
	return text
}

// lowerASCII folds as git does. strings.ToLower would mangle other encodings.
func lowerASCII(text string) string {
	folded := []byte(text)
	for i, c := range folded {
		if 'A' <= c && c <= 'Z' {
			folded[i] += 'a' - 'A'
		}
	}
	return string(folded)
}
