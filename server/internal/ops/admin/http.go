package admin

import (
	"io"
	"net/http"
	"strings"

	"github.com/salient-net/salient/core/common/admincmd"
)

const (
	maxBodyBytes = 8 << 10
	// bareRefusalBytes is the most that a refusal takes besides its body and its optional headers.
	bareRefusalBytes = len("HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nContent-Length: 00\r\n\r\n")
)

// ServeHTTP checks the token before it looks at the path, so that no route can lack the check.
func (s *Service) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.Page != nil && isForPage(r) {
		s.servePage(w, r)
		return
	}
	caller, err := s.loginHTTP(w, r)
	if err != nil {
		refuse(w, r, err, apiChallenge)
		return
	}
	var answer result
	request, err := readRequest(w, r)
	if err == nil {
		answer, err = s.run(r.Context(), caller, request)
	}
	w.Header().Del("WWW-Authenticate") // from the check for the owner's token
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	if err != nil {
		w.WriteHeader(statusOf(err))
	}
	_, _ = w.Write(append(answer.json(err, r.URL.Query().Has("lines")), '\n')) // it fails only if the client has disconnected
}

func readRequest(w http.ResponseWriter, r *http.Request) (admincmd.Request, error) {
	command := admincmd.Find(strings.TrimPrefix(r.URL.Path, "/v1/"))
	switch {
	case command == nil:
		return admincmd.Request{}, failure(http.StatusNotFound, "there is no route %.64q", r.URL.Path)
	case r.Method != command.Method:
		w.Header().Set("Allow", command.Method)
		return admincmd.Request{}, failure(http.StatusMethodNotAllowed, "%s takes %s", command.Route, command.Method)
	case r.Method == http.MethodGet:
		return command.ParseQuery(r.URL.Query())
	}
	// A ban that ignored ?for=7d would be permanent.
	for _, a := range command.Arguments {
		if r.URL.Query().Has(a.Name) {
			return admincmd.Request{}, failure(http.StatusBadRequest, "%s goes in the JSON body, and not in the URL", a.Name)
		}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err != nil {
		return admincmd.Request{}, failure(http.StatusBadRequest, "the body is cut off, or over the limit of %d bytes", maxBodyBytes)
	}
	return command.ParseBody(body)
}

// refuse answers a stranger with no more than they sent, unless that is less than a status line and two headers.
func refuse(w http.ResponseWriter, r *http.Request, why error, challenge string) {
	room := headBytes(r) - bareRefusalBytes
	clear(w.Header())
	w.Header().Set("Connection", "close")
	// net/http adds these two unless they are nil.
	w.Header()["Date"] = nil
	w.Header()["Content-Type"] = nil
	body := result{}.json(why, false)
	if len(body) > room {
		body = nil
	}
	room -= len(body)
	for _, header := range [][2]string{{"Content-Type", "application/json"}, {"WWW-Authenticate", challenge}} {
		room -= len(header[0]+header[1]) + len(": \r\n")
		if room >= 0 {
			w.Header().Set(header[0], header[1])
		}
	}
	w.WriteHeader(statusOf(why))
	_, _ = w.Write(body) // it fails only if the client has disconnected
}

// headBytes returns the least that a request's line and headers can have taken.
func headBytes(r *http.Request) int {
	size := len(r.Method+r.RequestURI+r.Proto+r.Host) + len("  \n\n")
	if r.Host != "" && r.URL.Host == "" {
		size += len("Host:\n")
	} else {
		size -= len(r.Host) // it is a part of RequestURI
	}
	for name, values := range r.Header {
		for _, value := range values {
			size += len(name+value) + len(":\n")
		}
	}
	return size
}
