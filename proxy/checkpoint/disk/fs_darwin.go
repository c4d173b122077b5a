package disk

import "golang.org/x/sys/unix"

// FoldsCase is whether file systems here usually ignore case.
const FoldsCase = true

// StampsListings reports whether the file system is known to change a folder's
// times whenever a name in it comes or goes. FAT and shared folders may not.
func (d *Dir) StampsListings() bool {
	var stat unix.Statfs_t
	return unix.Fstatfs(d.fd, &stat) == nil && unix.ByteSliceToString(stat.Fstypename[:]) == "apfs"
}
