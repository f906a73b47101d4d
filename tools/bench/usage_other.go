//go:build !linux

package main

import "errors"

func usageOf(int) (usage, error) {
	return usage{}, errors.New("a server's CPU time and memory can be read only on Linux")
}
