package securehttp

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"testing"
)

const secret = "open sesame"

func identity(t *testing.T, key string) *Identity {
	t.Helper()
	id, err := NewIdentity(key)
	if err != nil {
		t.Fatal(err)
	}
	return id
}

// serve answers on loopback, and has every request seem to come from an address.
func serve(t *testing.T, id *Identity, from string, handle http.HandlerFunc) (url string) {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.RemoteAddr = from
		handle(w, r)
	}))
	server.Listener = id.Listen(server.Listener)
	server.Config.ConnContext = ConnContext
	server.Start()
	t.Cleanup(server.Close)
	return server.URL
}

func guarded(g *Guard) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if err := g.Check(w, r); err != nil {
			http.Error(w, err.Error(), http.StatusUnauthorized)
		}
	}
}

func prove(t *testing.T, url string, realm Realm, secret string) (int, error) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	response, err := Do(request, realm, secret)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

// curl sends a header as it is, and trusts any certificate.
func curl(t *testing.T, url, authorization string) (status int, challenges string) {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	request.Header.Set("Authorization", authorization)
	response, err := (&http.Transport{DisableKeepAlives: true, TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}).RoundTrip(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, strings.Join(response.Header.Values("WWW-Authenticate"), ", ")
}

func withTLS(url string) string { return strings.Replace(url, "http:", "https:", 1) }

func TestAProofOpensOnlyItsOwnRealmWithTheRightSecret(t *testing.T) {
	id := identity(t, "key")
	url := serve(t, id, "192.0.2.1:1", guarded(id.Guard(Admin, secret)))
	silent, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	for _, c := range []struct {
		realm  Realm
		secret string
		want   int
	}{{Admin, secret, 200}, {Admin, secret + "!", 401}, {Admin, "", 401}, {Spectators, secret, 401}} {
		if status, err := prove(t, url, c.realm, c.secret); status != c.want {
			t.Errorf("%+v: %d, %v", c, status, err)
		}
	}
	if status, err := prove(t, serve(t, id, "127.0.0.1:1", guarded(id.Guard(Admin, ""))), Admin, ""); status != 401 {
		t.Errorf("with no secret on either side: %d, %v", status, err)
	}
}

func TestTheSecretItselfIsTakenOnlyInsideTLSOrOnLoopback(t *testing.T) {
	id := identity(t, "key")
	for realm, header := range map[Realm]string{Admin: "Bearer " + secret, Spectators: "Basic Om9wZW4gc2VzYW1l"} {
		near := serve(t, id, "127.0.0.1:1", guarded(id.Guard(realm, secret)))
		far := serve(t, id, "192.0.2.1:1", guarded(id.Guard(realm, secret)))
		for _, url := range []string{near, withTLS(near), withTLS(far)} {
			right, _ := curl(t, url, header)
			wrong, challenges := curl(t, url, header[:len(header)-4])
			if right != 200 || wrong != 401 || !strings.HasPrefix(challenges, realm.usualScheme()) {
				t.Errorf("%s at %s: %d and %d, asking for %s", realm, url, right, wrong, challenges)
			}
		}
		if status, challenges := curl(t, far, header); status != 401 || challenges != scheme {
			t.Errorf("%s in clear from afar: %d, asking for %s", realm, status, challenges)
		}
	}
}

func TestAnImpostorGetsNothingThatOpensTheServer(t *testing.T) {
	id := identity(t, "key")
	genuine := serve(t, id, "192.0.2.1:1", guarded(id.Guard(Admin, secret)))
	// The impostor even has the server's key, so only the connection differs.
	heard := make(chan *http.Request, 1)
	impostor := serve(t, id, "192.0.2.1:1", func(w http.ResponseWriter, r *http.Request) {
		heard <- r.Clone(t.Context())
		w.Header().Set(serverProofHeader, strings.TrimPrefix(r.Header.Get("Authorization"), scheme+" "))
	})
	if _, err := prove(t, impostor, Admin, secret); !errors.Is(err, ErrImpostor) {
		t.Errorf("its answer: %v", err)
	}
	request := <-heard
	if dump, _ := httputil.DumpRequest(request, false); strings.Contains(string(dump), secret) {
		t.Errorf("it heard %s", dump)
	}
	for _, url := range []string{genuine, withTLS(genuine)} {
		if status, _ := curl(t, url, request.Header.Get("Authorization")); status != 401 {
			t.Errorf("the relayed proof got %d", status)
		}
	}
	if _, err := prove(t, withTLS(impostor), Admin, secret); err == nil || len(heard) > 0 {
		t.Errorf("a certificate that no authority vouches for: %v", err)
	}
}

func TestAServerWithoutTLSIsSentNoRequest(t *testing.T) {
	plain := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		t.Errorf("it got %v", r.Header)
	}))
	defer plain.Close()
	if _, err := prove(t, plain.URL, Admin, secret); err == nil || !strings.Contains(err.Error(), "does not speak TLS") {
		t.Error(err)
	}
}

func TestThePinDependsOnTheServersKeyAlone(t *testing.T) {
	if pin := identity(t, "key").Pin(); pin != identity(t, "key").Pin() || pin == identity(t, "other").Pin() {
		t.Error(pin)
	}
}
