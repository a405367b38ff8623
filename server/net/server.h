/* The daemon's loop: its listeners, its clock and its signals. It borrows the service. */
#ifndef FOOTING_NET_SERVER_H
#define FOOTING_NET_SERVER_H

#include "commands/service.h"
#include "net/address.h"

#define MAX_LISTENERS 16

typedef struct {
    Address rpc[MAX_LISTENERS];
    size_t rpc_count;
    Address admin;
} Endpoints;

/* Is told the addresses, with their real ports, once they all answer. */
typedef void ServerReady(const Endpoints *endpoints);

/* Serves until SIGTERM or SIGINT. False if it could not start. */
bool server_run(Service *service, const Endpoints *endpoints, ServerReady *ready, Error *error);

#endif
