// Package addon holds the tests of the addon's baking, level nodes, Play, editor plugin and zip.
// They run a real Godot on throwaway projects, with the addon unpacked from its zip.
package addon
