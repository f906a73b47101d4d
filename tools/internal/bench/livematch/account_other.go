//go:build !linux

package livematch

import "errors"

func accountOf(int) (account, error) {
	return account{}, errors.New("a server's CPU time and memory can be read only on Linux")
}
