package assets_test

import (
	"bytes"
	"io/fs"
	"testing"

	"dsh-rollback/assets"
	"dsh-rollback/assets/bundler"
)

func TestBundleIsCurrent(t *testing.T) {
	built, err := bundler.Build(".")
	if err != nil {
		t.Fatal(err)
	}
	embedded, err := fs.Glob(assets.Files, "*")
	if err != nil {
		t.Fatal(err)
	}
	if len(embedded) != len(built) {
		t.Errorf("the bundle holds %v, but the sources make %d files: run go generate ./assets", embedded, len(built))
	}
	for name, want := range built {
		if got, err := fs.ReadFile(assets.Files, name); err != nil || !bytes.Equal(got, want) {
			t.Errorf("bundle/%s is stale: run go generate ./assets", name)
		}
	}
}
