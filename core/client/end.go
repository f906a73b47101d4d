package client

// End is Leave for a reason that only the session's owner knows of.
func (s *Session) End(ending Ending) { s.end(ending) }
