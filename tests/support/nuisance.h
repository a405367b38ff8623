/* Broken clients of the served yard. Their connections last until the test's process ends. */
#ifndef FOOTING_TESTS_NUISANCE_H
#define FOOTING_TESTS_NUISANCE_H

#include "base/random.h"
#include "tests/support/wire.h"

#define THRONG 1000

/* Opens THRONG connections. Each has a body, whose id is its index + 1, on a clear stretch. */
void nuisance_throng(Wire *wires[THRONG]);
/* Subscribes that many times to the whole yard, and reads no further. */
Wire *nuisance_stall(int subscriptions);
/* Connects, sends 16 KiB that begin in one of several wrong ways, and hangs up. */
void nuisance_garbage(const char *address, Random *random);

#endif
