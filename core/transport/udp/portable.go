package udp

import (
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/salient-net/salient/core/transport"
)

type datagram struct {
	from    netip.AddrPort
	localIP netip.Addr
	size    int
	at      time.Time
	// The buffer is one byte over the limit, so that an oversized datagram can be detected.
	data [transport.MaxDatagram + 1]byte
}

// A blockingConn is a socket whose reads wait. Close ends a read with net.ErrClosed. One goroutine reads, and one writes.
type blockingConn interface {
	// read fills in all of d but the time.
	read(d *datagram) error
	write(d transport.Datagram) error
	Close() error
}

// A portableSocket makes a non-blocking socket of a blocking one, with a goroutine that reads ahead. A fixed
// set of buffers circulates between the two channels. When all are filled, datagrams wait in the kernel.
type portableSocket struct {
	conn         blockingConn
	free, filled chan *datagram
	stop, done   chan struct{}
	clock        timestampClock
	waited       time.Duration
	localIP      netip.Addr
}

func openPortable(o options) (systemSocket, netip.AddrPort, error) {
	conn, local, err := openConn(o)
	if err != nil {
		return nil, netip.AddrPort{}, err
	}
	s := &portableSocket{
		conn:   conn,
		free:   make(chan *datagram, o.backlog),
		filled: make(chan *datagram, o.backlog),
		stop:   make(chan struct{}),
		done:   make(chan struct{}),
	}
	buffers := make([]datagram, o.backlog)
	for i := range buffers {
		s.free <- &buffers[i]
	}
	go s.readAhead(o.remote)
	return s, local, nil
}

func unmap(addr netip.AddrPort) netip.AddrPort {
	return netip.AddrPortFrom(addr.Addr().Unmap(), addr.Port())
}

func (s *portableSocket) readAhead(only netip.AddrPort) {
	defer close(s.done)
	for {
		var d *datagram
		select {
		case d = <-s.free:
		case <-s.stop:
			return
		}
		err := s.conn.read(d)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		d.from, d.at = unmap(d.from), time.Now()
		// Other errors concern one datagram: Windows reports an oversized one that way.
		if err != nil || only.IsValid() && d.from != only {
			s.free <- d
			continue
		}
		s.filled <- d
	}
}

func (s *portableSocket) Receive(now time.Duration, buf []byte) (int, netip.AddrPort, bool) {
	for range len(s.filled) {
		d := <-s.filled
		fits, from := d.size <= len(buf), d.from
		n := copy(buf, d.data[:d.size])
		s.waited = s.clock.waited(now, d.at.UnixNano())
		s.localIP = d.localIP
		s.free <- d
		if fits {
			return n, from, true
		}
	}
	return 0, netip.AddrPort{}, false
}

func (s *portableSocket) Send(_ time.Duration, to netip.AddrPort, data []byte) {
	// A failed send is one more lost datagram.
	_ = s.conn.write(transport.Datagram{To: to, Data: data})
}

func (s *portableSocket) SendBatch(_ time.Duration, batch []transport.Datagram) {
	for _, d := range batch {
		_ = s.conn.write(d)
	}
}

func (s *portableSocket) Waited() time.Duration { return s.waited }
func (s *portableSocket) LocalIP() netip.Addr   { return s.localIP }
func (s *portableSocket) backlog() int          { return cap(s.filled) }

func (s *portableSocket) Close() error {
	close(s.stop)
	err := s.conn.Close()
	<-s.done
	return err
}
