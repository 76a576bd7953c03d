// Package emulated holds the tests that run the GPU binaries on the stand-in
// driver. `make gpu-test` builds what they need and runs them.
package emulated
