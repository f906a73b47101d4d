// Package parity owns input traces, and simulating them again: the part of the parity tool that runs on every
// target, from WebAssembly to the inside of Godot. It starts no process and knows no bot.
//
// It finds the fields of inputs, commands, frames and events by reflection, so a new field needs no change here.
// A game's own fields come from its declaration.
//
// Its API is not stable: only other parts of Salient should import it.
package parity
