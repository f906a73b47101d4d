// Command libsalient is the Godot library of the built-in game. It is built with -buildmode=c-shared.
package main

import "github.com/salient-net/salient/gdext"

func init() { gdext.Register(nil) }

// main never runs in a library, but the linker wants one.
func main() {}
