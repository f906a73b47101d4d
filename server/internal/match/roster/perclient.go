package roster

// A PerClient holds one part's state for each client. No other part can reach that state, and it
// lasts exactly as long as the Client does.
type PerClient[T any] struct{ index int }

// NewPerClient has each client start with a zero T. It must be called before the first client is made.
func NewPerClient[T any](r *Roster) PerClient[T] {
	r.newStates = append(r.newStates, func() any { return new(T) })
	return PerClient[T]{len(r.newStates) - 1}
}

// Of returns a client's state. Workers may call it at the same time.
func (p PerClient[T]) Of(c *Client) *T { return c.states[p.index].(*T) }
