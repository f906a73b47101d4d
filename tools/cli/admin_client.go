package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/common/texttable"
)

const (
	// adminTimeout leaves room for the server to load a map.
	adminTimeout = 2 * time.Minute
	// maxAnswerBytes is enough for the longest ban list.
	maxAnswerBytes = 256 << 20
)

// An adminClient calls one server's admin API.
type adminClient struct {
	Server    string `default:"127.0.0.1:7777" env:"SALIENT_ADMIN" placeholder:"HOST:PORT" help:"The server's admin address, or the https:// URL of a proxy in front of it (default: ${default})."`
	TokenFile string `placeholder:"FILE" help:"A file that holds the token. The default is SALIENT_ADMIN_TOKEN, or on loopback admin.token in that server's state folder."`
	JSON      bool   `name:"json" help:"Print the server's answer as one JSON object."`
}

func (a *adminClient) base() (*url.URL, error) {
	address := a.Server
	if !strings.Contains(address, "://") {
		host, port, err := net.SplitHostPort(address)
		if err != nil {
			return nil, fmt.Errorf("--server is %q, and must be HOST:PORT or a URL", a.Server)
		}
		if ip, _ := netip.ParseAddr(host); host == "" || ip.IsUnspecified() {
			host = "127.0.0.1"
		}
		return &url.URL{Scheme: "http", Host: net.JoinHostPort(host, port), Path: "/"}, nil
	}
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--server must be HOST:PORT, or a URL that starts with https://")
	}
	return base, nil
}

// call sends a request, and returns the JSON of its answer. Unless --json is given, that has the text too.
func (a *adminClient) call(ctx context.Context, request admincmd.Request) (json.RawMessage, error) {
	ctx, cancel := context.WithTimeout(ctx, adminTimeout)
	defer cancel()
	base, err := a.base()
	if err != nil {
		return nil, err
	}
	token, err := a.token(ctx, base)
	if err != nil {
		return nil, err
	}
	query, body := url.Values{}, []byte(nil)
	if request.Command.Method == http.MethodGet {
		query = request.Query()
	} else if body, err = json.Marshal(request.Values()); err != nil {
		return nil, err
	}
	if !a.JSON {
		query.Set("lines", "")
	}
	address := base.JoinPath(request.Command.Route)
	address.RawQuery = query.Encode()
	r, err := http.NewRequestWithContext(ctx, request.Command.Method, address.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Content-Type", "application/json")
	response, err := securehttp.Do(r, securehttp.Admin, token)
	if err != nil {
		return nil, fmt.Errorf("no admin API answers at %s; the server logs its address at the start: %w", base.Host, err)
	}
	defer response.Body.Close()
	return readAnswer(response)
}

func readAnswer(response *http.Response) (json.RawMessage, error) {
	text, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return nil, err
	}
	var refusal struct{ Error string }
	if json.Unmarshal(text, &refusal) != nil || response.StatusCode != http.StatusOK && refusal.Error == "" {
		return nil, fmt.Errorf("%s is not an admin API: it answered with the status %d", response.Request.URL.Host, response.StatusCode)
	}
	if refusal.Error != "" {
		return nil, errors.New(texttable.Escape(refusal.Error))
	}
	return text, nil
}
