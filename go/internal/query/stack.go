package query

// growStack makes room for a whole read while the stack is still shallow. Each call has a new goroutine, whose stack
// would otherwise be copied, frame by frame, each time that it doubles on the way down. The index keeps the compiler
// from leaving the array out.
//
//go:noinline
func growStack(i int) byte {
	var room [40 << 10]byte
	return room[i]
}
