#include "net/ticker.h"

#include <time.h>

#include "stream/stream.h"

static double read_clock_ms(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* It is a few milliseconds coarse, and quick enough to read between any two rows. */
static double read_slice_clock_ms(void)
{
    return read_clock_ms(CLOCK_MONOTONIC_COARSE);
}

static double read_utc_ms(void)
{
    return read_clock_ms(CLOCK_REALTIME);
}

double ticker_read(const Ticker *ticker)
{
    return ticker->service->now_ms = (double)(uv_hrtime() - ticker->started_ns) / 1e6;
}

/* A job. If it pauses within one world's tick, another goes on with the rest. A world that is
 * locked is ticked by whoever locks it next. */
static void tick_worlds(void *context)
{
    Ticker *ticker = context;
    Service *service = ticker->service;
    while (ticker->next_world < service->instances.count && !jobs_slice_is_over(&service->jobs)) {
        Instance *instance = service->instances.items[ticker->next_world++];
        if (instance->tick_is_due && !instance->lock.holder)
            service_enter(service, instance);
        job_unlock_all(&service->jobs);
    }
    if (!ticker->in_round || ticker->next_world < service->instances.count)
        return;
    ticker->in_round = false;
    histogram_add(&service->meters.ticks, ticker_read(ticker) - ticker->round_began_ms);
}

/* A job. Calls are answered in between, but after half a period streams get a whole slice of each
 * turn, so that calls can't hold them up. */
static void send_notifications(void *context)
{
    const Ticker *ticker = context;
    Service *service = ticker->service;
    double began_ms = ticker_read(ticker);
    bool is_pressing = began_ms > (ticker->next_tick - 0.5) * 1000 / service->tick_hz;
    while (streams_send_some(&service->streams) && is_pressing &&
           ticker_read(ticker) < began_ms + SLICE_MS) {
    }
}

static void run_slices(uv_idle_t *slices)
{
    Ticker *ticker = slices->data;
    Service *service = ticker->service;
    if (streams_have_unsent(&service->streams))
        job_start(&service->jobs, send_notifications, ticker);
    ticker_read(ticker);
    jobs_resume(&service->jobs);
    if (ticker->in_round)
        job_start(&service->jobs, tick_worlds, ticker);
}

static void on_turn(uv_prepare_t *turns)
{
    Ticker *ticker = turns->data;
    Service *service = ticker->service;
    if (ticker->in_round || jobs_are_ready(&service->jobs) ||
        streams_have_unsent(&service->streams))
        uv_idle_start(&ticker->slices, run_slices);
    else
        uv_idle_stop(&ticker->slices);
    double now_ms = read_clock_ms(CLOCK_THREAD_CPUTIME_ID);
    service->meters.longest_turn_ms =
        greater(service->meters.longest_turn_ms, now_ms - ticker->turn_began_ms);
    ticker->turn_began_ms = now_ms;
}

/* False if some world never had the last one. */
static bool begin_round(Ticker *ticker)
{
    Service *service = ticker->service;
    if (ticker->in_round)
        return false;
    bool all_ticked = true;
    for (size_t i = 0; i < service->instances.count; i++) {
        all_ticked &= !service->instances.items[i]->tick_is_due;
        service->instances.items[i]->tick_is_due = true;
    }
    ticker->in_round = true;
    ticker->next_world = 0;
    ticker->round_began_ms = service->now_ms;
    job_start(&service->jobs, tick_worlds, ticker);
    return all_ticked;
}

/* Each tick is due at a fixed time from the start, so lateness doesn't add up. Those that a stall
 * passed over are left out: the worlds go by the time, and a burst would only add to the load. */
static void on_timer(uv_timer_t *timer)
{
    Ticker *ticker = timer->data;
    Service *service = ticker->service;
    double period_ms = 1000 / service->tick_hz;
    if (ticker_read(ticker) >= ticker->next_tick * period_ms) {
        service->meters.late_ticks += service->now_ms > (ticker->next_tick + 0.5) * period_ms;
        bool kept_up = begin_round(ticker);
        double passed = floor(ticker_read(ticker) / period_ms);
        service->meters.skipped_ticks += (uint64_t)greater(passed - ticker->next_tick, !kept_up);
        ticker->next_tick = passed + 1;
    }
    /* Never 0, or libuv runs the timer again without looking at the sockets. */
    double wait_ms = greater(ceil(ticker->next_tick * period_ms - service->now_ms), 1);
    uv_update_time(timer->loop);
    uv_timer_start(timer, on_timer, (uint64_t)wait_ms, 0);
}

void ticker_start(Ticker *ticker, uv_loop_t *loop, Service *service)
{
    *ticker = (Ticker){.service = service,
                       .started_ns = uv_hrtime(),
                       .next_tick = 1,
                       .turn_began_ms = read_clock_ms(CLOCK_THREAD_CPUTIME_ID)};
    service->loop = loop;
    service->jobs.read_ms = read_slice_clock_ms;
    service->read_utc_ms = read_utc_ms;
    uv_timer_init(loop, &ticker->timer);
    uv_prepare_init(loop, &ticker->turns);
    uv_idle_init(loop, &ticker->slices);
    ticker->timer.data = ticker->turns.data = ticker->slices.data = ticker;
    uv_prepare_start(&ticker->turns, on_turn);
    if (!service->manual_clock)
        uv_timer_start(&ticker->timer, on_timer, 0, 0);
}

void ticker_stop(Ticker *ticker)
{
    jobs_finish(&ticker->service->jobs);
    uv_close((uv_handle_t *)&ticker->timer, NULL);
    uv_close((uv_handle_t *)&ticker->turns, NULL);
    uv_close((uv_handle_t *)&ticker->slices, NULL);
}
