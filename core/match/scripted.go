package match

import "strconv"

// SignalMessage goes to everyone, with a signal of a mode in GDScript. docs/reference/scripted-modes.md has its form.
const SignalMessage = Prefix + "signal"

// ShownMessage names one of the published messages that hold the shown variables of such a mode.
func ShownMessage(number int) string { return Prefix + "shown." + strconv.Itoa(number) }
