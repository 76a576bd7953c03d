package kernel

import "golang.org/x/sys/cpu"

func assemblySets() []*Set {
	var sets []*Set
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW {
		set := avx512
		if !cpu.X86.HasAVX512BF16 {
			set.bfloat16Tiles = tiles{}
		}
		if cpu.X86.HasAVX512VNNI {
			set.blockTiles, set.otherBlockTiles = set.otherBlockTiles, set.blockTiles
		} else {
			set.byteTiles, set.otherBlockTiles = tiles{}, blockTiles{}
		}
		sets = append(sets, &set)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, &avx2)
	}
	return sets
}
