package lobby_test

import (
	"testing"

	"github.com/salient-net/salient/server/internal/lobby/store"
)

// accepts reports whether a secret is a valid credential. All of the scene's lobbies must agree.
func (s *scene) accepts(role store.Role, secret string) bool {
	s.Helper()
	first := errorOf(s.stores[0].CredentialOf(ctx, role, secret))
	second := errorOf(s.stores[1].CredentialOf(ctx, role, secret))
	same(s, "the second lobby accepts it", second == nil, first == nil)
	return first == nil
}

func TestASettingsCredentialOutlastsAKilledLobbyOnlyByItsLease(t *testing.T) {
	onBoth(t, func(s *scene) {
		killed := s.open()
		check(killed.AdoptCredential(ctx, store.ServerRole, "old"))
		check(killed.AdoptCredential(ctx, store.ServerRole, s.credential))
		check(s.stores[0].AdoptCredential(ctx, store.ServerRole, "new"))
		s.run(store.LeaseLife - store.SyncInterval)
		same(s, "the old one, within its lease", s.accepts(store.ServerRole, "old"), true)
		s.run(store.SyncInterval)
		same(s, "the old one, after it", s.accepts(store.ServerRole, "old"), false)
		same(s, "the new one", s.accepts(store.ServerRole, "new"), true)
		same(s, "one that a command made", s.accepts(store.ServerRole, s.credential), true)

		check(s.open().AdoptCredential(ctx, store.ServerRole, "old"))
		same(s, "the old one, when the update is rolled back", s.accepts(store.ServerRole, "old"), true)
	})
}

func TestANewSettingRevokesThoseOfItsRoleThatVersion3Kept(t *testing.T) {
	for _, engine := range engines {
		location := newDatabase(t, engine)
		restore(t, location, "version3", "version3-"+engine)
		s := newScene(t, location)
		check(s.store().AdoptCredential(ctx, store.ServerRole, "new"))
		same(t, "the server's", s.accepts(store.ServerRole, "the credential of the frozen sample"), false)
		same(t, "the studio's", s.accepts(store.StudioRole, "the studio of the frozen sample"), true)
	}
}
