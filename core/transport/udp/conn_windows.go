package udp

import (
	"errors"
	"net"
	"net/netip"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/salient-net/salient/core/transport"
)

// openConn prefers package net. That fails on a socket that refuses SIO_UDP_NETRESET, as Wine 8's do,
// although the option only hides errors that readAhead skips anyway. Winsock is then used directly.
func openConn(o options) (blockingConn, netip.AddrPort, error) {
	conn, local, err := openNetConn(o)
	if call, ok := errors.AsType[*os.SyscallError](err); ok && call.Syscall == "wsaioctl" {
		return openWinsock(o)
	}
	return conn, local, err
}

// A winsockConn is a blockingConn made directly on Winsock. A blocked read occupies a thread. The system
// chooses the source address of replies.
type winsockConn struct {
	socket, closing windows.Handle
	family          int32
	to4             windows.SockaddrInet4
	to6             windows.SockaddrInet6
	// reading keeps Close from freeing the handles during a read, as Windows would reuse them.
	reading sync.Mutex
	closed  bool
	// The system writes to these while a read waits, so they cannot be on a stack, which may move.
	pending     windows.Overlapped
	buffer      windows.WSABuf
	from        windows.RawSockaddrAny
	fromBytes   int32
	size, flags uint32
}

func openWinsock(o options) (blockingConn, netip.AddrPort, error) {
	family := int32(windows.AF_INET6)
	if isIPv4(o.local) {
		family = windows.AF_INET
	}
	socket, err := windows.WSASocket(family, windows.SOCK_DGRAM, windows.IPPROTO_UDP, nil, 0,
		windows.WSA_FLAG_OVERLAPPED|windows.WSA_FLAG_NO_HANDLE_INHERIT)
	if err != nil {
		return nil, netip.AddrPort{}, os.NewSyscallError("socket", err)
	}
	c := &winsockConn{socket: socket, family: family}
	local, err := c.prepare(o)
	if err != nil {
		_ = c.Close()
		return nil, netip.AddrPort{}, err
	}
	return c, local, nil
}

func (c *winsockConn) prepare(o options) (local netip.AddrPort, err error) {
	const manualReset = 1
	for _, event := range []*windows.Handle{&c.closing, &c.pending.HEvent} {
		*event, err = windows.CreateEvent(nil, manualReset, 0, nil)
		if err != nil {
			return local, os.NewSyscallError("createevent", err)
		}
	}
	_ = windows.SetsockoptInt(c.socket, windows.SOL_SOCKET, windows.SO_RCVBUF, o.bufferBytes)
	_ = windows.SetsockoptInt(c.socket, windows.SOL_SOCKET, windows.SO_SNDBUF, o.bufferBytes)
	if o.dualStack() {
		if err := windows.SetsockoptInt(c.socket, windows.IPPROTO_IPV6, windows.IPV6_V6ONLY, 0); err != nil {
			return local, os.NewSyscallError("setsockopt", err)
		}
	}
	if err := windows.Bind(c.socket, c.sockaddr(o.local)); err != nil {
		return local, os.NewSyscallError("bind", err)
	}
	bound, err := windows.Getsockname(c.socket)
	if err != nil {
		return local, os.NewSyscallError("getsockname", err)
	}
	if four, ok := bound.(*windows.SockaddrInet4); ok {
		return netip.AddrPortFrom(o.local.Addr(), uint16(four.Port)), nil
	}
	return netip.AddrPortFrom(o.local.Addr(), uint16(bound.(*windows.SockaddrInet6).Port)), nil
}

// sockaddr converts an address without allocating. The result is valid until the next call.
func (c *winsockConn) sockaddr(addr netip.AddrPort) windows.Sockaddr {
	if c.family == windows.AF_INET {
		c.to4.Addr, c.to4.Port = addr.Addr().As4(), int(addr.Port())
		return &c.to4
	}
	c.to6.Addr, c.to6.Port = addr.Addr().As16(), int(addr.Port())
	c.to6.ZoneId = zones.index(addr.Addr().Zone())
	return &c.to6
}

// sender returns where the last datagram came from.
func (c *winsockConn) sender() netip.AddrPort {
	if c.family == windows.AF_INET {
		from := (*windows.RawSockaddrInet4)(unsafe.Pointer(&c.from))
		return netip.AddrPortFrom(netip.AddrFrom4(from.Addr), windows.Ntohs(from.Port))
	}
	from := (*windows.RawSockaddrInet6)(unsafe.Pointer(&c.from))
	return netip.AddrPortFrom(netip.AddrFrom16(from.Addr).WithZone(zones.name(from.Scope_id)), windows.Ntohs(from.Port))
}

func (c *winsockConn) read(d *datagram) error {
	c.reading.Lock()
	defer c.reading.Unlock()
	if c.closed {
		return net.ErrClosed
	}
	c.buffer = windows.WSABuf{Len: uint32(len(d.data)), Buf: &d.data[0]}
	c.flags = 0
	c.fromBytes = int32(unsafe.Sizeof(c.from))
	err := windows.WSARecvFrom(c.socket, &c.buffer, 1, &c.size, &c.flags, &c.from, &c.fromBytes, &c.pending, nil)
	if errors.Is(err, windows.ERROR_IO_PENDING) {
		err = c.await()
	}
	if err != nil {
		return err
	}
	d.size, d.from = int(c.size), c.sender()
	return nil
}

// await returns only once the system has let go of the pending read's buffers.
func (c *winsockConn) await() error {
	first, err := windows.WaitForMultipleObjects([]windows.Handle{c.pending.HEvent, c.closing}, false, windows.INFINITE)
	arrived := err == nil && first == windows.WAIT_OBJECT_0
	if !arrived {
		_ = windows.CancelIoEx(c.socket, &c.pending)
	}
	err = windows.WSAGetOverlappedResult(c.socket, &c.pending, &c.size, true, &c.flags)
	if !arrived {
		return net.ErrClosed
	}
	return err
}

func (c *winsockConn) write(d transport.Datagram) error {
	return windows.Sendto(c.socket, d.Data, 0, c.sockaddr(d.To))
}

func (c *winsockConn) Close() error {
	_ = windows.SetEvent(c.closing)
	c.reading.Lock()
	defer c.reading.Unlock()
	c.closed = true
	_ = windows.CloseHandle(c.closing)
	_ = windows.CloseHandle(c.pending.HEvent)
	return windows.Closesocket(c.socket)
}
