// A library to preload into Wine, which suspends a thread by SIGUSR1 and ends one
// by SIGQUIT. PoCL's LLVM installs handlers of its own for both, after which a Go
// program hangs when it preempts a goroutine, or hangs or dies as it exits.
// Windows itself uses no signals. This keeps the first handler of each in place.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stddef.h>

int sigaction(int number, const struct sigaction *action, struct sigaction *old) {
  int (*real)(int, const struct sigaction *, struct sigaction *) = dlsym(RTLD_NEXT, "sigaction");
  struct sigaction current;
  if ((number == SIGUSR1 || number == SIGQUIT) && real(number, NULL, &current) == 0 &&
      current.sa_handler != SIG_DFL && current.sa_handler != SIG_IGN) {
    action = NULL;
  }
  return real(number, action, old);
}
