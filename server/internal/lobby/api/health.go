package api

import "sync"

// healthLifeMs is how old the answer of /healthz may be. Anyone may ask, and finding out takes a write.
const healthLifeMs = 500

type health struct {
	sync.Mutex
	err       error
	checkedMs int64
}

func checkHealth(c *call) (any, error) {
	h := &c.health
	h.Lock()
	defer h.Unlock()
	if c.store.NowMs()-h.checkedMs >= healthLifeMs {
		h.err = c.store.Sync(c.ctx)
		h.checkedMs = c.store.NowMs()
	}
	return map[string]string{"status": "ok"}, h.err
}
