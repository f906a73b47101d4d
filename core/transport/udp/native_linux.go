package udp

import (
	"encoding/binary"
	"net/netip"
	"os"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/salient-net/salient/core/transport"
)

const (
	// maxReads bounds the system calls of one Receive, when all that they bring is dropped.
	maxReads = 16
	// datagramCostBytes is what a network card's driver typically charges to the socket's buffer for a
	// datagram, however small.
	datagramCostBytes = 2304
	// headBytes holds nearly every datagram that a server gets.
	headBytes = 128
)

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	header unix.Msghdr
	length uint32
}

// A stamp is the control message of SO_TIMESTAMPNS.
type stamp struct {
	header unix.Cmsghdr
	at     unix.Timespec
}

// A readSlot takes a datagram in two parts, so that a batch of small ones touches little memory.
type readSlot struct {
	from    unix.RawSockaddrInet4
	vectors [2]unix.Iovec
	stamp   stamp
	head    [headBytes]byte
}

type tail [transport.MaxDatagram - headBytes]byte

type writeSlot struct {
	to     unix.RawSockaddrInet4
	vector unix.Iovec
}

// A rawSocket stays outside Go's network poller: its owner polls anyway, so waking a thread for
// each datagram would be wasted. Its calls cannot block, so they skip the scheduler too.
type rawSocket struct {
	fd                 int
	connected, stamped bool
	bufferBytes        int
	// calls counts those into the kernel.
	calls int

	headers []mmsghdr
	slots   []readSlot
	tails   []tail
	// slots[next:filled] have been read from the kernel and not yet handed out.
	next, filled   int
	readAt, waited time.Duration
	watch          stopwatch

	writeHeaders []mmsghdr
	writeSlots   []writeSlot
}

func openNative(o options) (systemSocket, netip.AddrPort, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, netip.AddrPort{}, os.NewSyscallError("socket", err)
	}
	local, err := configure(fd, o)
	if err != nil {
		_ = unix.Close(fd)
		return nil, netip.AddrPort{}, err
	}
	s := &rawSocket{
		fd: fd, connected: o.remote.IsValid(),
		headers: make([]mmsghdr, o.batch), slots: make([]readSlot, o.batch), tails: make([]tail, o.batch),
		writeHeaders: make([]mmsghdr, o.batch), writeSlots: make([]writeSlot, o.batch),
	}
	// Without stamps or a known size the socket still works: it is read more often, or less exactly.
	s.stamped = o.stamped && unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) == nil
	s.bufferBytes, _ = unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
	for i := range o.batch {
		s.link(i)
	}
	return s, local, nil
}

// link points one header of each direction at its slot.
func (s *rawSocket) link(i int) {
	slot, header := &s.slots[i], &s.headers[i].header
	slot.vectors[0].Base, slot.vectors[1].Base = &slot.head[0], &s.tails[i][0]
	slot.vectors[0].SetLen(len(slot.head))
	slot.vectors[1].SetLen(len(s.tails[i]))
	header.Name, header.Namelen = (*byte)(unsafe.Pointer(&slot.from)), unix.SizeofSockaddrInet4
	header.Iov = &slot.vectors[0]
	header.SetIovlen(len(slot.vectors))
	if s.stamped {
		header.Control = (*byte)(unsafe.Pointer(&slot.stamp))
		header.SetControllen(int(unsafe.Sizeof(slot.stamp)))
	}

	out, header := &s.writeSlots[i], &s.writeHeaders[i].header
	header.Iov = &out.vector
	header.SetIovlen(1)
	// With no address, a connected socket reuses its route.
	if !s.connected {
		header.Name, header.Namelen = (*byte)(unsafe.Pointer(&out.to)), unix.SizeofSockaddrInet4
	}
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
			slot, tail, message := &s.slots[s.next], &s.tails[s.next], &s.headers[s.next]
			s.next++
			if s.stamped {
				s.takeStamp(now, &message.header, &slot.stamp)
			}
			if size := int(message.length); message.header.Flags&unix.MSG_TRUNC == 0 && size <= len(buf) {
				copy(buf[copy(buf[:size], slot.head[:]):size], tail[:])
				return size, netip.AddrPortFrom(netip.AddrFrom4(slot.from.Addr), swapPort(slot.from.Port)), true
			}
		}
		if !s.read(now) {
			break
		}
	}
	return 0, netip.AddrPort{}, false
}

// takeStamp also readies the header for the next read, as the kernel has set its length to what it used.
func (s *rawSocket) takeStamp(now time.Duration, header *unix.Msghdr, st *stamp) {
	if s.waited = 0; header.Controllen != 0 && st.header.Type == unix.SCM_TIMESTAMPNS {
		s.waited = s.watch.waited(now, st.at.Nano())
	}
	header.SetControllen(int(unsafe.Sizeof(*st)))
}

func (s *rawSocket) Waited() time.Duration { return s.waited }
func (s *rawSocket) backlog() int          { return s.bufferBytes / datagramCostBytes }

// read refills the slots, and reports whether anything came.
func (s *rawSocket) read(now time.Duration) bool {
	// A short batch emptied the kernel's queue, so asking again in the same poll is a wasted call.
	emptied := s.filled > 0 && s.filled < len(s.slots) && now == s.readAt
	s.next, s.filled, s.readAt = 0, 0, now
	if emptied {
		return false
	}
	if s.stamped {
		s.watch.set(now) // before the call, which takes a while
	}
	s.calls++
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

func rawAddress(to netip.AddrPort) unix.RawSockaddrInet4 {
	return unix.RawSockaddrInet4{Family: unix.AF_INET, Port: swapPort(to.Port()), Addr: to.Addr().As4()}
}

func (s *rawSocket) Send(_ time.Duration, to netip.AddrPort, data []byte) {
	s.writeSlots[0].to = rawAddress(to)
	header := &s.writeHeaders[0].header
	s.calls++
	// A failed send is one more lost datagram.
	_, _, _ = unix.RawSyscall6(unix.SYS_SENDTO, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))),
		uintptr(len(data)), 0, uintptr(unsafe.Pointer(header.Name)), uintptr(header.Namelen))
}

func (s *rawSocket) SendBatch(now time.Duration, batch []transport.Datagram) {
	if len(batch) == 1 { // the plain call is cheaper
		s.Send(now, batch[0].To, batch[0].Data)
		return
	}
	for part := range slices.Chunk(batch, len(s.writeSlots)) {
		for i, d := range part {
			slot := &s.writeSlots[i]
			slot.to, slot.vector.Base = rawAddress(d.To), unsafe.SliceData(d.Data)
			slot.vector.SetLen(len(d.Data))
		}
		for done := 0; done < len(part); {
			s.calls++
			count, _, errno := unix.RawSyscall6(unix.SYS_SENDMMSG, uintptr(s.fd),
				uintptr(unsafe.Pointer(&s.writeHeaders[done])), uintptr(len(part)-done), 0, 0, 0)
			// The kernel stops at a datagram that it cannot send. That one is lost, and the rest must not be.
			if errno != 0 || count == 0 {
				count = 1
			}
			done += int(count)
		}
		for i := range part {
			s.writeSlots[i].vector.Base = nil // the data is not ours to keep
		}
	}
}

func (s *rawSocket) Close() error { return os.NewSyscallError("close", unix.Close(s.fd)) }
