package udp

import "golang.org/x/sys/unix"

// systemGroup uses poll with no timeout, which registers nothing with the sockets. With epoll, each datagram
// sent over loopback would cost its sender a notification.
type systemGroup struct{ fds []unix.PollFd }

func (g *systemGroup) check(sockets []*Socket) {
	g.fds = g.fds[:0]
	for _, s := range sockets {
		fd := -1 // poll ignores a negative descriptor
		if raw, ok := s.system.(*rawSocket); ok && !s.closed {
			fd = raw.fd
		}
		g.fds = append(g.fds, unix.PollFd{Fd: int32(fd), Events: unix.POLLIN})
	}
	_, err := unix.Poll(g.fds, 0)
	for i, s := range sockets {
		// Only Receive marks a socket empty, as it may hold datagrams that it has already read from the kernel.
		s.empty = s.empty && err == nil && g.fds[i].Fd >= 0 && g.fds[i].Revents == 0
	}
}
