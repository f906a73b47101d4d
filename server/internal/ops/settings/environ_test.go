package settings

import (
	"slices"
	"strings"
	"testing"
)

func TestANearMissOfAVariableStopsTheStart(t *testing.T) {
	for meant, typos := range map[string][]string{
		"SALIENT_PASSWORD": {
			"SALIENT_PASWORD", "SALIENT_PASSWROD", "SALIENT_PASSWD", "SALIENT_PASS", "salient_password", "SALEINT_PASSWORD", "SALIENT-PASSWORD",
			"SALIENT_PASSWORD ", "\ufeffSALIENT_PASSWORD", "SALIENT__PASSWORD", "SALIENT_SERVER_PASSWORD", "SALIENT_PASSWORD_FILE",
			"SALIENT_PW", "SALIENT_PWD", "SALIENT_PASSPHRASE", "SALIENT_SERVER_PASWORD", "SALIENT_GAME_PASS",
		},
		"SALIENT_MAX_PLAYERS":    {"SALIENT_MAXPLAYERS", "SALIENT_MAX_PLAYER", "SALIENT_PLAYERS_MAX"},
		"SALIENT_MATCH_LENGTH_S": {"SALIENT_LENGTH_S", "SALIENT_MATCH_LENGTH"},
		"SALIENT_CONFIG":         {"SALIENT_CONFG", "SALIENT_CONF", "SALIENT_CONFIG_FILE"},
		"SALIENT_STATE":          {"SALIENT_STATE_DIR", "SALIENT_STATE_FOLDER"},
		"SALIENT_LOBBY":          {"SALIENT_LOBY"},
		"SALIENT_MAP":            {"SALIENT_MPA", "SALIENT_MAPS"},
	} {
		for _, typo := range typos {
			_, err := load([]string{typo + "=31337"})
			if err == nil || !strings.Contains(err.Error(), "did you mean "+meant+"?") || strings.Contains(err.Error(), "31337") {
				t.Errorf("%q: %v", typo, err)
			}
		}
	}
}

func TestTheVariablesOfKubernetesAndOfOtherProgramsStopNothing(t *testing.T) {
	names := []string{"SALIENT_HOME", "SALIENT_VERSION", "SALIENT_MAP_FOLDER", "SALIENT_TEST_PORT"}
	for _, flag := range strings.Fields("ADDRESS_RATE AGONES AGONES_NAMESPACE DATABASE GUEST_RATE HISTORY_DAYS LISTEN LOG_FORMAT MAX_CONNECTIONS " +
		"METRICS NO_GUESTS SERVER_CREDENTIAL STUDIO_CREDENTIAL TLS_CERT TLS_KEY TRUSTED_PROXIES") {
		names = append(names, "SALIENT_LOBBY_"+flag)
	}
	for _, service := range []string{"SALIENT", "SALIENT_LOBBY", "SALIENT_ADMIN", "SALIENT_METRICS", "SALIENT_WATCH"} {
		for _, suffix := range strings.Fields("SERVICE_HOST SERVICE_PORT SERVICE_PORT_HTTP PORT PORT_80_TCP PORT_7777_UDP_ADDR") {
			names = append(names, service+"_"+suffix)
		}
	}
	for _, name := range names {
		r, err := load([]string{name + "=x", "PASSWORD=x", "CLIENT_PASSWORD=x", "SALIENT_PASWORD="})
		if err != nil || !slices.Equal(r.Unknown, []string{name}) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestTheCredentialCrossesNoNetworkInClearUnlessTheURLSaysSo(t *testing.T) {
	for address, refused := range map[string]bool{"http://10.0.0.1:7780": true, "http+insecure://10.0.0.1:7780": false, "http://127.0.0.1:7780": false} {
		_, err := load([]string{"SALIENT_LOBBY=" + address, "SALIENT_LOBBY_CREDENTIAL=secret-of-enough-length"})
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "use https://") {
			t.Errorf("%s: %v", address, err)
		}
	}
}
