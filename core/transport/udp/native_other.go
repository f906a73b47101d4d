//go:build !linux

package udp

var openNative opener = openPortable

type systemGroup struct{}

func (systemGroup) check(sockets []*Socket) {
	for _, s := range sockets {
		s.empty = len(s.system.(*portableSocket).filled) == 0
	}
}
