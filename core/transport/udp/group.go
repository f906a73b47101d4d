package udp

// A Group is many sockets of one owner, who asks the system about all of them at once rather than
// read each to find it empty. The zero value is ready.
type Group struct {
	sockets []*Socket
	system  systemGroup
}

// Add makes a socket's Receive give nothing, once it has run dry, until a Check finds more.
func (g *Group) Add(s *Socket) {
	g.sockets = append(g.sockets, s)
	s.grouped = true
}

// Check notes which sockets have a datagram waiting. None of them may be in use meanwhile.
func (g *Group) Check() { g.system.check(g.sockets) }

// Waiting reports whether Receive may have something to give.
func (s *Socket) Waiting() bool { return !s.empty && !s.closed }
