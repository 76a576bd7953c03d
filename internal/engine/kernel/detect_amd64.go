package kernel

import "golang.org/x/sys/cpu"

func assemblySets() []*Set {
	var sets []*Set
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		set := avx512
		if !cpu.X86.HasAVX512BF16 {
			set.bfloat16Tiles = tiles{}
		}
		if !cpu.X86.HasAVX512VNNI {
			set.byteTiles = tiles{}
		}
		if !cpu.X86.HasAVX512VNNI || !cpu.X86.HasAVX512BW {
			set.mixedTiles = tiles{}
		}
		sets = append(sets, &set)
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, &avx2)
	}
	return sets
}
