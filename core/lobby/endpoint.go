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
	// maxWait is the longest that a lobby can tell a client to wait before it asks again.
	maxWait = time.Minute
)

// An Error is the body of every refusal.
type Error struct {
	// Code is one of a fixed set of words, for programs. Message is for people.
	Code    string `json:"code"`
	Message string `json:"error"`
	// Field is the part of the request that was wrong, if one was.
	Field string `json:"field,omitempty"`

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
	reach  reach
	client http.Client
}

// NewEndpoint takes a URL such as https://lobby.example.com. Calls carry secrets, so http:// reaches only
// this machine; http+insecure:// is plain HTTP to any host. A nil transport is that of
// NewTransport, and only such a one can tell where a name leads.
func NewEndpoint(address string, transport http.RoundTripper) (*Endpoint, error) {
	u, err := url.Parse(address)
	if err != nil || !slices.Contains([]string{"https", "http", InsecureScheme}, u.Scheme) || u.Host == "" || u.User != nil || u.RawQuery != "" || u.Fragment != "" {
		return nil, errors.New("a lobby's address is http://HOST:PORT or https://HOST, with no password or query")
	}
	limit := anywhere
	if u.Scheme == "http" {
		limit = thisMachine
	}
	if ip, err := netip.ParseAddr(u.Hostname()); err == nil {
		if err := limit.check(ip); err != nil {
			return nil, err
		}
	}
	if u.Scheme == InsecureScheme {
		u.Scheme = "http"
	}
	if transport == nil {
		transport = sharedTransport()
	}
	return &Endpoint{strings.TrimRight(u.String(), "/"), limit, http.Client{
		Transport: transport, Timeout: callTimeout,
		// Following one would turn a POST into a GET, whose success says nothing of the POST.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// Call sends in and fills out; either may be nil, and the bearer empty. A refusal is an *Error.
func (e *Endpoint) Call(ctx context.Context, method, path, bearer string, in, out any) error {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	ctx = context.WithValue(ctx, reachKey{}, e.reach)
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
		// The name may point elsewhere by now, and only a new connection looks it up.
		defer e.client.CloseIdleConnections()
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes+1)); err != nil {
		return fmt.Errorf("the lobby's answer is cut off: %w", err)
	}
	if response.StatusCode != http.StatusOK {
		return refusal(response, body)
	}
	if out == nil {
		return nil
	}
	if err := decodeAnswer(body, out); err != nil {
		return fmt.Errorf("%s does not answer as a lobby does: %w", e.base, err)
	}
	return nil
}

func clampWait(count int, unit time.Duration) time.Duration {
	return min(time.Duration(max(count, 0)), maxWait/unit) * unit
}

func refusal(response *http.Response, body []byte) *Error {
	var e Error
	if decodeAnswer(body, &e) != nil || e.Code == "" { // a proxy's page, perhaps
		e = Error{Message: "the lobby's address answered " + response.Status}
	}
	seconds, _ := strconv.Atoi(response.Header.Get("Retry-After"))
	e.Message = wire.Printable(e.Message[:min(len(e.Message), 2*wire.MaxDetailBytes)])
	e.Status, e.RetryAfter = response.StatusCode, clampWait(seconds, time.Second)
	return &e
}
