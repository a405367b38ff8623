#include "tests/bench/echo.h"

#include <msgpack.h>
#include <unistd.h>
#include <uv.h>

#include "tests/bench/served.h"

/* In bytes. Each holds a whole call, so that nothing is allocated after the first. */
#define INPUT_SIZE (128 << 10)
#define ZONE_SIZE (1 << 20)

typedef struct {
    uv_tcp_t listener, socket;
    uv_write_t write;
    msgpack_zone zone;
    msgpack_sbuffer output;
    size_t received;
    size_t call_size; /* of the last, which spares it from unpacking any that is incomplete */
    char input[INPUT_SIZE];
} Echo;

static void on_room_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    Echo *echo = handle->data;
    *room = (uv_buf_t){.base = echo->input + echo->received, .len = INPUT_SIZE - echo->received};
}

static void answer(Echo *echo, const msgpack_object *request)
{
    msgpack_packer packer = {&echo->output, msgpack_sbuffer_write};
    msgpack_pack_array(&packer, 4);
    msgpack_pack_int(&packer, 1);
    msgpack_pack_object(&packer, request[1]);
    msgpack_pack_nil(&packer);
    msgpack_pack_object(&packer, request[3].via.array.ptr[0]);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room);

static void on_written(uv_write_t *write, int status)
{
    (void)status;
    uv_read_start(write->handle, on_room_wanted, on_read);
}

static void send_output(Echo *echo)
{
    uv_stream_t *stream = (uv_stream_t *)&echo->socket;
    uv_buf_t all = {.base = echo->output.data, .len = echo->output.size};
    int tried = all.len ? uv_try_write(stream, &all, 1) : 0;
    size_t sent = tried > 0 ? (size_t)tried : 0;
    if (sent == all.len)
        return;
    uv_read_stop(stream);
    uv_write(&echo->write, stream, &(uv_buf_t){all.base + sent, all.len - sent}, 1, on_written);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room)
{
    (void)room;
    if (size < 0)
        _exit(0);
    Echo *echo = stream->data;
    echo->received += (size_t)size;
    msgpack_sbuffer_clear(&echo->output);
    size_t taken = 0;
    while (echo->received - taken >= echo->call_size) {
        msgpack_object request;
        size_t end = taken;
        msgpack_zone_clear(&echo->zone);
        if (msgpack_unpack(echo->input, echo->received, &end, &echo->zone, &request) <= 0)
            break;
        answer(echo, request.via.array.ptr);
        echo->call_size = end - taken;
        taken = end;
    }
    echo->received -= taken;
    memmove(echo->input, echo->input + taken, echo->received);
    send_output(echo);
}

static void on_connection(uv_stream_t *listener, int status)
{
    Echo *echo = listener->data;
    uv_tcp_init(listener->loop, &echo->socket);
    echo->socket.data = echo;
    if (status < 0 || uv_accept(listener, (uv_stream_t *)&echo->socket) != 0)
        _exit(1);
    uv_tcp_nodelay(&echo->socket, true);
    uv_read_start((uv_stream_t *)&echo->socket, on_room_wanted, on_read);
}

static void serve(int listening)
{
    static Echo echo;
    uv_loop_t *loop = uv_default_loop();
    uv_tcp_init(loop, &echo.listener);
    echo.listener.data = &echo;
    if (msgpack_zone_init(&echo.zone, ZONE_SIZE) && uv_tcp_open(&echo.listener, listening) == 0 &&
        uv_listen((uv_stream_t *)&echo.listener, 1, on_connection) == 0)
        uv_run(loop, UV_RUN_DEFAULT);
    _exit(1);
}

pid_t echo_start(int *port)
{
    struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int listening = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listening < 0)
        return -1;
    bool listens = bind(listening, (struct sockaddr *)&at, sizeof at) == 0 &&
                   listen(listening, 1) == 0 &&
                   getsockname(listening, (struct sockaddr *)&at, &(socklen_t){sizeof at}) == 0;
    pid_t pid = listens ? process_fork() : -1;
    if (pid == 0)
        serve(listening);
    close(listening);
    *port = ntohs(at.sin_port);
    return pid;
}
