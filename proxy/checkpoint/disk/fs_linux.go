package disk

import "golang.org/x/sys/unix"

// FoldsCase is whether file systems here usually ignore case.
const FoldsCase = false

// StampsListings reports whether the file system is known to change a folder's
// times whenever a name in it comes or goes. FAT and shared folders may not.
func (d *Dir) StampsListings() bool { return d.isLocal() }

// isLocal reports whether the folder is on one of Linux's own file systems.
func (d *Dir) isLocal() bool {
	const zfs = 0x2fc12fc1
	var stat unix.Statfs_t
	if unix.Fstatfs(d.fd, &stat) != nil {
		return false
	}
	switch uint32(stat.Type) {
	case unix.EXT4_SUPER_MAGIC, unix.XFS_SUPER_MAGIC, unix.BTRFS_SUPER_MAGIC, unix.F2FS_SUPER_MAGIC, unix.TMPFS_MAGIC, zfs:
		return true
	}
	return false
}
