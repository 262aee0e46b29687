// Package portable holds the tests that stand in for systems that are not at
// hand. They plan every kernel as for real GPUs, which needs none, and pass the
// result through the compilers and checkers of other platforms.
//
// The translations by naga always run. The tests that need Wine or Oclgrind run
// under `make test-portable`, which sets $TILEMAT_TEST_PORTABLE.
package portable
