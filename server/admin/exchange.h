/* A request on its way to an answer. It may wait for its route, for the disk, and for a thread that
 * writes its JSON, with its connection suspended. It frees itself once it is released and idle. */
#ifndef FOOTING_ADMIN_EXCHANGE_H
#define FOOTING_ADMIN_EXCHANGE_H

#include "admin/atlas_shelf.h"
#include "admin/request.h"

typedef struct Exchange Exchange;

typedef struct {
    Connections *connections;
    Bakery *bakery;
    AtlasShelf atlases;
    uv_async_t resumed; /* its owner runs libmicrohttpd when this is sent */
    LIST_HEAD(, Exchange) suspended;
} Exchanges;

/* NULL without memory. */
Exchange *exchange_open(Exchanges *owner, struct MHD_Connection *http);
void exchange_take_body(Exchange *exchange, const char *bytes, size_t size);
/* For when the request is all there, and again when its connection is resumed. */
enum MHD_Result exchange_run(Exchange *exchange, const char *verb, const char *path);
void exchange_release(Exchange *exchange);

/* Resumes every connection unanswered, since libmicrohttpd can't stop with one suspended. */
void exchanges_abandon(Exchanges *owner);

#endif
