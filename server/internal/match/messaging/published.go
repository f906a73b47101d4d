package messaging

// Published returns the data that was last published under a name in this match, or nil. The caller must not change it.
func (h *Hub) Published(name string) []byte {
	for _, note := range h.published {
		if note.Name == name {
			return note.Data
		}
	}
	return nil
}
