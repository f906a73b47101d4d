package voicewire

import (
	"encoding/binary"
	"io"
	"net/netip"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/enet"
	"github.com/salient-net/salient/core/transport/secure"
)

// Dial starts an encrypted connection to a relay. It takes over the socket, even if it fails. With a nil key, the relay
// may have any.
func Dial(socket transport.Socket, relay netip.AddrPort, key *secure.PublicKey, random io.Reader) (transport.Host, error) {
	var seed uint32
	if err := binary.Read(random, binary.LittleEndian, &seed); err != nil {
		socket.Close()
		return nil, err
	}
	plain, err := enet.Dial(socket, relay, seed)
	if err != nil {
		socket.Close()
		return nil, err
	}
	return secure.Client(plain, key, random), nil
}
