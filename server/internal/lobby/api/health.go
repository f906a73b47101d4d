package api

import "sync"

// healthCacheMs is how long the result of /healthz is cached. Anyone may call it, and each real check writes
// to the database.
const healthCacheMs = 500

type health struct {
	sync.Mutex
	err       error
	checkedMs int64
}

func checkHealth(c *call) (any, error) {
	h := &c.health
	h.Lock()
	defer h.Unlock()
	if c.store.NowMs()-h.checkedMs >= healthCacheMs {
		h.err = c.store.Sync(c.ctx)
		h.checkedMs = c.store.NowMs()
	}
	return map[string]string{"status": "ok"}, h.err
}
