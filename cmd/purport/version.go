package main

import "runtime/debug"

// release is set by the linker for archives: -ldflags "-X main.release=v1.2.3".
var release string

// version returns the release, or else the module version that Go recorded,
// which for a build from a clone names the commit.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
