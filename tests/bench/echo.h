/* The least that a libuv and msgpack-c server does with a call of rows: it unpacks the call into a
 * zone that it keeps, and packs the keys back as the result. */
#ifndef FOOTING_BENCH_ECHO_H
#define FOOTING_BENCH_ECHO_H

#include <sys/types.h>

/* A child that serves one connection, whose calls are all of one size; or -1. The caller ends it.
 */
pid_t echo_start(int *port);

#endif
