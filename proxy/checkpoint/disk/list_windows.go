package disk

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"dsh-rollback/proxy/checkpoint/tree"
)

// listedFile is FILE_ID_BOTH_DIR_INFO. Unlike os.ReadDir it has the change time
// and file id, which show an edit that kept the size and the write time.
type listedFile struct {
	next, _                uint32
	_, _, written, changed windows.Filetime
	size, _                int64
	attributes, nameBytes  uint32
	reparseTag             uint32
	_                      [26]byte // the short name
	id                     uint64
	name                   [1]uint16
}

// List returns the names in the folder, unsorted. It is called once.
func (d *Dir) List() ([]string, error) {
	folder, err := d.root.Open(".")
	if err != nil {
		return nil, err
	}
	defer func() { _ = folder.Close() }()
	d.listed = map[string]Info{}
	var names []string
	buffer := make([]uint64, 4<<10) // The records are aligned to eight bytes.
	for first := true; ; first = false {
		at := unsafe.Pointer(&buffer[0])
		err := windows.GetFileInformationByHandleEx(windows.Handle(folder.Fd()), windows.FileIdBothDirectoryInfo, (*byte)(at), uint32(8*len(buffer)))
		if errors.Is(err, windows.ERROR_NO_MORE_FILES) {
			return names, nil
		}
		if err != nil && first {
			return folder.Readdirnames(-1) // Some file systems have no file ids.
		}
		if err != nil {
			return nil, err
		}
		for more := true; more; {
			file := (*listedFile)(at)
			if name := syscall.UTF16ToString(unsafe.Slice(&file.name[0], file.nameBytes/2)); name != "." && name != ".." {
				info := describe(file.attributes, file.reparseTag)
				if standsForAnother(name) {
					info = Info{Kind: tree.Unknown}
				}
				info.Size, info.Inode = file.size, file.id
				info.Modified, info.Changed = file.written.Nanoseconds(), file.changed.Nanoseconds()
				d.listed[name], names = info, append(names, name)
			}
			at, more = unsafe.Add(at, file.next), file.next != 0
		}
	}
}

// standsForAnother reports whether opening a name would find something else: a
// device, as with "nul", or the file without its last dots and spaces.
func standsForAnother(name string) bool {
	return !filepath.IsLocal(name) || strings.TrimRight(name, ". ") != name
}

// attributesOf recovers the reparse tag, which Go keeps to itself, from the mode.
func attributesOf(stat fs.FileInfo) (attributes, reparseTag uint32) {
	attributes = stat.Sys().(*syscall.Win32FileAttributeData).FileAttributes
	switch {
	case stat.Mode()&fs.ModeSymlink != 0:
		reparseTag = windows.IO_REPARSE_TAG_SYMLINK
	case attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0 && !stat.IsDir():
		reparseTag = windows.IO_REPARSE_TAG_MOUNT_POINT
	}
	return attributes, reparseTag
}

// describe takes junctions for special files, and OneDrive's reparse points for
// the ordinary files and folders that they stand for.
func describe(attributes, reparseTag uint32) Info {
	const nameSurrogate = 0x20000000
	isReparse := attributes&windows.FILE_ATTRIBUTE_REPARSE_POINT != 0
	switch {
	case isReparse && reparseTag == windows.IO_REPARSE_TAG_SYMLINK:
		return Info{Kind: tree.Symlink}
	case isReparse && reparseTag&nameSurrogate != 0:
		return Info{Kind: tree.Unknown}
	case attributes&windows.FILE_ATTRIBUTE_DIRECTORY != 0:
		return Info{Kind: tree.Folder, Mode: 0o755}
	case attributes&windows.FILE_ATTRIBUTE_READONLY != 0:
		return Info{Kind: tree.File, Mode: 0o444}
	}
	return Info{Kind: tree.File, Mode: 0o644}
}
