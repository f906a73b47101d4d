package api

import (
	"maps"
	"net/http/httptest"
	"net/netip"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"
)

// The tests in the parent folder check every request and response against the OpenAPI file.
func TestTheOpenAPIFileHasEveryRouteAndCodeAndNoOther(t *testing.T) {
	file, err := openapi3.NewLoader().LoadFromData(openAPI)
	if err == nil {
		err = file.Validate(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	served := map[string]access{}
	described := map[string]access{}
	for _, r := range routes {
		served[r.method+" "+r.path] = r.access
	}
	for path, item := range file.Paths.Map() {
		for method, operation := range item.Operations() {
			described[method+" "+path] = anyone
			for _, requirement := range *operation.Security {
				for scheme := range requirement {
					described[method+" "+path] = access(scheme)
				}
			}
		}
	}
	if diff := cmp.Diff(served, described); diff != "" {
		t.Errorf("-served +described:\n%s", diff)
	}
	var codes []string
	for _, code := range file.Components.Schemas["Error"].Value.Properties["code"].Value.Enum {
		codes = append(codes, code.(string))
	}
	slices.Sort(codes)
	if !slices.Equal(codes, slices.Sorted(maps.Keys(statuses))) {
		t.Errorf("the file has the codes %v", codes)
	}
}

func TestOnlyATrustedProxyMaySayWhomItSpeaksFor(t *testing.T) {
	proxies := []netip.Prefix{netip.MustParsePrefix("127.0.1.0/24")}
	for _, c := range []struct{ peer, forwarded, want string }{
		{"127.0.0.9:1", "127.0.0.5", "127.0.0.9"},
		{"127.0.1.1:1", "", "127.0.1.1"},
		{"127.0.1.1:1", "127.0.0.5", "127.0.0.5"},
		{"[::ffff:127.0.1.1]:1", "127.0.0.5:4000", "127.0.0.5"},
		{"127.0.1.1:1", "127.0.0.4, 127.0.0.5, 127.0.1.2", "127.0.0.5"},
		{"127.0.1.1:1", "127.0.0.4, nonsense", "127.0.1.1"},
		{"127.0.1.1:1", "2001:db8::5", "2001:db8::5"},
		{"127.0.1.1:1", "[2001:db8::5]", "2001:db8::5"},
		{"127.0.1.1:1", "[2001:db8::5]:4000", "2001:db8::5"},
	} {
		r := httptest.NewRequest("GET", "/", nil)
		r.RemoteAddr = c.peer
		r.Header.Set("X-Forwarded-For", c.forwarded)
		if got := clientAddress(r, proxies).String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
