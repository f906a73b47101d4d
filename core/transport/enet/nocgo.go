//go:build !cgo

package enet

import (
	"errors"
	"net/netip"

	"github.com/salient-net/salient/core/transport"
)

var errNoCgo = errors.New("this program was built without cgo, so it has no ENet: rebuild it with CGO_ENABLED=1 (./build.sh build)")

// A Host cannot be made without cgo.
type Host struct{ transport.Host }

// RequireAddressValidation is never reached without cgo.
func (*Host) RequireAddressValidation() {}

// MarkAddressValidated is never reached without cgo.
func (*Host) MarkAddressValidated(transport.Peer) {}

// Authenticate is never reached without cgo.
func (*Host) Authenticate(transport.Peer, transport.Authenticator) {}

// Listen fails without cgo.
func Listen(transport.Socket, int, uint32) (*Host, error) { return nil, errNoCgo }

// Dial fails without cgo.
func Dial(transport.Socket, netip.AddrPort, uint32) (*Host, error) { return nil, errNoCgo }
