/* The envelope of MessagePack-RPC: requests in, responses and notifications out. Responses go to
 * the peer's writer. */
#ifndef FOOTING_COMMANDS_RPC_H
#define FOOTING_COMMANDS_RPC_H

#include "service/service.h"
#include "wire/value.h"

typedef enum {
    RPC_DONE,    /* it was answered, or it needed no answer */
    RPC_UNHEARD, /* a notification failed, and nobody was told */
    RPC_NOT_RPC, /* there is no request to answer, so the stream can't be trusted */
} RpcOutcome;

/* Runs one message. `scratch` is any writer but the peer's. Sets the error unless RPC_DONE. */
RpcOutcome rpc_receive(Service *service, Peer *peer, const Value *message, Writer *scratch,
                       Error *error);

/* Sends the error if there is one, or else the packed result. */
void rpc_respond(Peer *peer, int64_t msgid, const Error *error, Text result);

/* False if no message of MessagePack-RPC begins with that byte. */
bool rpc_may_begin(char byte);
/* Answers a message that can't be run, under its msgid if its first bytes show one, or else 0. */
void rpc_refuse(Peer *peer, const char *bytes, size_t size, const Error *error);

#endif
