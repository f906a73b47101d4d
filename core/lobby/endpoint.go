package lobby

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
)

const (
	callTimeout = 15 * time.Second
	// maxWait caps the retry delay that a lobby can ask for.
	maxWait = time.Minute
)

// An Error is the body of every error response.
type Error struct {
	// Code is one of a fixed set of words, for programs. Message is for people.
	Code    string `json:"code"`
	Message string `json:"error"`
	// Field is the part of the request that was wrong, if one was.
	Field string `json:"field,omitempty"`
	// Ban is set with the code "banned".
	Ban *Sanction `json:"ban,omitempty"`

	Status     int           `json:"-"`
	RetryAfter time.Duration `json:"-"`
}

func (e *Error) Error() string { return e.Message }

// Temporary reports whether the same request may succeed later.
func (e *Error) Temporary() bool {
	return e.Status == http.StatusRequestTimeout || e.Status == http.StatusTooManyRequests || e.Status >= http.StatusInternalServerError
}

// An Endpoint makes single calls to any route of a lobby.
type Endpoint struct {
	base   string
	policy hostPolicy
	client http.Client
}

// NewEndpoint takes a URL such as https://lobby.example.com. Requests carry secrets, so http:// works only
// for this machine; http+insecure:// allows plain HTTP to any host. A nil transport means NewTransport's.
// Only that one checks the address to which a host name resolves.
func NewEndpoint(address string, transport http.RoundTripper) (*Endpoint, error) {
	u, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"https", "http", InsecureScheme}, u.Scheme) || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("a lobby's address is http://HOST:PORT or https://HOST, with no password or query")
	}
	policy := anywhere
	if u.Scheme == "http" {
		policy = thisMachine
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		if err := policy.check(ip); err != nil {
			return nil, err
		}
	}
	if u.Scheme == InsecureScheme {
		u.Scheme = "http"
	}
	if transport == nil {
		transport = sharedTransport()
	}
	return &Endpoint{strings.TrimRight(u.String(), "/"), policy, http.Client{
		Transport: transport, Timeout: callTimeout,
		// Following a redirect would turn a POST into a GET, which could succeed without the POST being done.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Call sends in as JSON and decodes the response into out. Either may be nil, and bearer may be empty. An
// error response gives an *Error.
func (e *Endpoint) Call(ctx context.Context, method, path, bearer string, in, out any) error {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	ctx = context.WithValue(ctx, hostPolicyKey{}, e.policy)
	request, err := http.NewRequestWithContext(ctx, method, e.base+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	if in != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if bearer != "" {
		request.Header.Set("Authorization", "Bearer "+bearer)
	}
	response, err := e.client.Do(request)
	if err != nil || response.StatusCode >= http.StatusInternalServerError {
		// The host name may resolve to another address by now, and only a new connection looks it up.
		defer e.client.CloseIdleConnections()
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1)); err != nil {
		return fmt.Errorf("the lobby's answer is cut off: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		return responseError(response, body)
	}
	if out == nil {
		return nil
	}
	if err := decodeResponse(body, out); err != nil {
		return fmt.Errorf("%s does not answer as a lobby does: %w", e.base, err)
	}
	return nil
}

func clampWait(count int, unit time.Duration) time.Duration {
	return min(time.Duration(max(count, 0)), maxWait/unit) * unit
}

func responseError(response *http.Response, body []byte) *Error {
	var e Error
	if decodeResponse(body, &e) != nil || e.Code == "" { // the body may be a proxy's error page
		e = Error{Message: "the lobby's address answered " + response.Status}
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	e.Message = wire.Printable(e.Message[:min(len(e.Message), 2*wire.MaxDetailBytes)])
	e.Status, e.RetryAfter = response.StatusCode, clampWait(seconds, time.Second)
	return &e
}
