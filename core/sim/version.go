package sim

// Version changes whenever the same inputs would give another frame. It is checked at join.
// "./build.sh parity pin" raises it, and finds it by the form of this line.
const Version = 3
