package disk

import "golang.org/x/sys/unix"

// Age tells how long a file has been as it is. It is never certain: setting the
// modification time back, as unzip does, takes the birth time along.
func (d *Dir) Age(name string) (Age, error) {
	var stat unix.Stat_t
	err := uninterrupted(func() error { return unix.Fstatat(d.fd, name, &stat, unix.AT_SYMLINK_NOFOLLOW) })
	return Age{Since: max(stat.Btim.Nano(), stat.Mtim.Nano()), Linked: stat.Nlink > 1}, err
}
