package core

// awaitCleanups has nothing to wait for: on one thread, yielding runs the cleanups.
func awaitCleanups() {}
