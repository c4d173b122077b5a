package disk

import "golang.org/x/sys/unix"

// Age tells how long a file has been as it is.
func (d *Dir) Age(name string) (Age, error) {
	var stat unix.Statx_t
	err := uninterrupted(func() error {
		return unix.Statx(d.fd, name, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_BTIME|unix.STATX_MTIME|unix.STATX_NLINK, &stat)
	})
	nanoseconds := func(t unix.StatxTimestamp) int64 { return t.Sec*1e9 + int64(t.Nsec) }
	return Age{
		Since:  max(nanoseconds(stat.Btime), nanoseconds(stat.Mtime)),
		Linked: stat.Nlink > 1, Certain: stat.Mask&unix.STATX_BTIME != 0,
	}, err
}
