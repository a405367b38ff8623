/* The admin port: libmicrohttpd, driven from the libuv loop. Its owner keeps it until the loop has
 * ended. */
#ifndef FOOTING_NET_ADMIN_H
#define FOOTING_NET_ADMIN_H

#include <microhttpd.h>

#include "net/address.h"
#include "net/bakery.h"
#include "net/exchange.h"

typedef struct {
    const Clock *clock;
    Address address;
    struct MHD_Daemon *http; /* NULL unless it has started */
    Exchanges exchanges;
    Bakery bakery;
    uv_poll_t poll;
    uv_timer_t timer;
} Admin;

bool admin_start(Admin *admin, uv_loop_t *loop, Connections *connections, const Address *address,
                 Error *error);
void admin_stop(Admin *admin);

#endif
