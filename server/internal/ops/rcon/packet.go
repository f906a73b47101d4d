package rcon

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
)

// The types of packet. A client's command and the server's answer to a login have the same number.
const (
	typeResponse     = 0
	typeCommand      = 2
	typeAuthResponse = 2
	typeAuth         = 3
)

const (
	// overheadBytes is what a packet's size counts besides its body: the id, the type and two zeros.
	overheadBytes = 10
	// maxBodyBytes limits a request's body, and is the body of each packet of a long reply but the last. Some clients
	// expect a further packet only after one of exactly this size, so a reply may be split inside a character.
	maxBodyBytes = 4096
	// refusedID answers a login that failed.
	refusedID = -1
)

// A packet is, in little-endian order: its size, id and type as 32-bit integers, its body, and two zeros.
type packet struct {
	id, kind int32
	body     string
}

func readPacket(from io.Reader) (packet, error) {
	var size int32
	if err := binary.Read(from, binary.LittleEndian, &size); err != nil {
		return packet{}, err
	}
	if size < overheadBytes || size > overheadBytes+maxBodyBytes {
		return packet{}, fmt.Errorf("a packet's size is %d", size)
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(from, data); err != nil {
		return packet{}, err
	}
	body, terminated := bytes.CutSuffix(data[8:], []byte{0, 0})
	if !terminated {
		return packet{}, fmt.Errorf("a packet ends with %x", data[size-2:])
	}
	return packet{int32(binary.LittleEndian.Uint32(data)), int32(binary.LittleEndian.Uint32(data[4:])), string(body)}, nil
}

func (p packet) appendTo(data []byte) []byte {
	data = binary.LittleEndian.AppendUint32(data, uint32(overheadBytes+len(p.body)))
	data = binary.LittleEndian.AppendUint32(data, uint32(p.id))
	data = binary.LittleEndian.AppendUint32(data, uint32(p.kind))
	return append(append(data, p.body...), 0, 0)
}

// encodeReply returns the packets of a reply, of which there is at least one.
func encodeReply(id int32, text string) (data []byte) {
	for len(text) > maxBodyBytes {
		data = packet{id, typeResponse, text[:maxBodyBytes]}.appendTo(data)
		text = text[maxBodyBytes:]
	}
	return packet{id, typeResponse, text}.appendTo(data)
}
