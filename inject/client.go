// Package inject adds the browser client to DSH's page: bytes in, bytes out.
package inject

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"

	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/css"
	"github.com/tdewolff/minify/v2/js"
)

const (
	// EntryID names the client in DSH's boot graph.
	EntryID = "conversation-rollback"
	// ScriptPath is where the page asks for Script.
	ScriptPath = "/plugins/" + EntryID + "/client.js"
)

// registration wraps the CommonJS bundle for DSH's module loader. An entry that
// throws stops DSH from booting, so a broken bundle becomes an empty plugin.
const registration = `window.__ModuleLoader__.load({id: %[1]q, factory(require) {
	try {
		const module = {exports: {}};
		(() => {
%[2]s
		})();
		return module.exports.createPlugin(%[1]q, %[3]s);
	} catch (error) {
		console.error(%[1]q, error);
		return {apply() {}};
	}
}});`

// Client is the minified browser client. It is immutable.
type Client struct {
	script []byte
	styles []style
	rev    string
}

// A style goes into the page, and into the script as well, which puts it back
// after DSH's hot reload has removed it.
type style struct {
	ID  string `json:"id"`
	CSS string `json:"css"`
}

// New minifies client.js and the style sheets at the top of files.
func New(files fs.FS) (*Client, error) {
	minifier := minify.New()
	minifier.AddFunc("css", css.Minify)
	minifier.AddFunc("js", js.Minify)

	styles, err := readStyles(files, minifier)
	if err != nil {
		return nil, err
	}
	stylesJSON, err := json.Marshal(styles)
	if err != nil {
		return nil, err
	}
	bundle, err := fs.ReadFile(files, "client.js")
	if err != nil {
		return nil, err
	}
	script, err := minifier.Bytes("js", fmt.Appendf(nil, registration, EntryID, bundle, stylesJSON))
	if err != nil {
		return nil, fmt.Errorf("minify client.js: %w", err)
	}
	sum := sha256.Sum256(script)
	return &Client{script: script, styles: styles, rev: hex.EncodeToString(sum[:6])}, nil
}

func readStyles(files fs.FS, minifier *minify.M) ([]style, error) {
	names, err := fs.Glob(files, "*.css")
	if err != nil {
		return nil, err
	}
	styles := make([]style, len(names))
	for i, name := range names {
		source, err := fs.ReadFile(files, name)
		if err != nil {
			return nil, err
		}
		minified, err := minifier.Bytes("css", source)
		if err != nil {
			return nil, fmt.Errorf("minify %s: %w", name, err)
		}
		styles[i] = style{ID: EntryID + "/" + name, CSS: string(minified)}
	}
	return styles, nil
}

// Script is the UTF-8 JavaScript to serve at ScriptPath. Do not modify it.
func (c *Client) Script() []byte { return c.script }

// Rev changes whenever the script or a style does.
func (c *Client) Rev() string { return c.rev }
