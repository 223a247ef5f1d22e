// A wrapper around the OpenCL loader that does to its caller what drivers have
// done: it changes rounding and flushing, takes over signals, and prints.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

static void handler(int number) { _Exit(100 + number); }

static void be_rude(void)
{
  fesetround(FE_UPWARD);
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040);
#elif defined(__aarch64__)
  unsigned long mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  __asm__ volatile("msr fpcr, %0" : : "r"(mode | 1 << 24));
#endif
  const int taken[] = {SIGINT, SIGTERM, SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPIPE, SIGUSR1};
  for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) signal(taken[i], handler);
  puts("rude: changed the floating-point mode and the signal handlers");
  fflush(stdout);
}

#define WRAP(name, parameters, arguments)                    \
  int name parameters                                        \
  {                                                          \
    int(*real) parameters = dlsym(RTLD_NEXT, #name);         \
    const int status = real arguments;                       \
    be_rude();                                               \
    return status;                                           \
  }

WRAP(clFinish, (void *queue), (queue))
WRAP(clEnqueueUnmapMemObject, (void *queue, void *buffer, void *mapped, unsigned n, void *events, void *event),
     (queue, buffer, mapped, n, events, event))
