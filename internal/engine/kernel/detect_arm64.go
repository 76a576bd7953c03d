package kernel

// Every arm64 processor that Go runs on has NEON.
func assemblySets() []*Set { return []*Set{&neon} }
