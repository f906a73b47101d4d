//go:build unix

package statefile

import "golang.org/x/sys/unix"

// DiskSpace returns the bytes that this user may still write on a folder's disk, and the disk's size.
func DiskSpace(folder string) (free, total int64, err error) {
	var disk unix.Statfs_t
	err = unix.Statfs(folder, &disk)
	blockBytes := int64(disk.Bsize) //nolint:unconvert // its type differs between systems
	return int64(disk.Bavail) * blockBytes, int64(disk.Blocks) * blockBytes, err
}
