package udp

import (
	"cmp"
	"net"
	"net/netip"

	"github.com/salient-net/salient/core/transport"
)

// A netConn is a blockingConn on package net.
type netConn struct {
	*net.UDPConn
	everyAddress   bool
	received, sent packetInfo
}

func openNetConn(o options) (blockingConn, netip.AddrPort, error) {
	network := "udp6"
	if o.dualStack() {
		network = "udp"
	} else if isIPv4(o.local) {
		network = "udp4"
	}
	conn, err := net.ListenUDP(network, net.UDPAddrFromAddrPort(o.local))
	if err != nil {
		return nil, netip.AddrPort{}, err
	}
	// Some systems refuse a size above their limit; the default still works.
	_ = conn.SetReadBuffer(o.bufferBytes)
	_ = conn.SetWriteBuffer(o.bufferBytes)
	c := &netConn{UDPConn: conn, everyAddress: o.everyAddress()}
	if c.everyAddress {
		if err := c.askForPacketInfo(o.dualStack()); err != nil {
			_ = conn.Close()
			return nil, netip.AddrPort{}, err
		}
	}
	return c, netip.AddrPortFrom(o.local.Addr(), conn.LocalAddr().(*net.UDPAddr).AddrPort().Port()), nil
}

func (c *netConn) askForPacketInfo(dualStack bool) error {
	raw, err := c.SyscallConn()
	if err != nil {
		return err
	}
	var optionErr error
	err = raw.Control(func(socket uintptr) { optionErr = enablePacketInfo(socket, dualStack) })
	return cmp.Or(err, optionErr)
}

func (c *netConn) read(d *datagram) (err error) {
	if !c.everyAddress {
		d.size, d.from, err = c.ReadFromUDPAddrPort(d.data[:])
		return err
	}
	control := bytesOf(&c.received)
	var controlBytes int
	d.size, controlBytes, _, d.from, err = c.ReadMsgUDPAddrPort(d.data[:], control)
	if err != nil {
		return err
	}
	d.localIP = localIPOf(control[:controlBytes])
	return nil
}

func (c *netConn) write(d transport.Datagram) error {
	if d.From.IsValid() {
		if _, _, err := c.WriteMsgUDPAddrPort(d.Data, c.sent.sendFrom(d.From), d.To); err == nil {
			return nil
		}
		// From may be a broadcast address, which can receive a query but cannot be a reply's source.
	}
	_, err := c.WriteToUDPAddrPort(d.Data, d.To)
	return err
}
