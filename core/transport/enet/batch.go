//go:build cgo

package enet

import "encoding/binary"

// recordBytes is the size of bridge_record; bridge.h describes the format of a batch.
const recordBytes = 22

type record struct {
	peer         uint64
	waitedUs     uint32
	slot         uint16
	roundTripMs  uint16
	resentBytes  uint16
	kind, detail uint8
	payload      []byte
}

// appendRecord puts prefix before the record's payload.
func appendRecord(batch []byte, r record, prefix []byte) []byte {
	batch = binary.NativeEndian.AppendUint64(batch, r.peer)
	batch = binary.NativeEndian.AppendUint32(batch, r.waitedUs)
	batch = binary.NativeEndian.AppendUint16(batch, r.slot)
	batch = binary.NativeEndian.AppendUint16(batch, r.roundTripMs)
	batch = binary.NativeEndian.AppendUint16(batch, r.resentBytes)
	batch = binary.NativeEndian.AppendUint16(batch, uint16(len(prefix)+len(r.payload)))
	batch = append(batch, r.kind, r.detail)
	return append(append(batch, prefix...), r.payload...)
}

func nextRecord(batch []byte) (r record, rest []byte) {
	end := recordBytes + int(binary.NativeEndian.Uint16(batch[18:]))
	return record{
		peer:        binary.NativeEndian.Uint64(batch),
		waitedUs:    binary.NativeEndian.Uint32(batch[8:]),
		slot:        binary.NativeEndian.Uint16(batch[12:]),
		roundTripMs: binary.NativeEndian.Uint16(batch[14:]),
		resentBytes: binary.NativeEndian.Uint16(batch[16:]),
		kind:        batch[20],
		detail:      batch[21],
		payload:     batch[recordBytes:end:end],
	}, batch[end:]
}
