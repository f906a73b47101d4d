// Package builtin owns the code that makes the built-in maps. It knows nothing of rules: the maps are sized for the
// default player.
//
// A map must be the same bytes on every platform. So all randomness comes from geom.Random, all trigonometry from
// geom.Angle, and every product of floats goes through mul.
package builtin
