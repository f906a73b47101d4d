// Package guide has only tests. They follow the Go tutorials outside the checkout, to keep those true.
package guide
