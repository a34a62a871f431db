package statement

// NamesPrepared reports whether the statement's verdict depends on an earlier PREPARE.
func (s *Statement) NamesPrepared() bool { return s.prepared != "" }
