// Package adminpage is the page on which admins watch and run a server in a browser. Its files are in the binary, as
// they were written, and load nothing from another host. The page acts only through the admin API, and this package
// checks no token: its caller has.
package adminpage

import (
	"embed"
	"html/template"
	"io/fs"
	"net/http"
	"path"

	"github.com/salient-net/salient/core/level"
)

// policy lets the page run only its own files, and makes the browser refuse to turn any text into markup.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

//go:embed files
var files embed.FS

var index = template.Must(template.ParseFS(files, "files/index.html"))

// contentTypes does not ask the system, whose answer for scripts may be one that browsers refuse.
var contentTypes = map[string]string{".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml"}

// A Page is safe for concurrent use.
type Page struct {
	playing func() *level.Level
	picture pictureCache
}

// New returns the page of a server. playing returns the map that is being played.
func New(playing func() *level.Level) *Page { return &Page{playing: playing} }

// Serve answers an admin who has logged in with a token, which the page then gives to the API.
func (p *Page) Serve(w http.ResponseWriter, r *http.Request, token string) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cache-Control", "no-store")
	// A write fails only if the browser has gone.
	switch name := r.URL.Path; name {
	case "/":
		header.Set("Content-Type", "text/html; charset=utf-8")
		_ = index.Execute(w, token)
	case "/page/map.png":
		header.Set("Content-Type", "image/png")
		_, _ = w.Write(p.picture.of(p.playing()))
	default:
		content, err := fs.ReadFile(files, "files/"+path.Base(name))
		kind, isServed := contentTypes[path.Ext(name)]
		if err != nil || !isServed {
			http.NotFound(w, r)
			return
		}
		header.Set("Content-Type", kind)
		_, _ = w.Write(content)
	}
}
