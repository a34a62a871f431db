package hub

// Problem is why a declared connection cannot be used, or nil.
func (s Source) Problem() error { return s.problem }
