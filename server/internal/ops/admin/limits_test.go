package admin

import (
	"net/http"
	"testing"
	"testing/synctest"
)

type slowLoader struct {
	Match
	loaded chan struct{}
}

func (l slowLoader) ChangeMap(string) error {
	<-l.loaded
	return nil
}

func TestOneMapIsLoadedAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, loaded := newScene(token), make(chan struct{})
		s.api.match = slowLoader{s, loaded}
		change := func(want int) {
			if status, body := s.call(http.MethodPost, "/v1/map", "Bearer "+token, `{"map": "valley"}`); status != want {
				t.Errorf("got %d %s, want %d", status, body, want)
			}
		}
		go change(http.StatusOK)
		synctest.Wait()
		change(http.StatusConflict)
		close(loaded)
		synctest.Wait()
		change(http.StatusOK)
	})
}
