/* The bots of a load and their connections: spawned, driven on a schedule, and removed. */
#ifndef FOOTING_CLI_LOAD_CROWD_H
#define FOOTING_CLI_LOAD_CROWD_H

#include "cli/load/bot.h"
#include "cli/load/builders.h"
#include "cli/load/carts.h"
#include "cli/load/ferry.h"
#include "cli/load/tour.h"

typedef struct Crowd Crowd;

/* One connection, and the bots that it speaks for. */
typedef struct {
    Crowd *crowd;
    FootingClient *client;
    Bot *bots;
    size_t count;
    size_t cursor; /* the bot that the next reply is about, as replies come in order */
    uint64_t beats_sent, beats_answered; /* a beat is one row from each bot */
} Squad;

/* crowd_close frees all but the load and the tally, which it borrows. */
struct Crowd {
    Load *load;
    Tally *tally;
    Bot *bots;
    Squad *squads;
    size_t squad_count;
    Ferry *ferry;       /* or NULL; it speaks on the first connection */
    Tour *tour;         /* likewise */
    Carts *carts;       /* likewise */
    Builders *builders; /* likewise */
    double began_ms;
    bool driving;  /* answers that come after the run are not counted */
    Error failure; /* the first, which callbacks leave here */
};

/* Each is false after a failure. Close the crowd either way. */
bool crowd_open(Crowd *crowd, const Routes *routes);
bool crowd_drive(Crowd *crowd);
/* Also removes the bots' bodies. */
bool crowd_close(Crowd *crowd);

/* Keeps a failed call as the crowd's failure, if it is the first. True if there is none so far. */
bool squad_check(Squad *squad, FootingStatus status, const char *doing);

#endif
