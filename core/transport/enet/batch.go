//go:build cgo

package enet

import (
	"encoding/binary"
	"net/netip"
)

// recordBytes is the size of bridge_record; bridge.h describes the format of a batch.
const recordBytes = 24

type record struct {
	subject      uint64
	waitedUs     uint32
	local        uint32
	slot         uint16
	roundTripMs  uint16
	kind, detail uint8
	payload      []byte
}

func appendRecord(batch []byte, r record) []byte {
	batch = binary.NativeEndian.AppendUint64(batch, r.subject)
	batch = binary.NativeEndian.AppendUint32(batch, r.waitedUs)
	batch = binary.NativeEndian.AppendUint32(batch, r.local)
	batch = binary.NativeEndian.AppendUint16(batch, r.slot)
	batch = binary.NativeEndian.AppendUint16(batch, r.roundTripMs)
	batch = binary.NativeEndian.AppendUint16(batch, uint16(len(r.payload)))
	return append(append(batch, r.kind, r.detail), r.payload...)
}

func nextRecord(batch []byte) (r record, rest []byte) {
	end := recordBytes + int(binary.NativeEndian.Uint16(batch[20:]))
	return record{
		subject:     binary.NativeEndian.Uint64(batch),
		waitedUs:    binary.NativeEndian.Uint32(batch[8:]),
		local:       binary.NativeEndian.Uint32(batch[12:]),
		slot:        binary.NativeEndian.Uint16(batch[16:]),
		roundTripMs: binary.NativeEndian.Uint16(batch[18:]),
		kind:        batch[22],
		detail:      batch[23],
		payload:     batch[recordBytes:end:end],
	}, batch[end:]
}

func packAddress(addr netip.AddrPort) uint64 {
	ip := addr.Addr().As4()
	return uint64(binary.BigEndian.Uint32(ip[:]))<<16 | uint64(addr.Port())
}

func unpackAddress(subject uint64) netip.AddrPort {
	var ip [4]byte
	binary.BigEndian.PutUint32(ip[:], uint32(subject>>16))
	return netip.AddrPortFrom(netip.AddrFrom4(ip), uint16(subject))
}
