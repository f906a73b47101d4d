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

// packIP returns an IPv4 address as a number, or zero for no address.
func packIP(addr netip.Addr) uint32 {
	if !addr.IsValid() {
		return 0
	}
	ip := addr.As4()
	return binary.BigEndian.Uint32(ip[:])
}

func unpackIP(packed uint32) netip.Addr {
	if packed == 0 {
		return netip.Addr{}
	}
	var ip [4]byte
	binary.BigEndian.PutUint32(ip[:], packed)
	return netip.AddrFrom4(ip)
}

func packAddress(addr netip.AddrPort) uint64 {
	return uint64(packIP(addr.Addr()))<<16 | uint64(addr.Port())
}

func unpackAddress(subject uint64) netip.AddrPort {
	return netip.AddrPortFrom(unpackIP(uint32(subject>>16)), uint16(subject))
}
