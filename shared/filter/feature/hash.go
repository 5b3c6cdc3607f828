package feature

// Hash shortens a name to 32 bits that are the same in every process. It is zero only for the empty name.
// Hashes are stored, so this function is part of the stored format.
func Hash(name string) uint32 {
	if name == "" {
		return 0
	}
	return uint32(mix(hash(name))>>32) | 1
}

// hash is FNV-1a. The standard library's would allocate for each word.
func hash(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

// mix is a step of SplitMix64.
func mix(h uint64) uint64 {
	h += 0x9e3779b97f4a7c15
	h = (h ^ h>>30) * 0xbf58476d1ce4e5b9
	h = (h ^ h>>27) * 0x94d049bb133111eb
	return h ^ h>>31
}
