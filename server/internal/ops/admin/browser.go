package admin

import (
	"net/http"
	"strings"

	"github.com/salient-net/salient/core/common/securehttp"
)

// The admin page logs in with the browser's own prompt, so that a stranger gets none of it. The browser then sends that
// login with any request, also one that another site has caused. So it opens only the page's files, and the API takes
// only a token that the page has added itself.

const (
	apiChallenge  = `Bearer realm="admin"`
	pageChallenge = `Basic realm="Any name, and your admin token"`
)

func isForPage(r *http.Request) bool {
	return r.Method == http.MethodGet && (r.URL.Path == "/" || strings.HasPrefix(r.URL.Path, "/page/"))
}

// servePage takes the password of a Basic login as the token.
func (s *Service) servePage(w http.ResponseWriter, r *http.Request) {
	_, token, _ := r.BasicAuth()
	token = strings.TrimSpace(token)
	switch {
	case !securehttp.IsPrivate(r): // a browser that is asked for the token would send it in clear
		refuse(w, r, errPlain, apiChallenge)
		return
	case token == "": // each visit starts so, and is no refusal to count
		refuse(w, r, errWrongToken, pageChallenge)
		return
	}
	asBearer := r.Clone(r.Context())
	asBearer.Header.Set("Authorization", "Bearer "+token)
	if _, err := s.loginHTTP(w, asBearer); err != nil {
		refuse(w, r, err, pageChallenge)
		return
	}
	w.Header().Del("WWW-Authenticate")
	s.Page(w, r, token)
}
