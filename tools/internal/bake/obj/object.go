package obj

import (
	"strings"

	"github.com/salient-net/salient/tools/internal/bake/marker"
)

func (p *parser) object(name string) error {
	err := p.begin(name)
	p.inMarkerObject = p.markers.Reading()
	return err
}

// group handles a group statement, which may list several names: Maya gives a shape's parents as well.
func (p *parser) group(names string) error {
	if p.inMarkerObject {
		return nil
	}
	for name := range strings.FieldsSeq(names) {
		if marker.Is(name) {
			return p.begin(name)
		}
	}
	return p.begin("")
}

func (p *parser) begin(name string) error {
	if !marker.Is(name) {
		return p.markers.Begin("", "")
	}
	return p.markers.Begin(name, p.location())
}
