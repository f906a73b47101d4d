package udp

import "golang.org/x/sys/unix"

// With no time-out, poll leaves nothing behind in the sockets. An epoll set would, and on loopback the
// sender would pay for that with each datagram.
type systemGroup struct{ fds []unix.PollFd }

func (g *systemGroup) check(sockets []*Socket) {
	g.fds = g.fds[:0]
	for _, s := range sockets {
		fd := -1 // ignored
		if raw, ok := s.system.(*rawSocket); ok && !s.closed {
			fd = raw.fd
		}
		g.fds = append(g.fds, unix.PollFd{Fd: int32(fd), Events: unix.POLLIN})
	}
	_, err := unix.Poll(g.fds, 0)
	for i, s := range sockets {
		// What has been read ahead keeps a socket from being marked empty, until Receive has used it up.
		s.empty = s.empty && err == nil && g.fds[i].Fd >= 0 && g.fds[i].Revents == 0
	}
}
