package admin

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/server/internal/ops/web"
)

func (s *fixture) listen() (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(s.t, err)
	s.t.Cleanup(web.ServeSecure(listener, s.Identity, s, slog.New(slog.DiscardHandler)))
	return listener.Addr().String()
}

func TestAStrangerGetsNoMoreThanTheySent(t *testing.T) {
	address := newScene(t, "").listen()
	for padding := 0; padding < 200; padding += 3 {
		request := []string{"GET /v1/help", "OPTIONS *"}[padding%2] + " HTTP/1.1\nHost:a\nAuthorization:x" + strings.Repeat("x", padding) + "\n\n"
		conn, err := net.Dial("tcp", address)
		check(t, err)
		_, err = io.WriteString(conn, request)
		check(t, err)
		reply, _ := io.ReadAll(conn)
		conn.Close()
		if !strings.HasPrefix(string(reply), "HTTP/1.1 4") || len(reply) > max(len(request), bareRefusalBytes) {
			t.Fatalf("%d bytes got %d: %s", len(request), len(reply), reply)
		}
	}
}

func TestEachOfManyTokensIsProvenAsItsOwnAdmin(t *testing.T) {
	s := newScene(t, "")
	address := s.listen()
	tokens := map[string]string{"owner": token, "missing or wrong": securehttp.NewToken()}
	for _, name := range []string{"ann", "bob", "cy"} {
		_, tokens[name] = s.hire(name, "viewer")
	}
	for name, own := range tokens {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+address+"/v1/help?command=stop", nil)
		response, err := securehttp.Do(request, securehttp.Admin, own)
		check(t, err)
		body, _ := io.ReadAll(response.Body)
		response.Body.Close()
		if !strings.Contains(string(body), name+`"`) {
			t.Errorf("%s got %s", name, body)
		}
	}
}

func TestTheManualHasEachCommandAsTheTableHasIt(t *testing.T) {
	manual, err := os.ReadFile("../../../../docs/reference/admin.md")
	check(t, err)
	for _, command := range admincmd.Commands() {
		var keys []string
		for _, a := range command.Arguments {
			if a.Name != "by" {
				keys = append(keys, "`"+a.Name+"`")
			}
		}
		usage := strings.Replace(command.Usage(), " [--by WAY]", "", 1)
		row := "| `" + usage + "` | " + command.Role.String() + " | `" + command.Method + " " + command.Route + "` | " + strings.Join(keys, ", ") + " |"
		row = strings.Replace(row, "|  |", "| |", 1)
		if !strings.Contains(string(manual), row) {
			t.Errorf("docs/reference/admin.md lacks the row\n%s", row)
		}
	}
	if rows := regexp.MustCompile("\\| `(GET|POST) /v1/[a-z-]+` \\|").FindAll(manual, -1); len(rows) != len(admincmd.Commands()) {
		t.Errorf("it has %d rows for %d commands", len(rows), len(admincmd.Commands()))
	}
}
