package admin

import (
	"crypto/hmac"
	"crypto/sha256"
	"net/http"
	"net/netip"
	"slices"

	"github.com/salient-net/salient/core/common/admincmd"
	"github.com/salient-net/salient/core/common/securehttp"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/admins"
)

// The front ends, as the log and the evidence name them.
const (
	viaHTTP    = "http"
	viaRCON    = "rcon"
	viaConsole = "console"
	viaChat    = "chat"
)

// A Caller is someone who has been let in at a front end.
type Caller struct {
	via string
	// from is for the log, and person for the evidence.
	from   string
	person evidence.Person
	// current returns the admin that they are now. It is asked for each command, so a removal holds at once.
	current func() (admins.Admin, bool)
}

// secrets are the owner's, which are not in the list of admins. An empty one admits no one.
type secrets struct {
	token, rconPassword string
	guard               *securehttp.Guard
}

// SetSecrets replaces the owner's token and the RCON password. Whoever came in with one that changes is shut out.
func (s *Service) SetSecrets(token, rconPassword string) {
	s.secrets.Store(&secrets{token, rconPassword, s.Identity.Guard(securehttp.Admin, token)})
}

func sameSecret(given, wanted string) bool {
	a, b := sha256.Sum256([]byte(given)), sha256.Sum256([]byte(wanted))
	return hmac.Equal(a[:], b[:]) && wanted != ""
}

func owner(name string) admins.Admin { return admins.Admin{Name: name, Role: admincmd.Owner} }

func remote(via string, from netip.AddrPort, current func() (admins.Admin, bool)) Caller {
	return Caller{via, from.String(), evidence.Person{Address: from.Addr()}, current}
}

// Console returns the caller at the server's standard input.
func Console() Caller {
	return Caller{via: viaConsole, from: "stdin", current: func() (admins.Admin, bool) { return owner(admins.ConsoleName), true }}
}

// Chat returns the caller that a player is, who is an admin only while one is linked to their identity.
func (s *Service) Chat(player evidence.Person) Caller {
	return Caller{viaChat, player.Identity, player, func() (admins.Admin, bool) {
		s.Admins.Refresh()
		return s.Admins.Linked(player.Identity)
	}}
}

// verifiers returns those of the named admins.
func (s *Service) verifiers() (known []securehttp.Verifier) {
	s.Admins.Refresh()
	for _, a := range s.Admins.All() {
		known = append(known, a.Verifier)
	}
	return known
}

func (s *Service) whileListed(verifier securehttp.Verifier) func() (admins.Admin, bool) {
	return func() (admins.Admin, bool) {
		s.Admins.Refresh()
		all := s.Admins.All()
		if i := slices.IndexFunc(all, func(a admins.Admin) bool { return a.Verifier == verifier }); i >= 0 {
			return all[i], true
		}
		return admins.Admin{}, false
	}
}

func (s *Service) whileToken(token string) func() (admins.Admin, bool) {
	return func() (admins.Admin, bool) { return owner(admins.OwnerName), s.secrets.Load().token == token }
}

// LoginRCON takes the RCON password, or any token.
func (s *Service) LoginRCON(from netip.AddrPort, password string) (Caller, bool) {
	if securehttp.IsToken(password) {
		known := s.verifiers()
		if i := securehttp.FindToken(known, password); i >= 0 {
			return remote(viaRCON, from, s.whileListed(known[i])), true
		}
	}
	var current func() (admins.Admin, bool)
	own := s.secrets.Load()
	err := s.refusals.attempt(from, "rcon_password", func(limited bool) bool {
		isTried := !limited || securehttp.IsRandom(password)
		if isTried && sameSecret(password, own.token) {
			current = s.whileToken(own.token)
		} else if isTried && sameSecret(password, own.rconPassword) {
			current = func() (admins.Admin, bool) { return owner(admins.RCONName), s.secrets.Load().rconPassword == password }
		}
		return current != nil
	})
	return remote(viaRCON, from, current), err == nil
}

var (
	errWrongToken = failure(http.StatusUnauthorized, "the admin token is missing or wrong")
	errPlain      = failure(http.StatusUnauthorized, "plain HTTP is only for loopback")
)

// loginHTTP tries the owner's token first if that is random, as it then needs no disk and no limit on guesses.
func (s *Service) loginHTTP(w http.ResponseWriter, r *http.Request) (Caller, error) {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	from = netip.AddrPortFrom(from.Addr().Unmap(), from.Port())
	if !securehttp.IsPrivate(r) {
		return Caller{}, s.refusals.count(from, errPlain)
	}
	if r.Header.Get("Authorization") == "" {
		return Caller{}, s.refusals.count(from, errWrongToken)
	}
	own := s.secrets.Load()
	asOwner := remote(viaHTTP, from, s.whileToken(own.token))
	isRandom := securehttp.IsRandom(own.token)
	if isRandom && own.guard.Check(w, r) == nil {
		return asOwner, nil
	}
	known := s.verifiers()
	if i := securehttp.CheckTokens(w, r, known); i >= 0 {
		return remote(viaHTTP, from, s.whileListed(known[i])), nil
	}
	return asOwner, s.refusals.attempt(from, "admin_token", func(limited bool) bool {
		return !isRandom && !limited && own.guard.Check(w, r) == nil
	})
}
