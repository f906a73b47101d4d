// Command salient holds the tools that go with the server, for the built-in game.
package main

import "github.com/salient-net/salient/tools/cli"

func main() { cli.Main(nil) }
