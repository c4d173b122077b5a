package tree

import (
	"path"
	"slices"
	"testing"

	"dsh-rollback/proxy/checkpoint/record"
)

func listing(children ...Child) []byte {
	var out record.Encoder
	for _, child := range children {
		Append(&out, child)
	}
	return out
}

func TestDangerousListingsAreRefused(t *testing.T) {
	file := Entry{Kind: File}
	for _, name := range []string{"", ".", "..", "../a", "/a", "a\x00", ".git", ".GIT"} {
		if _, err := Decode(listing(Child{name, file})); err == nil {
			t.Errorf("%q was accepted", name)
		}
	}
	for _, children := range [][]Child{{{"a", file}, {"a", file}}, {{"a", Entry{Kind: Unknown}}}} {
		if _, err := Decode(listing(children...)); err == nil {
			t.Errorf("%v was accepted", children)
		}
	}
}

func FuzzListing(f *testing.F) {
	f.Add(listing(Child{".git", Entry{Kind: Unknown, Reason: Reserved}}, Child{"a", Entry{Kind: File, Mode: 0o644, Size: 300}}, Child{"b", Entry{Kind: Folder}}))
	f.Fuzz(func(t *testing.T, data []byte) {
		children, err := Decode(data)
		if err != nil {
			return
		}
		for _, child := range children {
			if path.Dir(path.Join("top/folder", child.Name)) != "top/folder" {
				t.Fatalf("%q leads elsewhere", child.Name)
			}
		}
		if again, err := Decode(listing(children...)); err != nil || !slices.Equal(again, children) {
			t.Fatalf("got %v, %v; want %v", again, err, children)
		}
	})
}
