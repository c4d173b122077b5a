package main

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// plain spells out what a terminal would obey instead of showing.
func plain(text string) string { return escape(text, `\x%02x`) }

func escape(text, byteFormat string) string {
	var escaped strings.Builder
	escaped.Grow(len(text))
	for _, r := range text { // Bytes that are not UTF-8 become U+FFFD.
		switch {
		case r < utf8.RuneSelf && unicode.IsControl(r) && r != '\t':
			fmt.Fprintf(&escaped, byteFormat, r)
		case r >= utf8.RuneSelf && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp):
			fmt.Fprintf(&escaped, `\u%04x`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// plainError is an error that may quote a file name.
type plainError struct{ error }

func (e plainError) Error() string { return plain(strings.ReplaceAll(e.error.Error(), "\n", "; ")) }
func (e plainError) Unwrap() error { return e.error }
