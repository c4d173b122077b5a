// Package assets holds the browser client: its TypeScript and CSS sources in
// client/, and the bundle generated from them, so that go build needs no Node.
package assets

import (
	"embed"
	"io/fs"
)

//go:generate go run ./generate

//go:embed bundle
var embedded embed.FS

// Files holds client.js and the style sheets.
var Files, _ = fs.Sub(embedded, "bundle") // Sub fails only on a malformed name.
