#include "tests/bench/line.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <unistd.h>

#include "tests/bench/bench.h"

#define READ_SIZE (256 << 10)
#define LARGEST_RESPONSE (256 << 20)
#define TIMEOUT_MS 30000

int loopback_connect(int port)
{
    struct sockaddr_in to = {.sin_family = AF_INET,
                             .sin_port = htons((uint16_t)port),
                             .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int opened = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (opened < 0)
        return -1;
    setsockopt(opened, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    if (connect(opened, (struct sockaddr *)&to, sizeof to) == 0)
        return opened;
    close(opened);
    return -1;
}

bool line_open(Line *line, int port, Error *error)
{
    *line = (Line){.socket = loopback_connect(port)};
    bounds_start(&line->bounds, LARGEST_RESPONSE);
    return line->socket >= 0 || FAIL(error, ERROR_SYSTEM, "can't connect to port %d", port);
}

void line_close(Line *line)
{
    if (line->socket > 0)
        close(line->socket);
    writer_free(&line->out);
    writer_free(&line->in);
}

void line_begin(Line *line, const char *method, bool is_request)
{
    write_array(&line->out, is_request ? 4 : 3);
    write_integer(&line->out, is_request ? 0 : 2);
    if (is_request)
        write_integer(&line->out, 1);
    write_text(&line->out, text_of(method));
    write_array(&line->out, 1);
}

static Map begin_request(Line *line, const char *method, const char *world)
{
    line_begin(line, method, true);
    Map keys = write_map(&line->out, AXES_IDENTITY);
    map_text(&keys, "world", world);
    return keys;
}

void line_move(Line *line, const char *world, Axes axes, const Row *rows, size_t count)
{
    Map keys = begin_request(line, "move", world);
    write_array(map_key(&keys, "rows"), count);
    char *at = writer_room(&line->out, count * (1 + 7 * NUMBER_SIZE));
    if (!at)
        return;
    for (const Row *row = rows; row < rows + count; row++) {
        at = put_integer(put_integer(put_short_array(at, 7), row->id), row->seq);
        at = put_number(put_integer(at, row->epoch), row->dt_ms);
        at = put_coordinates(at, axes, row->vector);
    }
    writer_advance(&line->out, at);
}

void line_step(Line *line, const char *world)
{
    begin_request(line, "world.step", world);
}

void line_get_world(Line *line, const char *world)
{
    begin_request(line, "world.get", world);
}

void line_subscribe(Line *line, const char *world, Id around, double radius)
{
    Map keys = begin_request(line, "subscribe", world);
    if (around) {
        map_integer(&keys, "around", around);
        map_number(&keys, "radius", radius);
    }
}

static bool send_some(Line *line)
{
    ssize_t size = send(line->socket, line->out.bytes.items + line->sent,
                        line->out.bytes.count - line->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (size < 0)
        return errno == EAGAIN;
    line->sent += (size_t)size;
    if (line->sent == line->out.bytes.count)
        line->sent = line->out.bytes.count = 0;
    return true;
}

static bool receive_some(Line *line)
{
    if (line->taken) {
        line->in.bytes.count -= line->taken;
        memmove(line->in.bytes.items, line->in.bytes.items + line->taken, line->in.bytes.count);
        line->taken = 0;
    }
    char *room = writer_room(&line->in, READ_SIZE);
    ssize_t size = room ? recv(line->socket, room, READ_SIZE, 0) : -1;
    if (size > 0)
        writer_advance(&line->in, room + size);
    return size > 0;
}

bool line_pump(Line *line, double wait_ms, Error *error)
{
    struct pollfd ready = {line->socket, (short)(POLLIN | (line->out.bytes.count ? POLLOUT : 0)),
                           0};
    int64_t ns = (int64_t)(greater(wait_ms, 0) * 1e6);
    ppoll(&ready, 1, &(struct timespec){ns / 1000000000, ns % 1000000000}, NULL);
    return (!line->out.failed && (!(ready.revents & POLLOUT) || send_some(line)) &&
            (!(ready.revents & ~POLLOUT) || receive_some(line))) ||
           FAIL(error, ERROR_SYSTEM, "the connection was lost");
}

Text line_take(Line *line)
{
    if (line->taken == line->in.bytes.count)
        return (Text){0};
    const char *next = line->in.bytes.items + line->taken;
    if (bounds_scan(&line->bounds, next, line->in.bytes.count - line->taken) != BOUNDS_COMPLETE)
        return (Text){0};
    Text response = {next, line->bounds.length};
    line->taken += response.size;
    bounds_start(&line->bounds, LARGEST_RESPONSE);
    return response;
}

bool line_await(Line *line, Text *response, Error *error)
{
    for (double deadline = wall_ms() + TIMEOUT_MS; wall_ms() < deadline;) {
        *response = line_take(line);
        if (response->size)
            return true;
        if (!line_pump(line, TIMEOUT_MS, error))
            return false;
    }
    return FAIL(error, ERROR_SYSTEM, "no response came");
}
