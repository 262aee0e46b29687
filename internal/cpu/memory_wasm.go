package cpu

// totalMemory returns what matrices may take of wasm's 4 GiB. The rest allows
// for gaps in a heap that never moves its objects.
func totalMemory() int64 { return 3 << 30 }
