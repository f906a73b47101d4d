package dial

import (
	"bytes"
	"slices"
	"sync"
)

// memory is a storage that lasts as long as the process.
type memory struct {
	limitBytes int

	mu sync.Mutex
	// files starts with the least recently used.
	files []memoryFile
}

type memoryFile struct {
	name string
	data []byte
}

func (m *memory) take(name string) ([]byte, bool) {
	i := slices.IndexFunc(m.files, func(f memoryFile) bool { return f.name == name })
	if i < 0 {
		return nil, false
	}
	data := m.files[i].data
	m.files = slices.Delete(m.files, i, i+1)
	return data, true
}

func (m *memory) put(name string, data []byte) {
	m.files = append(m.files, memoryFile{name, data})
	for total, i := 0, len(m.files)-1; i >= 0; i-- {
		total += len(m.files[i].data)
		if total > m.limitBytes || len(m.files)-i > maxFiles {
			m.files = slices.Delete(m.files, 0, i+1)
			return
		}
	}
}

func (m *memory) read(name string) ([]byte, bool) {
	m.mu.Lock()
	data, ok := m.take(name)
	if ok {
		m.put(name, data)
	}
	m.mu.Unlock()
	return bytes.Clone(data), ok // outside the lock, as bytes once held are never written again
}

func (m *memory) write(name string, data []byte) error {
	data = bytes.Clone(data)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.take(name)
	m.put(name, data)
	return nil
}

func (m *memory) extend(name string, offset int, data []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if held, ok := m.take(name); ok {
		if known := len(held) - offset; known >= 0 && known < len(data) {
			held = append(held, data[known:]...)
		}
		m.put(name, held)
	}
	return nil
}

func (m *memory) remove(name string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.take(name)
}
