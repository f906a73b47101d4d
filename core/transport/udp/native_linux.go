package udp

import (
	"net/netip"
	"os"
	"slices"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/salient-net/salient/core/transport"
)

const (
	// maxReads limits the system calls of one Receive when every datagram read is dropped.
	maxReads = 16
	// datagramCostBytes is what a network card's driver typically charges to the socket's buffer for a
	// datagram, however small.
	datagramCostBytes = 2304
	// headBytes is large enough for nearly every datagram that a server gets.
	headBytes = 128
)

// mmsghdr is the kernel's struct of that name.
type mmsghdr struct {
	header unix.Msghdr
	length uint32
}

// A timestamp is the control message of SO_TIMESTAMPNS.
type timestamp struct {
	header unix.Cmsghdr
	at     unix.Timespec
}

// A readSlot receives a datagram's first bytes; the rest goes to a tail. So a batch of small datagrams
// touches little memory.
type readSlot struct {
	from    rawAddress
	vectors [2]unix.Iovec
	// control has room for the messages that the kernel may add, which come in this order.
	control struct {
		timestamp  timestamp
		packetInfo packetInfo
	}
	head [headBytes]byte
}

type tail [transport.MaxDatagram - headBytes]byte

type writeSlot struct {
	to         rawAddress
	vector     unix.Iovec
	packetInfo packetInfo
}

// A rawSocket stays outside Go's network poller: its owner polls anyway, so waking a thread for
// each datagram would be wasted. Its calls cannot block, so they skip the scheduler too.
type rawSocket struct {
	fd          int
	family      uint16
	remote      netip.AddrPort // set for a client's socket
	connected   bool
	timestamped bool
	bufferBytes int
	// reads and writes count system calls.
	reads, writes int

	headers []mmsghdr
	slots   []readSlot
	tails   []tail
	// slots[next:filled] have been read from the kernel and not yet handed out.
	next, filled   int
	readAt, waited time.Duration
	clock          timestampClock
	localIP        netip.Addr

	writeHeaders []mmsghdr
	writeSlots   []writeSlot
}

func openNative(o options) (systemSocket, netip.AddrPort, error) {
	family := uint16(unix.AF_INET6)
	if isIPv4(o.local) {
		family = unix.AF_INET
	}
	fd, err := unix.Socket(int(family), unix.SOCK_DGRAM|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, netip.AddrPort{}, os.NewSyscallError("socket", err)
	}
	local, err := configure(fd, o)
	if err != nil {
		_ = unix.Close(fd)
		return nil, netip.AddrPort{}, err
	}
	s := &rawSocket{
		fd: fd, family: family, remote: o.remote, connected: staysConnected(o.remote),
		headers: make([]mmsghdr, o.batch), slots: make([]readSlot, o.batch), tails: make([]tail, o.batch),
		writeHeaders: make([]mmsghdr, o.batch), writeSlots: make([]writeSlot, o.batch),
	}
	// These options are not essential. Without timestamps arrival times are less exact, and without a known buffer size
	// the socket is read more often.
	s.timestamped = o.timestamped && unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_TIMESTAMPNS, 1) == nil
	s.bufferBytes, _ = unix.GetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF)
	for i := range o.batch {
		s.link(i)
	}
	return s, local, nil
}

// link points the i-th read and write headers at their buffers.
func (s *rawSocket) link(i int) {
	slot, header := &s.slots[i], &s.headers[i].header
	slot.vectors[0].Base = &slot.head[0]
	slot.vectors[1].Base = &s.tails[i][0]
	slot.vectors[0].SetLen(len(slot.head))
	slot.vectors[1].SetLen(len(s.tails[i]))
	header.Name = (*byte)(unsafe.Pointer(&slot.from))
	header.Namelen = unix.SizeofSockaddrInet6
	header.Iov = &slot.vectors[0]
	header.SetIovlen(len(slot.vectors))
	header.Control = (*byte)(unsafe.Pointer(&slot.control))
	header.SetControllen(int(unsafe.Sizeof(slot.control)))

	out, header := &s.writeSlots[i], &s.writeHeaders[i].header
	header.Iov = &out.vector
	header.SetIovlen(1)
	// A connected socket leaves the address out, so that the kernel reuses its cached route.
	if !s.connected {
		header.Name = (*byte)(unsafe.Pointer(&out.to))
		header.Namelen = unix.SizeofSockaddrInet6
	}
}

