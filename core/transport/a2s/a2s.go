// Package a2s owns the format of Valve's server queries, which server lists and hosts' tools speak. It does no I/O,
// and knows nothing of the match but what it is given. Numbers are little-endian, and texts end in a zero byte.
//
// Its API is not stable: only other parts of Salient should import it.
package a2s

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/salient-net/salient/core/transport"
)

const (
	wholePrefix = "\xff\xff\xff\xff"
	splitPrefix = "\xfe\xff\xff\xff"
	infoPayload = "Source Engine Query\x00"

	challengeBytes = 4
	// splitHeaderBytes covers the prefix, the reply's id, the count of parts, the part's number and the size of a part.
	splitHeaderBytes = len(splitPrefix) + 4 + 1 + 1 + 2
	partBytes        = transport.MaxDatagram - splitHeaderBytes
)

// A Kind is what a request asks for.
type Kind byte

// The kinds of request.
const (
	KindInfo    Kind = 'T'
	KindPlayers Kind = 'U'
	KindRules   Kind = 'V'
	// KindChallenge is how old clients ask for a challenge.
	KindChallenge Kind = 'W'
)

// A Request is a query. Its Challenge is zero if it has none.
type Request struct {
	Kind      Kind
	Challenge uint32
}

// Parse reads a request, and ignores any padding after it. No request is shorter than a ChallengeReply.
func Parse(datagram []byte) (request Request, ok bool) {
	rest, ok := bytes.CutPrefix(datagram, []byte(wholePrefix))
	if !ok || len(rest) < 1+challengeBytes {
		return Request{}, false
	}
	request.Kind, rest = Kind(rest[0]), rest[1:]
	switch request.Kind {
	case KindInfo:
		rest, ok = bytes.CutPrefix(rest, []byte(infoPayload))
	case KindPlayers, KindRules, KindChallenge:
	default:
		ok = false
	}
	if len(rest) >= challengeBytes {
		request.Challenge = binary.LittleEndian.Uint32(rest)
	}
	return request, ok
}

// Split returns the datagrams of a reply. The parts of a long one carry id, which must differ between two
// different replies to one client.
func Split(reply []byte, id uint32) (datagrams [][]byte) {
	if len(reply) <= transport.MaxDatagram {
		return [][]byte{reply}
	}
	const compressedFlag = 1 << 31
	count := (len(reply) + partBytes - 1) / partBytes
	for part := range slices.Chunk(reply, partBytes) {
		datagram := binary.LittleEndian.AppendUint32([]byte(splitPrefix), id&^compressedFlag)
		datagram = append(datagram, byte(count), byte(len(datagrams)))
		datagram = binary.LittleEndian.AppendUint16(datagram, uint16(partBytes))
		datagrams = append(datagrams, append(datagram, part...))
	}
	return datagrams
}
