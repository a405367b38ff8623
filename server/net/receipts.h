/* Tells those who wait when their changes are on the disk. It borrows each Receipt. */
#ifndef FOOTING_NET_RECEIPTS_H
#define FOOTING_NET_RECEIPTS_H

#include <sys/queue.h>
#include <uv.h>

#include "store/state_file.h"

typedef struct Receipt Receipt;
struct Receipt {
    Ticket ticket;
    /* Called on the loop. `failure` is NULL if the change is saved. */
    void (*settle)(Receipt *receipt, const Error *failure);
    TAILQ_ENTRY(Receipt) among_waiting;
};

typedef struct {
    StateFile *file; /* or NULL */
    uv_async_t woken;
    bool failing;
    TAILQ_HEAD(, Receipt) waiting;
} Receipts;

void receipts_start(Receipts *receipts, uv_loop_t *loop, StateFile *file);
void receipts_stop(Receipts *receipts);

/* It is settled in a later turn of the loop, unless it is cancelled first. */
void receipts_await(Receipts *receipts, Receipt *receipt);
void receipts_cancel(Receipts *receipts, Receipt *receipt);

#endif