func configure(fd int, o options) (netip.AddrPort, error) {
	// The kernel caps these at net.core.rmem_max and wmem_max; a smaller buffer still works.
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, o.bufferBytes)
	_ = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_SNDBUF, o.bufferBytes)
	if o.dualStack() {
		if err := unix.SetsockoptInt(fd, unix.IPPROTO_IPV6, unix.IPV6_V6ONLY, 0); err != nil {
			return netip.AddrPort{}, os.NewSyscallError("setsockopt", err)
		}
	}
	if o.everyAddress() {
		if err := enablePacketInfo(uintptr(fd), o.dualStack()); err != nil {
			return netip.AddrPort{}, err
		}
	}
	if o.remote.IsValid() && !staysConnected(o.remote) {
		// Connecting for a moment tells whether there is a route.
		if err := unix.Connect(fd, sockaddr(o.remote)); err != nil {
			return netip.AddrPort{}, os.NewSyscallError("connect", err)
		}
		disconnect(fd)
	}
	if err := unix.Bind(fd, sockaddr(o.local)); err != nil {
		return netip.AddrPort{}, os.NewSyscallError("bind", err)
	}
	if staysConnected(o.remote) {
		if err := unix.Connect(fd, sockaddr(o.remote)); err != nil {
			return netip.AddrPort{}, os.NewSyscallError("connect", err)
		}
	}
	name, err := unix.Getsockname(fd)
	if err != nil {
		return netip.AddrPort{}, os.NewSyscallError("getsockname", err)
	}
	return netip.AddrPortFrom(o.local.Addr(), portOf(name)), nil
}

// staysConnected reports whether a client's socket is connected to its server, which makes sending cheaper. A
// connected IPv6 socket would go on sending, with no error, from an address that the machine has lost.
func staysConnected(remote netip.AddrPort) bool { return isIPv4(remote) || remote.Addr().IsLoopback() }

// disconnect undoes a connect, and frees the port that the kernel chose.
func disconnect(fd int) {
	none := rawAddress{Family: unix.AF_UNSPEC}
	_, _, _ = unix.RawSyscall(unix.SYS_CONNECT, uintptr(fd), uintptr(unsafe.Pointer(&none)), unsafe.Sizeof(none))
}

func (s *rawSocket) Receive(now time.Duration, buf []byte) (int, netip.AddrPort, bool) {
	for range maxReads {
		for s.next < s.filled {
			slot := &s.slots[s.next]
			tail := &s.tails[s.next]
			message := &s.headers[s.next]
			s.next++
			s.takeControl(now, &message.header, slot)
			size := int(message.length)
			from := slot.from.get()
			stranger := s.remote.IsValid() && from != s.remote // possible while the socket is not connected
			if message.header.Flags&unix.MSG_TRUNC == 0 && size <= len(buf) && !stranger {
				copy(buf[copy(buf[:size], slot.head[:]):size], tail[:])
				return size, from, true
			}
		}
		if !s.read(now) {
			break
		}
	}
	return 0, netip.AddrPort{}, false
}

// takeControl reads a datagram's control messages. It also resets the header's control length, which the
// kernel shortened, for the next read.
func (s *rawSocket) takeControl(now time.Duration, header *unix.Msghdr, slot *readSlot) {
	control := unsafe.Slice(header.Control, header.Controllen)
	header.SetControllen(int(unsafe.Sizeof(slot.control)))
	s.waited = 0
	if st := &slot.control.timestamp; len(control) > 0 && st.header.Level == unix.SOL_SOCKET && st.header.Type == unix.SCM_TIMESTAMPNS {
		s.waited = s.clock.waited(now, st.at.Nano())
		control = control[unsafe.Sizeof(*st):]
	}
	s.localIP = localIPOf(control)
}

