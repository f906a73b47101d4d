package securehttp

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httputil"
	"strings"
	"testing"
)

func tokensGuarded(known ...Verifier) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if i := CheckTokens(w, r, known); i >= 0 {
			w.WriteHeader(http.StatusOK + i)
		} else {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}
}

func TestATokenIsKnownByItsVerifierWhichOpensNothing(t *testing.T) {
	id := identity(t, "key")
	first, second := NewToken(), NewToken()
	stored, _ := VerifierOf(second).MarshalText()
	var read Verifier
	if err := read.UnmarshalText(stored); err != nil {
		t.Fatal(err)
	}
	url := serve(t, id, "192.0.2.1:1", tokensGuarded(VerifierOf(first), read))
	for given, want := range map[string]int{first: 200, second: 201, NewToken(): 401, string(stored): 401, fmt.Sprintf("%x", read.hash): 401} {
		proven, err := prove(t, url, Admin, given)
		sent, _ := curl(t, withTLS(url), "Bearer "+given)
		inClear, _ := curl(t, url, "Bearer "+given)
		if proven != want || sent != want || inClear != 401 {
			t.Errorf("%s: %d (%v), %d and %d, want %d", given, proven, err, sent, inClear, want)
		}
	}
	if status, err := prove(t, serve(t, id, "192.0.2.1:1", guarded(id.Guard(Admin, first))), Admin, first); status != 200 {
		t.Errorf("as a guard's own secret: %d, %v", status, err)
	}
}

func TestAnImpostorGetsNothingOfAToken(t *testing.T) {
	id, token := identity(t, "key"), NewToken()
	heard := make(chan *http.Request, 1)
	impostor := serve(t, id, "192.0.2.1:1", func(_ http.ResponseWriter, r *http.Request) { heard <- r.Clone(t.Context()) })
	if _, err := prove(t, impostor, Admin, token); !errors.Is(err, ErrImpostor) {
		t.Errorf("its answer: %v", err)
	}
	request := <-heard
	dump, _ := httputil.DumpRequest(request, false)
	status, _ := curl(t, withTLS(serve(t, id, "192.0.2.1:1", tokensGuarded(VerifierOf(token)))), request.Header.Get("Authorization"))
	if status != 401 || strings.Contains(string(dump), token) {
		t.Errorf("the relayed proof got %d: %s", status, dump)
	}
}
