package lobby

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/salient-net/salient/core/internal/alloctest"
)

func mock(t *testing.T, handle http.HandlerFunc) *Client {
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	endpoint, err := NewEndpoint(server.URL, server.Client().Transport)
	if err != nil {
		t.Fatal(err)
	}
	return &Client{Endpoint: endpoint}
}

func answering(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func endless(w io.Writer) {
	for spaces, err := []byte(strings.Repeat(" ", 64<<10)), error(nil); err == nil; {
		_, err = w.Write(spaces)
	}
}

func TestABadAnswerIsRefusedCheaplyAndWithItsCause(t *testing.T) {
	for _, c := range []struct {
		want   string
		handle http.HandlerFunc
	}{
		{"over the limit of 4194304 bytes", func(w http.ResponseWriter, _ *http.Request) { endless(w) }},
		{"over the limit of 4194304 bytes", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			packer, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
			_, _ = io.CopyN(packer, strings.NewReader(strings.Repeat(" ", 5<<20)), 5<<20)
			packer.Close()
		}},
		{"1000000 values; the limit is 65536", answering(http.StatusOK, `{"items":[`+strings.Repeat("{},", 1e6)+`{}]}`)},
		{"not the expected JSON", answering(http.StatusOK, strings.Repeat("[", 1e6))},
		{"not the expected JSON", answering(http.StatusOK, `{"items":[{"players":1e999}]}`)},
		{"answered 502 Bad Gateway", answering(http.StatusBadGateway, "<html>")},
		{"answered 307", func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "/again", http.StatusTemporaryRedirect)
		}},
		{"a\ufffd[2Jb", answering(http.StatusForbidden, `{"code":"x","error":"a\u001b[2Jb`+strings.Repeat("b", 1e6)+`"}`)},
		{"cut off", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "99999999999") }},
	} {
		var err error
		client := mock(t, c.handle)
		if allocated := alloctest.Bytes(func() { _, err = client.Servers(t.Context(), nil) }); err == nil || !strings.Contains(err.Error(), c.want) || len(err.Error()) > 2000 || allocated > 48<<20 {
			t.Errorf("want %q; got %.200v after allocating %d MiB", c.want, err, allocated>>20)
		}
	}
}

func TestTheLargestRealAnswerIsTakenAndItsTextMadePrintable(t *testing.T) {
	line := Line{PlayerID: strings.Repeat("p", 64), Name: strings.Repeat(`,"\`, 10) + "\n"}
	body, _ := json.Marshal(Match{ServerName: "a\u202eb", Lines: slices.Repeat([]Line{line}, 2048)})
	got, err := mock(t, answering(http.StatusOK, string(body))).Match(t.Context(), "id")
	if err != nil || got.ServerName != "a\ufffdb" || len(got.Lines) != 2048 || got.Lines[2047].Name != line.Name[:30]+"\ufffd" {
		t.Errorf("%q with %d lines, %v", got.ServerName, len(got.Lines), err)
	}
}

// A direct is a RoundTripper that calls a handler with no network, so that a test can run in virtual time.
type direct func(*http.Request) (body string, stall bool)

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	body, stall := d(r)
	if stall {
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
}

func TestALobbyCannotMakeAClientHurryOrWaitForEver(t *testing.T) {
	for wait, want := range map[string]int{"-1": 1800, "9223372036854775807": 3, "86400000": 3, "": 12} {
		synctest.Test(t, func(t *testing.T) {
			calls := 0
			endpoint, _ := NewEndpoint("http://lobby.invalid", direct(func(*http.Request) (string, bool) {
				calls++
				return `{"state":"waiting","poll_after_ms":` + wait + `}`, wait == ""
			}))
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute-time.Millisecond)
			defer cancel()
			if _, err := (&Client{Endpoint: endpoint}).Follow(ctx); !errors.Is(err, context.DeadlineExceeded) || calls != want {
				t.Errorf("told to wait %q ms, asked %d times in three minutes: %v", wait, calls, err)
			}
		})
	}
}
