/* A bare connection on loopback, for load that must cost its sender little. Its owner calls
 * line_close, whether or not it opened. */
#ifndef FOOTING_BENCH_LINE_H
#define FOOTING_BENCH_LINE_H

#include "protocol/bounds.h"
#include "wire/writer.h"
#include "world/world.h"

#define ROWS_PER_CALL 1000

typedef struct {
    int socket;
    Writer out, in;
    size_t sent, taken; /* how much of each is done with */
    Bounds bounds;
} Line;

/* A blocking socket, or -1. */
int loopback_connect(int port);

bool line_open(Line *line, int port, Error *error);
void line_close(Line *line);

/* Queues a request or a notification, up to the map of its keys. */
void line_begin(Line *line, const char *method, bool is_request);
/* These queue a request. */
void line_get_world(Line *line, const char *world);
void line_move(Line *line, const char *world, Axes axes, const Row *rows, size_t count);
void line_step(Line *line, const char *world);
/* To the whole world if `around` is 0. */
void line_subscribe(Line *line, const char *world, Id around, double radius);

/* Sends and receives what it can, after waiting up to that long for either to be possible. */
bool line_pump(Line *line, double wait_ms, Error *error);
/* The next response if it has all arrived, or else no bytes. It lasts until the next pump. */
Text line_take(Line *line);
/* Pumps until there is one. */
bool line_await(Line *line, Text *response, Error *error);

#endif
