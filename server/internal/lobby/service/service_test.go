package service

import (
	"net/netip"
	"testing"

	"github.com/salient-net/salient/server/internal/lobby/api"
)

func TestLoopbackTLSAProxyOrInsecureHTTPPassesTheExposureCheck(t *testing.T) {
	proxy := api.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("192.0.2.0/24")}}
	for _, config := range []Config{
		{Listen: "127.0.0.2:1"}, {Listen: "[::1]:1"}, {Listen: "localhost:1"},
		{Listen: ":1", TLSCert: "cert.pem", TLSKey: "key.pem"}, {Listen: ":1", Config: proxy}, {Listen: ":1", InsecureHTTP: true},
	} {
		if err := config.CheckExposure(); err != nil {
			t.Errorf("%+v: %v", config, err)
		}
	}
}
