package settings

import (
	"fmt"
	"testing"
)

func TestAPublicAddressMayBeOfEitherFamilyOrBoth(t *testing.T) {
	for text, want := range map[string]string{
		"play.example.com": "[{play.example.com }]", "2001:db8::1": "[{2001:db8::1 }]", "[2001:db8::1]": "[{2001:db8::1 }]",
		"192.0.2.1, [2001:db8::1]:7900": "[{192.0.2.1 } {2001:db8::1 7900}]",
		"[::]:7777":                     "", "fe80::1%eth0": "", "a,b,c": "", ",": "", "192.0.2.1:": "", "[2001:db8::1]:0": "", ":7777": "",
	} {
		s := Settings{PublicAddress: text}
		got := fmt.Sprint(s.Public())
		if s.checkPublicAddress() != nil {
			got = ""
		}
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
