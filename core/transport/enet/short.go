//go:build cgo

package enet

import "encoding/binary"

// Most datagrams hold one unreliable message and nothing else. Once a connection has keys, ENet's command in front of
// it says nothing new: the datagram gives the length, and the encryption has its own counter. So a short datagram has
// one byte in the command's place. filter.c reads it.

const (
	// shortCommand is a command number that ENet does not use.
	shortCommand = 15
	// unsequencedBytes is the size of ENet's command for an unreliable message. It ends in the message's length.
	unsequencedBytes = 8
)

// shorten takes a datagram that has only unreliable messages. If there is just one, it rewrites the datagram in place,
// and returns the short form.
func shorten(datagram []byte) []byte {
	const start = headerBytes + unsequencedBytes
	header := binary.BigEndian.Uint16(datagram)
	if header&timeFlag != 0 || int(binary.BigEndian.Uint16(datagram[start-2:])) != len(datagram)-start {
		return datagram
	}
	short := datagram[unsequencedBytes-1:]
	binary.BigEndian.PutUint16(short, header)
	short[headerBytes] = shortCommand
	return short
}
