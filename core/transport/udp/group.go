package udp

// A Group polls many sockets in one system call, which is cheaper than reading each only to find it empty.
// The zero value is ready to use.
type Group struct {
	sockets []*Socket
	system  systemGroup
}

// Add puts a socket in the group. Once its Receive has found it empty, it is not read again until a Check finds data.
func (g *Group) Add(s *Socket) {
	g.sockets = append(g.sockets, s)
	s.grouped = true
}

// Check finds the sockets that have a datagram waiting. None of them may be in use meanwhile.
func (g *Group) Check() { g.system.check(g.sockets) }

// Waiting reports whether Receive may have something to give.
func (s *Socket) Waiting() bool { return !s.empty && !s.closed }
