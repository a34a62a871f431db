package hub

// PageOrigin is the origin of a caller on the settings page.
const PageOrigin = "page"

// Problem is why a declared connection cannot be used, or nil.
func (s Source) Problem() error { return s.problem }
