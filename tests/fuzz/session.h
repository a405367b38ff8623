/* A service with one world and one peer, and the promises that hold whatever is called. Its limits
 * are low, so that they are met and no input asks for minutes of work. Unless the input goes deep,
 * the costly promises are not checked, and no path or free place is sought. */
#ifndef FOOTING_TESTS_FUZZ_SESSION_H
#define FOOTING_TESTS_FUZZ_SESSION_H

#include "commands/table.h"
#include "tests/fuzz/input.h"
#include "wire/value.h"

typedef struct {
    Service service;
    Peer peer;
    Writer result;
} Session;

typedef enum {
    LEVEL_YARD, /* of protocol/vectors.json */
    LEVEL_DEMO,
    LEVEL_LANES, /* which has props */
    LEVEL_PORT,  /* of the first fixtures of saved state */
    LEVEL_COUNT
} SessionLevel;

/* Baked at the first call, and kept for good. */
Level *session_level(SessionLevel level);

/* It is on the manual clock. */
void session_open_empty(Session *session);
void session_open(Session *session, const char *world, SessionLevel level);
/* Checks that all that its worlds hold can be saved or handed on, and read again. */
void session_close(Session *session);

/* Runs a message, and checks that a call that fails changes nothing and that each row gets its
 * result. What is sent gathers in the peer's writer. False if it isn't MessagePack-RPC. */
bool session_receive(Session *session, const Value *message);

/* The first of METHODS from that one on that has yet to succeed in any session, or NULL. */
const Method *session_unreached(const Method *from);

/* Changes with all that would be saved of its worlds, and with their bodies and subscriptions.
 * Checks on the way that everything is somewhere. It is 0 unless the input goes deep. */
uint32_t session_fingerprint(const Session *session);

/* Checks that the bytes are whole MessagePack values whose numbers are finite and whose text is
 * UTF-8, if the input goes deep. */
void require_well_formed(const Writer *written);

#endif
