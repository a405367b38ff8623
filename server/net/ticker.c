#include "net/ticker.h"

#include "stream/stream.h"

double ticker_read(const Ticker *clock)
{
    return clock->service->now_ms = (double)(uv_hrtime() - clock->started_ns) / 1e6;
}

/* Calls are answered in between, but only for half a period, so that they can't hold streams up. */
static void send_notifications(uv_idle_t *sending)
{
    Ticker *clock = sending->data;
    Service *service = clock->service;
    if (ticker_read(clock) > (clock->next_tick - 0.5) * 1000 / service->tick_hz)
        streams_finish(&service->streams);
    if (!streams_send_some(&service->streams))
        uv_idle_stop(sending);
}

/* Each tick is due at a fixed time from the start, so lateness doesn't add up. Those that a stall
 * passed over are left out: the worlds go by the time, and a burst would only add to the load. */
static void on_timer(uv_timer_t *timer)
{
    Ticker *clock = timer->data;
    Service *service = clock->service;
    double period_ms = 1000 / service->tick_hz;
    if (ticker_read(clock) >= clock->next_tick * period_ms) {
        double began_ms = service->now_ms;
        service->meters.late_ticks += began_ms > (clock->next_tick + 0.5) * period_ms;
        for (size_t i = 0; i < service->instances.count; i++)
            service_tick(service, service->instances.items[i]);
        double passed = floor(ticker_read(clock) / period_ms);
        histogram_add(&service->meters.ticks, service->now_ms - began_ms);
        service->meters.skipped_ticks += (uint64_t)greater(passed - clock->next_tick, 0);
        clock->next_tick = passed + 1;
        uv_idle_start(&clock->sending, send_notifications);
    }
    /* Never 0, or libuv runs the timer again without looking at the sockets. */
    double wait_ms = greater(ceil(clock->next_tick * period_ms - service->now_ms), 1);
    uv_update_time(timer->loop);
    uv_timer_start(timer, on_timer, (uint64_t)wait_ms, 0);
}

void ticker_start(Ticker *clock, uv_loop_t *loop, Service *service)
{
    *clock = (Ticker){.service = service, .started_ns = uv_hrtime(), .next_tick = 1};
    uv_timer_init(loop, &clock->timer);
    uv_idle_init(loop, &clock->sending);
    clock->timer.data = clock->sending.data = clock;
    if (!service->manual_clock)
        uv_timer_start(&clock->timer, on_timer, 0, 0);
}

void ticker_stop(Ticker *clock)
{
    uv_close((uv_handle_t *)&clock->timer, NULL);
    uv_close((uv_handle_t *)&clock->sending, NULL);
}
