package cli

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/common/textfile"
)

const (
	// adminTimeout leaves room for the server to load a map.
	adminTimeout = 2 * time.Minute
	// maxAnswerBytes is enough for the longest ban list.
	maxAnswerBytes    = 32 << 20
	maxTokenFileBytes = 4 << 10
)

// An adminClient calls one server's admin API.
type adminClient struct {
	Server    string `default:"127.0.0.1:7777" env:"SALIENT_ADMIN" placeholder:"HOST:PORT" help:"The server's admin address, or the https:// URL of a proxy in front of it (default: ${default})."`
	TokenFile string `placeholder:"FILE" help:"A file that holds the token. The default is SALIENT_ADMIN_TOKEN, or on loopback admin.token in the state folder."`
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
		address = "http://" + net.JoinHostPort(host, port)
	}
	base, err := url.Parse(address)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" {
		return nil, errors.New("--server must be HOST:PORT, or a URL that starts with https://")
	}
	return base, nil
}

// token finds the admin token. The token in the state folder is used only for a server on loopback.
func (a *adminClient) token(host string) (string, error) {
	path := a.TokenFile
	if path == "" {
		if token := os.Getenv("SALIENT_ADMIN_TOKEN"); token != "" {
			return token, nil
		}
		if ip, _ := netip.ParseAddr(host); !ip.IsLoopback() && host != "localhost" {
			return "", errors.New("a server that is not on loopback needs --token-file or SALIENT_ADMIN_TOKEN")
		}
		folder, _ := statedir.DefaultFolder()
		path = filepath.Join(cmp.Or(os.Getenv("SALIENT_STATE"), folder), statedir.TokenFile)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fmt.Errorf("no admin token: %w; give --token-file or SALIENT_ADMIN_TOKEN", err)
	}
	defer file.Close()
	text, err := textfile.Read(path, file, maxTokenFileBytes)
	return strings.TrimSpace(string(text)), err
}

// call POSTs a request to a route, or GETs the route if request is nil. It decodes the response into answer.
func (a *adminClient) call(route string, request map[string]any, answer any) error {
	base, err := a.base()
	if err != nil {
		return err
	}
	token, err := a.token(base.Hostname())
	if err != nil {
		return err
	}
	method, body := http.MethodGet, []byte(nil)
	if request != nil {
		method = http.MethodPost
		if body, err = json.Marshal(request); err != nil {
			return err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), adminTimeout)
	defer cancel()
	r, err := http.NewRequestWithContext(ctx, method, base.JoinPath("v1", route).String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	r.Header.Set("Content-Type", "application/json")
	response, err := securehttp.Do(r, securehttp.Admin, token)
	if err != nil {
		return fmt.Errorf("no admin API answers at %s; the server logs its address at the start: %w", base.Host, err)
	}
	defer response.Body.Close()
	return readAnswer(response, answer)
}

func readAnswer(response *http.Response, answer any) error {
	text, err := io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	if err != nil {
		return err
	}
	var refusal struct{ Error string }
	if json.Unmarshal(text, &refusal) != nil || response.StatusCode != http.StatusOK && refusal.Error == "" {
		return fmt.Errorf("%s is not an admin API: it answered with the status %d", response.Request.URL.Host, response.StatusCode)
	}
	if refusal.Error != "" {
		return errors.New(escapeForTerminal(refusal.Error))
	}
	return json.Unmarshal(text, answer)
}
