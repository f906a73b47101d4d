//go:build linux && cgo

package addon

import (
	"encoding/xml"
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	routerAddress = "192.168.1.1"
	// routerPublic is only text in the router's answers. Godot's UPnP takes the ranges for documentation as private.
	routerPublic  = "11.0.0.7"
	routerService = "urn:schemas-upnp-org:service:WANIPConnection:1"
	routerDevice  = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"
)

const routerDescription = `<?xml version="1.0"?><root xmlns="urn:schemas-upnp-org:device-1-0"><device>
<deviceType>` + routerDevice + `</deviceType><serviceList>
<service><serviceType>urn:schemas-upnp-org:service:WANCommonInterfaceConfig:1</serviceType><controlURL>/common</controlURL></service>
<service><serviceType>` + routerService + `</serviceType><controlURL>/control</controlURL></service>
</serviceList></device></root>`

// A router is a mock of a home router's UPnP. It forwards nothing, and its mappings never expire.
type router struct {
	t  *testing.T
	mu sync.Mutex
	routerState
}

type routerState struct {
	external      string
	permanentOnly bool
	// taken is a port that another computer has.
	taken string
	// mappings describes each open port, and added counts the requests for each.
	mappings map[string]string
	added    map[string]int
	searches int
}

// newRouter serves on the test's own machine of a netnstest.LAN.
func newRouter(t *testing.T) *router {
	r := &router{t: t, routerState: routerState{external: routerPublic, mappings: map[string]string{}, added: map[string]int{}}}
	listener := must(net.Listen("tcp", routerAddress+":0"))(t)
	web := &http.Server{Handler: r, ReadHeaderTimeout: patience}
	go web.Serve(listener) //nolint:errcheck // it ends with the test
	link := must(net.InterfaceByName("lan0"))(t)
	searches := must(net.ListenMulticastUDP("udp4", link, &net.UDPAddr{IP: net.IPv4(239, 255, 255, 250), Port: 1900}))(t)
	t.Cleanup(func() {
		web.Close()
		searches.Close()
	})
	go r.answerSearches(searches, fmt.Sprintf("http://%s/root.xml", listener.Addr()))
	return r
}

func (r *router) answerSearches(socket *net.UDPConn, location string) {
	for buffer := make([]byte, 2048); ; {
		_, from, err := socket.ReadFromUDP(buffer)
		if err != nil {
			return
		}
		r.change(func(s *routerState) { s.searches++ })
		_, _ = socket.WriteToUDP(fmt.Appendf(nil, "HTTP/1.1 200 OK\r\nST: %s\r\nUSN: uuid:mock\r\nLOCATION: %s\r\n\r\n", routerDevice, location), from)
	}
}

// An action has the arguments of any request.
type action struct {
	XMLName                                                                            xml.Name
	NewExternalPort, NewInternalPort, NewInternalClient, NewProtocol, NewLeaseDuration string
}

func (r *router) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if request.Method == http.MethodGet {
		fmt.Fprint(w, routerDescription)
		return
	}
	var envelope struct {
		Body struct {
			Action action `xml:",any"`
		}
	}
	if err := xml.NewDecoder(request.Body).Decode(&envelope); err != nil {
		r.t.Errorf("the router cannot read a request: %v", err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	answer, code := r.act(envelope.Body.Action)
	if code != 0 {
		w.WriteHeader(http.StatusInternalServerError)
		answer = fmt.Sprintf("<errorCode>%d</errorCode>", code)
	}
	fmt.Fprintf(w, `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>%s</s:Body></s:Envelope>`, answer)
}

// act returns an answer's values, or the code of a UPnP error.
func (s *routerState) act(a action) (answer string, code int) {
	switch a.XMLName.Local {
	case "GetStatusInfo":
		return "<NewConnectionStatus>Connected</NewConnectionStatus><NewUptime>9</NewUptime>", 0
	case "GetExternalIPAddress":
		return "<NewExternalIPAddress>" + s.external + "</NewExternalIPAddress>", 0
	case "DeletePortMapping":
		delete(s.mappings, a.NewExternalPort)
	case "AddPortMapping":
		if s.permanentOnly && a.NewLeaseDuration != "0" {
			return "", 725
		}
		if a.NewExternalPort == s.taken {
			return "", 718
		}
		s.mappings[a.NewExternalPort] = fmt.Sprintf("%s %s to %s:%s for %s s",
			a.NewProtocol, a.NewExternalPort, a.NewInternalClient, a.NewInternalPort, a.NewLeaseDuration)
		s.added[a.NewExternalPort]++
	}
	return "", 0
}

func (r *router) change(edit func(*routerState)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	edit(&r.routerState)
}

func (r *router) await(what string, holds func(*routerState) bool) {
	r.t.Helper()
	var seen string
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		held := false
		r.change(func(s *routerState) {
			held = holds(s)
			seen = fmt.Sprintf("%+v", *s)
		})
		if held {
			return
		}
	}
	r.t.Fatalf("the router never had %s: %s", what, seen)
}

func (r *router) awaitMappings(want ...string) {
	r.t.Helper()
	r.await("just these mappings: "+strings.Join(want, ", "), func(s *routerState) bool {
		return slices.Equal(slices.Sorted(maps.Values(s.mappings)), want)
	})
}
