package udp

import (
	"encoding/binary"
	"net/netip"
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/salient-net/salient/core/transport"
)

// maxReads bounds the system calls of one Receive, when all that they bring is dropped.
const maxReads = 16

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	header unix.Msghdr
	length uint32
}

type readSlot struct {
	from   unix.RawSockaddrInet4
	vector unix.Iovec
	data   [transport.MaxDatagram]byte
}

// A rawSocket stays outside Go's network poller: its owner polls anyway, so waking a thread for
// each datagram would be wasted. Its calls cannot block, so they skip the scheduler too.
type rawSocket struct {
	fd        int
	connected bool
	headers   []mmsghdr
	slots     []readSlot
	// slots[next:filled] have been read from the kernel and not yet handed out.
	next, filled int
	readAt       time.Duration
	to           unix.RawSockaddrInet4
}

func openNative(o options) (transport.Socket, netip.AddrPort, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, netip.AddrPort{}, os.NewSyscallError("socket", err)
	}
	local, err := configure(fd, o)
	if err != nil {
		_ = unix.Close(fd)
		return nil, netip.AddrPort{}, err
	}
	s := &rawSocket{fd: fd, connected: o.remote.IsValid(), headers: make([]mmsghdr, o.batch), slots: make([]readSlot, o.batch)}
	for i := range s.slots {
		slot, header := &s.slots[i], &s.headers[i].header
		slot.vector.Base = &slot.data[0]
		slot.vector.SetLen(len(slot.data))
		header.Name, header.Namelen = (*byte)(unsafe.Pointer(&slot.from)), unix.SizeofSockaddrInet4
		header.Iov = &slot.vector
		header.SetIovlen(1)
	}
	return s, local, nil
}

func configure(fd int, o options) (netip.AddrPort, error) {
	// The kernel caps these at net.core.rmem_max and wmem_max; a smaller buffer still works.
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, o.bufferBytes)
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, o.bufferBytes)
	if err := unix.Bind(fd, sockaddr(o.local)); err != nil {
		return netip.AddrPort{}, os.NewSyscallError("bind", err)
	}
	if o.remote.IsValid() {
		if err := unix.Connect(fd, sockaddr(o.remote)); err != nil {
			return netip.AddrPort{}, os.NewSyscallError("connect", err)
		}
	}
	name, err := unix.Getsockname(fd)
	if err != nil {
		return netip.AddrPort{}, os.NewSyscallError("getsockname", err)
	}
	bound := name.(*unix.SockaddrInet4)
	return netip.AddrPortFrom(netip.AddrFrom4(bound.Addr), uint16(bound.Port)), nil
}

func sockaddr(addr netip.AddrPort) *unix.SockaddrInet4 {
	return &unix.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}
}

// swapPort converts a port between this machine's byte order and the network's.
func swapPort(port uint16) uint16 {
	var b [2]byte
	binary.BigEndian.PutUint16(b[:], port)
	return binary.NativeEndian.Uint16(b[:])
}

func (s *rawSocket) Receive(now time.Duration, buf []byte) (int, netip.AddrPort, bool) {
	for range maxReads {
		for s.next < s.filled {
			slot, message := &s.slots[s.next], &s.headers[s.next]
			s.next++
			if message.header.Flags&unix.MSG_TRUNC == 0 && int(message.length) <= len(buf) {
				from := netip.AddrPortFrom(netip.AddrFrom4(slot.from.Addr), swapPort(slot.from.Port))
				return copy(buf, slot.data[:message.length]), from, true
			}
		}
		if !s.read(now) {
			break
		}
	}
	return 0, netip.AddrPort{}, false
}

// read refills the slots, and reports whether anything came.
func (s *rawSocket) read(now time.Duration) bool {
	// A short batch emptied the kernel's queue, so asking again in the same poll is a wasted call.
	emptied := s.filled > 0 && s.filled < len(s.slots) && now == s.readAt
	s.next, s.filled, s.readAt = 0, 0, now
	if emptied {
		return false
	}
	count, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(s.fd),
		uintptr(unsafe.Pointer(&s.headers[0])), uintptr(len(s.headers)), 0, 0, 0)
	if errno != 0 {
		// Either nothing waits, or an ICMP error came. Anyone can forge those, so only silence
		// ends a connection.
		return false
	}
	s.filled = int(count)
	return true
}

func (s *rawSocket) Send(_ time.Duration, to netip.AddrPort, data []byte) {
	// With no address, a connected socket reuses its route.
	var name *unix.RawSockaddrInet4
	var nameBytes uintptr
	if !s.connected {
		s.to = unix.RawSockaddrInet4{Family: unix.AF_INET, Port: swapPort(to.Port()), Addr: to.Addr().As4()}
		name, nameBytes = &s.to, unix.SizeofSockaddrInet4
	}
	// A failed send is one more lost datagram.
	_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))),
		uintptr(len(data)), 0, uintptr(unsafe.Pointer(name)), nameBytes)
}

func (s *rawSocket) Close() error { return os.NewSyscallError("close", unix.Close(s.fd)) }
