// Package stranger is a module that nobody has vetted.
package stranger
