/* The admin port's list of past corrections: one body's, or the latest of a whole world. */
#include "admin/responders.h"
#include "base/order.h"
#include "commands/explanation.h"
#include "stream/event_log.h"

#define USUAL_CORRECTIONS 100
#define MOST_CORRECTIONS 1024

typedef struct {
    const History *history;
    const PastCorrection *past;
} Found;

/* It holds at most twice its limit. */
typedef struct {
    Found *items;
    size_t count, limit;
    uint64_t least; /* the lowest number that may still be among the latest */
} Latest;

static int newest_first(const void *first, const void *second)
{
    return ORDER(((const Found *)second)->past->number, ((const Found *)first)->past->number);
}

static void settle(Latest *latest)
{
    qsort(latest->items, latest->count, sizeof(Found), newest_first);
    if (latest->count < latest->limit)
        return;
    latest->count = latest->limit;
    latest->least = latest->items[latest->limit - 1].past->number;
}

/* Its newest, and no more than `most`. */
static void offer(Latest *latest, const History *history, size_t most)
{
    for (size_t i = history->count;
         most-- > 0 && i-- > 0 && history->items[i].number >= latest->least;) {
        latest->items[latest->count++] = (Found){history, &history->items[i]};
        if (latest->count == 2 * latest->limit)
            settle(latest);
    }
}

static void offer_all(Latest *latest, const Corrections *corrections, size_t most)
{
    latest->count = 0;
    const KeptHistory *kept = TAILQ_FIRST(&corrections->all);
    for (; kept; kept = TAILQ_NEXT(kept, among_all))
        offer(latest, &kept->history, most);
    settle(latest);
}

static double to_thousandths(double value)
{
    return round(value * 1000) / 1000;
}

static void describe(Map *map, Found found)
{
    const PastCorrection *past = found.past;
    Event event = past_correction_event(past, found.history->id);
    Vec3 from = vec3(to_thousandths(event.from.x), to_thousandths(event.from.y),
                     to_thousandths(event.from.z));
    char time[UTC_SIZE], explanation[EXPLANATION_SIZE];
    utc_format(past->utc_ms, time);
    explain_correction(&event, explanation);
    event_describe(map, &event);
    map_integer(map, "tick", (int64_t)past->tick);
    map_number(map, "time_ms", past->time_ms);
    map_text(map, "time", time);
    map_vector(map, "from", &from);
    map_text(map, "explanation", explanation);
    map_flag(map, "former", past->number < found.history->first_own);
}

/* It never pauses, since a correction in any world may shorten a history. */
bool get_corrections(Request *request)
{
    Instance *instance = request->instance;
    int64_t id = 0, limit = USUAL_CORRECTIONS, with_former = 0;
    if (!request_integer(request, "id", -MAX_ID, MAX_ID, &id) ||
        !request_integer(request, "limit", 1, MOST_CORRECTIONS, &limit) ||
        !request_integer(request, "former", 0, 1, &with_former))
        return false;
    Found found[2 * MOST_CORRECTIONS];
    Latest latest = {.items = found, .limit = (size_t)limit};
    const History *own = id ? corrections_of(instance, id) : NULL;
    if (own) {
        latest.least = with_former ? 0 : own->first_own;
        offer(&latest, own, LONGEST_HISTORY);
        settle(&latest);
    } else if (!id) {
        /* Each history's newest raises `least` first, or those of players who came one after
         * another would all be sorted. */
        offer_all(&latest, &instance->corrections, 1);
        offer_all(&latest, &instance->corrections, LONGEST_HISTORY);
    }

    Map result = write_map(&request->result, instance->axes);
    write_array(map_key(&result, "corrections"), latest.count);
    for (size_t i = 0; i < latest.count; i++) {
        Map map = write_map(result.writer, result.axes);
        describe(&map, found[i]);
    }
    return true;
}
