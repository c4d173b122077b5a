package disk

import "syscall"

// Age tells how long a file has been as it is. It is never certain: any program
// may set the creation time.
func (d *Dir) Age(name string) (Age, error) {
	stat, err := d.root.Lstat(name)
	if err != nil {
		return Age{}, err
	}
	times := stat.Sys().(*syscall.Win32FileAttributeData)
	return Age{Since: max(times.CreationTime.Nanoseconds(), times.LastWriteTime.Nanoseconds())}, nil
}
