package statefile

import "golang.org/x/sys/windows"

// DiskSpace returns the bytes that this user may still write on a folder's disk, and the disk's size.
func DiskSpace(folder string) (free, total int64, err error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return 0, 0, err
	}
	var available, size uint64
	err = windows.GetDiskFreeSpaceEx(name, &available, &size, nil)
	return int64(available), int64(size), err
}
