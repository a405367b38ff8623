/* A service with one world and one peer, and the promises that hold whatever is called. Its limits
 * are low, so that they are met and no input asks for minutes of work. */
#ifndef FOOTING_TESTS_FUZZ_SESSION_H
#define FOOTING_TESTS_FUZZ_SESSION_H

#include "service/service.h"
#include "tests/fuzz/targets.h"
#include "wire/value.h"

typedef struct {
    Service service;
    Peer peer;
    Writer result;
} Session;

/* The level of protocol/vectors.json. */
Level *session_yard(void);

/* It is on the manual clock. */
void session_open(Session *session, const char *world, Level *level);
/* Checks that all that its worlds hold can be saved and read again. */
void session_close(Session *session);

/* Runs a message, and checks that a call that fails changes nothing and that each row gets its
 * result. What is sent gathers in the peer's writer. False if it isn't MessagePack-RPC. */
bool session_receive(Session *session, const Value *message);

/* Changes with all that would be saved of its worlds, and with their bodies and subscriptions.
 * Checks on the way that everything is somewhere. */
uint32_t session_fingerprint(const Session *session);

/* Checks that the bytes are whole MessagePack values whose numbers are finite and whose text is
 * UTF-8. */
void require_well_formed(const Writer *written);

#endif
