package rules

import (
	"bytes"
	_ "embed" // for defaults.toml
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// MaxBytes limits a rules document.
const MaxBytes = 12 << 10

//go:embed defaults.toml
var defaults []byte

// Default returns the rules of defaults.toml.
func Default() Rules {
	var r Rules
	if err := r.decode(defaults); err != nil {
		panic("rules: defaults.toml: " + err.Error())
	}
	return r
}

// Parse reads a TOML document. Keys that it leaves out keep their defaults.
func Parse(document []byte) (Rules, error) {
	r := Default()
	err := r.decode(document)
	return r, err
}

func (r *Rules) decode(document []byte) error {
	if len(document) > MaxBytes {
		return fmt.Errorf("the rules are %d bytes; the limit is %d", len(document), MaxBytes)
	}
	if err := toml.NewDecoder(bytes.NewReader(document)).DisallowUnknownFields().Decode(r); err != nil {
		return err
	}
	return r.Validate()
}

// TOML returns a document from which Parse gives the same rules, bit for bit.
func (r Rules) TOML() []byte {
	document, err := toml.Marshal(r)
	if err != nil {
		panic("rules: " + err.Error()) // Rules holds only types that TOML has
	}
	return document
}

// Validate names the first value that is out of range.
func (r Rules) Validate() error {
	for section, fields := range reflect.ValueOf(r).Fields() {
		for field, value := range fields.Fields() {
			if err := checkRange(value, field.Tag.Get("range")); err != nil {
				return fmt.Errorf("%s.%s %w", section.Tag.Get("toml"), field.Tag.Get("toml"), err)
			}
		}
	}
	switch b := r.Body; {
	case b.HeightM < b.RadiusM+b.RadiusM+b.StepHeightM+0.01:
		return fmt.Errorf("body.height_m is %v, and must exceed twice radius_m plus step_height_m", b.HeightM)
	case b.EyeHeightM > b.HeightM:
		return fmt.Errorf("body.eye_height_m is %v, and must not exceed height_m", b.EyeHeightM)
	}
	return nil
}

func checkRange(value reflect.Value, limits string) error {
	lowText, highText, _ := strings.Cut(limits, ",")
	low, lowErr := strconv.ParseFloat(lowText, 32)
	high, highErr := strconv.ParseFloat(highText, 32)
	if lowErr != nil || highErr != nil {
		return fmt.Errorf("has the malformed range tag %q", limits)
	}
	if v := value.Convert(reflect.TypeFor[float64]()).Float(); !(v >= low && v <= high) {
		return fmt.Errorf("is %v, and must be from %s to %s", value, lowText, highText)
	}
	return nil
}
