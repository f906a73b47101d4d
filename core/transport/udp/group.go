package udp

import "slices"

// A Group polls many sockets in one system call, which is cheaper than reading each only to find it empty.
// The zero value is ready to use.
type Group struct {
	members []Member
	sockets []*Socket
	system  systemGroup
}

// A Member is a *Socket or a *Fallback.
type Member interface {
	// join marks the member's open sockets as grouped, and appends them.
	join(sockets []*Socket) []*Socket
}

// Add puts a socket in the group. Once its Receive has found it empty, it is not read again until a Check finds data.
func (g *Group) Add(m Member) {
	g.members = append(g.members, m)
	g.sockets = m.join(g.sockets)
}

// Check finds the sockets that have a datagram waiting. None of them may be in use meanwhile.
func (g *Group) Check() {
	g.sockets = g.sockets[:0]
	for _, m := range g.members {
		g.sockets = m.join(g.sockets)
	}
	g.system.check(g.sockets)
}

func (s *Socket) join(sockets []*Socket) []*Socket {
	s.grouped = true
	return append(sockets, s)
}

func (f *Fallback) join(sockets []*Socket) []*Socket {
	for _, p := range f.paths {
		if p.socket != nil {
			sockets = p.socket.join(sockets)
		}
	}
	return sockets
}

// Waiting reports whether Receive may have something to give.
func (s *Socket) Waiting() bool { return !s.empty && !s.closed }

// Waiting reports whether Receive may have something to give.
func (f *Fallback) Waiting() bool {
	return slices.ContainsFunc(f.paths, func(p path) bool { return p.socket != nil && p.socket.Waiting() })
}
