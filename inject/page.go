package inject

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// bootAssignment matches both window.__DSH_BOOT__ = and globalThis["__DSH_BOOT__"] =.
var bootAssignment = regexp.MustCompile(`__DSH_BOOT__(?:["']\])?\s*=\s*\{`)

// Page returns DSH's index page with the client's boot entry and styles. An
// error means that the page is not one we know, and should be served as it is.
func (c *Client) Page(page []byte) ([]byte, error) {
	// After a byte order mark the parser would move the head into the body.
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(bytes.TrimPrefix(page, []byte("\ufeff"))))
	if err != nil {
		return nil, err
	}
	boot := doc.Find("script").FilterFunction(func(_ int, script *goquery.Selection) bool {
		return bootAssignment.MatchString(script.Text())
	})
	if boot.Length() != 1 {
		return nil, fmt.Errorf("the page has %d scripts that set __DSH_BOOT__, not one", boot.Length())
	}
	// SetText would escape the script as HTML.
	text := boot.Get(0).FirstChild
	var dropped []string
	if text.Data, dropped, err = c.rewriteBootScript(text.Data); err != nil {
		return nil, err
	}

	doc.Find("link[href], style[data-plugin]").FilterFunction(func(_ int, tag *goquery.Selection) bool {
		return slices.Contains(dropped, tag.AttrOr("href", "")) || isReplaced(tag.AttrOr("data-plugin", ""))
	}).Remove()
	for _, style := range c.styles {
		doc.Find("head").AppendHtml(fmt.Sprintf(`<style data-plugin="%s" data-plugin-css="%s">%s</style>`,
			EntryID, html.EscapeString(style.ID), style.CSS))
	}

	rewritten, err := doc.Html()
	return []byte(rewritten), err
}

func (c *Client) rewriteBootScript(script string) (rewritten string, dropped []string, err error) {
	start := bootAssignment.FindStringIndex(script)[1] - len("{")
	var graph json.RawMessage
	if err := json.NewDecoder(strings.NewReader(script[start:])).Decode(&graph); err != nil {
		return "", nil, fmt.Errorf("__DSH_BOOT__ is not JSON: %w", err)
	}
	withClient, dropped, err := c.rewriteGraph(graph)
	if err != nil {
		return "", nil, err
	}
	return script[:start] + string(withClient) + script[start+len(graph):], dropped, nil
}
