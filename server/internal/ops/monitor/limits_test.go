package monitor

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
)

func TestScrapesDoNotPileUpBehindATickThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hang := make(chan struct{})
		started := false
		statuses := make(chan int, maxScrapes+1)
		handler := Handler(Config{Sample: func() Sample {
			if started {
				<-hang
			}
			return Sample{}
		}})
		started = true
		for range maxScrapes + 1 {
			go func() {
				response := httptest.NewRecorder()
				handler.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/metrics", nil))
				statuses <- response.Code
			}()
		}
		synctest.Wait()
		if len(statuses) != 1 {
			t.Errorf("%d were refused at once", len(statuses))
		}
		for range maxScrapes + 1 {
			if status := <-statuses; status != http.StatusServiceUnavailable {
				t.Errorf("got %d", status)
			}
		}
		close(hang)
	})
}
