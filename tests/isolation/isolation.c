/* Times 1,000 connections on a calm daemon, and on one that also has a stalled subscriber and a
 * sender of garbage. The two take turns, so that the machine's noise falls on both. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <uv.h>

#include "tests/support/nuisance.h"
#include "tests/support/scrape.h"

#define TURNS 31
#define CALLS_EACH 5 /* by one connection in one turn */
#define CALLS (THRONG * CALLS_EACH)
#define GAP_MS 0.1 /* between calls, so each connection makes 10 a second */
#define GARBAGE_GAP_MS 10

typedef struct {
    const char *name;
    bool is_troubled;
    Daemon daemon;
    Wire *wires[THRONG];
    int poll;
    Random random;
    double p50[TURNS], p99[TURNS], megabytes[TURNS];
} Side;

typedef struct {
    double began_ms, latencies[CALLS];
    int answers[THRONG], answered;
} Turn;

static double now_ms(void)
{
    return (double)uv_hrtime() / 1e6;
}

static int compare(const void *first, const void *second)
{
    double a = *(const double *)first, b = *(const double *)second;
    return (a > b) - (a < b);
}

static double quantile(double *values, int count, double share)
{
    qsort(values, (size_t)count, sizeof *values, compare);
    return values[(int)(count * share)];
}

static void start(Side *side)
{
    SERVE(daemon_yard());
    side->daemon = served;
    nuisance_throng(side->wires);
    side->poll = epoll_create1(0);
    for (uint32_t i = 0; i < THRONG; i++)
        epoll_ctl(side->poll, EPOLL_CTL_ADD, side->wires[i]->socket,
                  &(struct epoll_event){EPOLLIN, {.u32 = i}});
    if (side->is_troubled)
        nuisance_stall(8);
}

/* A call's latency counts from when it was due. */
static void take_answers(Wire *wire, int index, Turn *turn)
{
    msgpack_unpacker *unpacker = &wire->unpacker;
    cr_assert(msgpack_unpacker_reserve_buffer(unpacker, 1024));
    ssize_t size = recv(wire->socket, msgpack_unpacker_buffer(unpacker), 1024, 0);
    cr_assert_gt(size, 0);
    msgpack_unpacker_buffer_consumed(unpacker, (size_t)size);
    msgpack_unpacked answer = {0};
    while (msgpack_unpacker_next(unpacker, &answer) == MSGPACK_UNPACK_SUCCESS) {
        int call = turn->answers[index]++ * THRONG + index;
        turn->latencies[turn->answered++] = now_ms() - turn->began_ms - call * GAP_MS;
    }
    msgpack_unpacked_destroy(&answer);
}

/* On a thread of its own, so that its sending isn't counted as the others' waiting. */
static void send_garbage(void *context)
{
    Side *side = context;
    for (int i = 0; side->is_troubled && i < CALLS * GAP_MS / GARBAGE_GAP_MS; i++) {
        nuisance_garbage(side->daemon.rpc, &side->random);
        uv_sleep(GARBAGE_GAP_MS);
    }
}

static double cpu_seconds(pid_t pid)
{
    clockid_t clock;
    struct timespec used;
    cr_assert(clock_getcpuclockid(pid, &clock) == 0 && clock_gettime(clock, &used) == 0);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

static void run_turn(Side *side, int number)
{
    uv_thread_t sender;
    cr_assert_eq(uv_thread_create(&sender, send_garbage, side), 0);
    static Turn turn;
    turn = (Turn){.began_ms = now_ms()};
    for (int sent = 0; turn.answered < CALLS;) {
        for (; sent < CALLS && turn.began_ms + sent * GAP_MS <= now_ms(); sent++) {
            int index = sent % THRONG, seq = number * CALLS_EACH + sent / THRONG + 1;
            wire_send(side->wires[index],
                      "[0, 1, 'walk', [{" YARD ", 'rows': [[%d, %d, 0, 100, 0, 0, 1]]}]]",
                      index + 1, seq);
        }
        struct epoll_event ready[64];
        int count = epoll_wait(side->poll, ready, 64, 0);
        for (int i = 0; i < count; i++)
            take_answers(side->wires[ready[i].data.u32], (int)ready[i].data.u32, &turn);
        if (count == 0)
            nanosleep(&(struct timespec){.tv_nsec = 20000}, NULL);
    }
    uv_thread_join(&sender);
    side->p50[number] = quantile(turn.latencies, CALLS, 0.5);
    side->p99[number] = quantile(turn.latencies, CALLS, 0.99);
    served = side->daemon;
    side->megabytes[number] = scrape_value("resident_memory_bytes") / 1e6;
}

Test(isolation, figures, .fini = daemon_finish, .timeout = 180)
{
    static Side sides[2] = {{.name = "calm"}, {.name = "troubled", .is_troubled = true}};
    start(&sides[0]);
    start(&sides[1]);
    for (int turn = 0; turn < 2 * TURNS; turn++)
        run_turn(&sides[turn % 2], turn / 2);

    double p99[2];
    puts("daemon    p50 ms  p99 ms  MB at first, halfway, at the end  backlog MB  dropped  CPU s");
    for (int i = 0; i < 2; i++) {
        Side *side = &sides[i];
        served = side->daemon;
        p99[i] = quantile(side->p99, TURNS, 0.5);
        printf("%-8s %7.3f %7.3f %12.1f %8.1f %11.1f %11.1f %8.0f %6.2f\n", side->name,
               quantile(side->p50, TURNS, 0.5), p99[i], side->megabytes[0],
               side->megabytes[TURNS / 2], side->megabytes[TURNS - 1],
               scrape_value("output_backlog_bytes") / 1e6,
               scrape_value("connections_dropped_total"), cpu_seconds(served.pid));
        cr_expect_eq(scrape_value("rows_total{world=\"yard\",verdict=\"accepted\"}"),
                     TURNS * CALLS);
    }
    printf("p99 is %.2f times its usual figure\n", p99[1] / p99[0]);
    fflush(stdout);
    cr_expect_leq(p99[1], 2 * p99[0]);
    cr_expect_leq(sides[1].megabytes[TURNS - 1], 1.05 * sides[1].megabytes[TURNS / 2]);
}
