package scripted

import "github.com/salient-net/salient/core/script"

// modeClasses returns SalientMode, and the classes that only it uses.
func modeClasses() []script.Class {
	return []script.Class{{Name: modeBase, Role: script.Mode, Extends: nodeBase, Doc: "The rules of a match.", Methods: matchVariables()}}
}

// modePlayerMembers returns what SalientPlayer has for modes alone.
func modePlayerMembers() script.Class { return script.Class{} }

// modeEntityMembers returns what SalientEntity has for modes alone.
func modeEntityMembers() script.Class { return script.Class{} }
