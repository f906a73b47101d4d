// Package oracle runs GDScript files both in real Godot and on the machine of core/script, and compares what they
// print. Its tests do that for the random programs of package generate, and the command compare for any folder.
package oracle
