package hostmem

// Scratch arrays are made deep inside algorithms that have no way to return an
// error. There, a refusal unwinds the stack to where the operation began.

// refusal is the panic that does so.
type refusal struct{ err error }

// Require checks that about size bytes can be allocated next. If not, it panics,
// so it must run under a deferred [Recover].
func Require(size int64) {
	limit := Limit()
	if !needsCheck(size, limit) {
		return
	}
	if _, err := grant(size, limit); err != nil {
		Raise(err)
	}
	granted.Add(-size)
}

// Raise panics as Require does. It passes on an error that another goroutine recovered.
func Raise(err error) { panic(refusal{err}) }

// Recover must be deferred. It ends a panic of Require and stores its error in err.
// Any other panic goes on.
func Recover(err *error) {
	switch fault := recover().(type) {
	case nil:
	case refusal:
		*err = fault.err
	default:
		panic(fault)
	}
}
