/* The daemon's loop: its listeners, its clock and its signals. It borrows the service. */
#ifndef FOOTING_CLI_DAEMON_H
#define FOOTING_CLI_DAEMON_H

#include "net/address.h"
#include "service/service.h"

#define MAX_LISTENERS 16

typedef struct {
    Address rpc[MAX_LISTENERS];
    size_t rpc_count;
    mode_t socket_mode; /* of those that are Unix sockets, or 0 to follow the umask */
    Address admin;
} Endpoints;

/* The one that the daemon is known by: the first that is TCP, or else the first. */
const Address *endpoints_first(const Endpoints *endpoints);

/* Is told the addresses, with their real ports, once they all answer. */
typedef void DaemonReady(const Endpoints *endpoints);

/* Serves until SIGTERM, SIGINT or SIGHUP, which are ignored afterwards. A node of a cluster drains
 * first. False if it could not start. */
bool daemon_run(Service *service, const Endpoints *endpoints, DaemonReady *ready, Error *error);

#endif