func (s *rawSocket) LocalIP() netip.Addr   { return s.localIP }
func (s *rawSocket) Waited() time.Duration { return s.waited }
func (s *rawSocket) backlog() int          { return s.bufferBytes / datagramCostBytes }

// read refills the slots, and reports whether anything came.
func (s *rawSocket) read(now time.Duration) bool {
	// If the last batch was not full, it emptied the kernel's queue, so another call in the same poll would be wasted.
	emptied := s.filled > 0 && s.filled < len(s.slots) && now == s.readAt
	s.next = 0
	s.filled = 0
	s.readAt = now
	if emptied {
		return false
	}
	if s.timestamped {
		s.clock.set(now) // read the clock before the system call, which takes a while
	}
	s.reads++
	count, _, errno := unix.RawSyscall6(unix.SYS_RECVMMSG, uintptr(s.fd),
		uintptr(unsafe.Pointer(&s.headers[0])), uintptr(len(s.headers)), 0, 0, 0)
	if errno != 0 {
		// Either nothing is waiting, or an ICMP error arrived. Anyone can forge those, so they never end a connection.
		return false
	}
	s.filled = int(count)
	return true
}

func (s *rawSocket) Send(_ time.Duration, to netip.AddrPort, data []byte) {
	s.writeSlots[0].to.set(s.family, to)
	header := &s.writeHeaders[0].header
	s.writes++
	_, _, errno := unix.RawSyscall6(unix.SYS_SENDTO, uintptr(s.fd), uintptr(unsafe.Pointer(unsafe.SliceData(data))),
		uintptr(len(data)), 0, uintptr(unsafe.Pointer(header.Name)), uintptr(header.Namelen))
	s.recoverFrom(errno)
}

// recoverFrom handles a send's error, which usually just means a lost datagram. But a connected socket keeps
// its first source address, and fails for good once the machine loses that address, as on a change from Wi-Fi
// to a cable. Reconnecting makes the kernel choose a new one.
func (s *rawSocket) recoverFrom(errno unix.Errno) {
	noRoute := errno == unix.ENETUNREACH || errno == unix.EINVAL || errno == unix.EDESTADDRREQ
	if !noRoute || !s.connected {
		return
	}
	disconnect(s.fd)
	_ = unix.Connect(s.fd, sockaddr(s.remote)) // while there is no network, each send tries again
}

func (s *rawSocket) SendBatch(now time.Duration, batch []transport.Datagram) {
	if len(batch) == 1 && !batch[0].From.IsValid() { // the plain call is cheaper
		s.Send(now, batch[0].To, batch[0].Data)
		return
	}
	for part := range slices.Chunk(batch, len(s.writeSlots)) {
		for i, d := range part {
			slot := &s.writeSlots[i]
			slot.to.set(s.family, d.To)
			slot.vector.Base = unsafe.SliceData(d.Data)
			slot.vector.SetLen(len(d.Data))
			control := slot.packetInfo.sendFrom(d.From)
			s.writeHeaders[i].header.Control = unsafe.SliceData(control)
			s.writeHeaders[i].header.SetControllen(len(control))
		}
		for done := 0; done < len(part); {
			s.writes++
			count, _, errno := unix.RawSyscall6(unix.SYS_SENDMMSG, uintptr(s.fd),
				uintptr(unsafe.Pointer(&s.writeHeaders[done])), uintptr(len(part)-done), 0, 0, 0)
			if header := &s.writeHeaders[done].header; header.Controllen > 0 && (errno == unix.ENETUNREACH || errno == unix.EINVAL) {
				// From may be a broadcast address, which can receive a query but cannot be a reply's source.
				header.SetControllen(0)
				continue
			}
			// The kernel stops at the first datagram that it cannot send. Skip that one, and send the rest.
			if errno != 0 || count == 0 {
				s.recoverFrom(errno)
				count = 1
			}
			done += int(count)
		}
		for i := range part {
			s.writeSlots[i].vector.Base = nil // drop the reference to the caller's data
		}
	}
}

func (s *rawSocket) Close() error { return os.NewSyscallError("close", unix.Close(s.fd)) }
