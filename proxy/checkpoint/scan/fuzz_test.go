package scan

import (
	"reflect"
	"testing"

	"dsh-rollback/proxy/checkpoint/record"
	"dsh-rollback/proxy/checkpoint/tree"
)

func FuzzCache(f *testing.F) {
	var seed record.Encoder
	inner := &folder{items: []item{{name: "a", kind: tree.File, size: 3, mode: 0o644, read: stamp{1, -2, 3}}}}
	(&folder{items: []item{{name: "d", kind: tree.Folder, folder: inner}}}).encode(&seed)
	f.Add([]byte(seed))
	f.Fuzz(func(t *testing.T, data []byte) {
		fields := record.Decode(data)
		root := decodeFolder(fields)
		if fields.Err() != nil {
			return
		}
		var encoded record.Encoder
		if root.encode(&encoded); !reflect.DeepEqual(decodeFolder(record.Decode(encoded)), root) {
			t.Fatal("the cache does not survive being written and read")
		}
	})
}
