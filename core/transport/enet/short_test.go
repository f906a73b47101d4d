//go:build cgo

package enet

import (
	"bytes"
	"slices"
	"testing"
)

func TestOnlyADatagramOfOneMessageIsShortened(t *testing.T) {
	header := []byte{0x10, 0x07}
	command := []byte{0x49, 0, 0, 0, 0, 5, 0, 3, 'a', 'b', 'c'}
	if got := shorten(slices.Concat(header, command)); !bytes.Equal(got, []byte{0x10, 0x07, shortCommand, 'a', 'b', 'c'}) {
		t.Errorf("one message became % x", got)
	}
	two := slices.Concat(header, command, command)
	if got := shorten(slices.Clone(two)); !bytes.Equal(got, two) {
		t.Errorf("two messages became % x", got)
	}
}
