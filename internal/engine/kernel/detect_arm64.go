package kernel

import "golang.org/x/sys/cpu"

// Every arm64 processor that Go runs on has NEON.
func assemblySets() []*Set {
	set := neon
	if !cpu.ARM64.HasASIMDDP {
		set.blockTiles = plainBlockTiles(set.panelWidth)
	}
	return []*Set{&set}
}
