/* The admin port: libmicrohttpd, driven from the libuv loop. Its owner keeps it until the loop has
 * ended. */
#ifndef FOOTING_ADMIN_HTTP_H
#define FOOTING_ADMIN_HTTP_H

#include <microhttpd.h>

#include "admin/bake_job.h"
#include "admin/exchange.h"
#include "admin/listener.h"
#include "net/address.h"

typedef struct {
    const Ticker *clock;
    Address address;
    struct MHD_Daemon *http; /* NULL unless it has started */
    Listener listener;
    Exchanges exchanges;
    Bakery bakery;
    uv_poll_t poll;
    uv_timer_t timer, sweeping;
} Admin;

bool admin_start(Admin *admin, uv_loop_t *loop, Connections *connections, const Address *address,
                 Error *error);
void admin_stop(Admin *admin);

#endif
