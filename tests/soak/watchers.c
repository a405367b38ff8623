/* Subscribers, which rebuild a world from its stream. Some stop reading for a while. */
#include "tests/soak/soak.h"

#define LONGEST_NAP_ROUNDS (15 * ROUNDS_PER_SECOND)

static const struct {
    const char *enter, *leave, *named_by;
} STAY_EVENTS[] = {
    {"sensor_enter", "sensor_leave", NULL},
    {"room_enter", "room_leave", "room"},
    {"walkway_enter", "walkway_leave", "walkway"},
};

static bool is_game(const Watcher *watcher)
{
    return watcher == watcher->realm->watchers;
}

void watcher_open(Watcher *watcher, Realm *realm, Id around)
{
    *watcher = (Watcher){.realm = realm, .around = around, .radius = between(5, 40)};
    /* A Unix socket holds little, so a nap soon fills it. */
    watcher->wire = wire_open(is_game(watcher) ? served.rpc : daemon_file(SOAK_SOCKET, NULL));
    const cJSON *answer =
        around ? watcher_call(watcher, "subscribe", "'around': %" PRId64 ", 'radius': %.17g",
                              around, watcher->radius)
               : watcher_call(watcher, "subscribe", NO_KEYS);
    watcher->sub = json_integer(answer, "sub");
    soak.tally.subscriptions++;
}

void watcher_close(Watcher *watcher)
{
    if (watcher->wire)
        wire_close(watcher->wire);
    watcher->wire = NULL;
}

const LastSeen *watcher_sighting(const Watcher *watcher, Id id)
{
    for (size_t i = 0; i < watcher->view_count; i++)
        if (watcher->view[i].id == id)
            return &watcher->view[i];
    return NULL;
}

static LastSeen *seen(Watcher *watcher, Id id)
{
    const LastSeen *sighting = watcher_sighting(watcher, id);
    cr_assert(sighting, "round %ld: a stream tells of %" PRId64 ", which never entered", soak.round,
              id);
    return &watcher->view[sighting - watcher->view];
}

static void hear_positions(Watcher *watcher, const cJSON *map)
{
    for (const cJSON *id = json_at(map, "gone.0"); id; id = id->next) {
        LastSeen *gone = seen(watcher, (Id)id->valuedouble);
        *gone = watcher->view[--watcher->view_count];
    }
    for (const cJSON *id = json_at(map, "entered.0"); id; id = id->next) {
        cr_assert(!watcher_sighting(watcher, (Id)id->valuedouble) &&
                      watcher->view_count < COUNT_OF(watcher->view),
                  "round %ld: %.0f entered twice, or too many did", soak.round, id->valuedouble);
        watcher->view[watcher->view_count++] = (LastSeen){(Id)id->valuedouble, {NAN, NAN, NAN}};
    }
    for (const cJSON *row = json_at(map, "rows.0"); row; row = row->next) {
        LastSeen *sighting = seen(watcher, (Id)row->child->valuedouble);
        sighting->position = json_vector(row->child->next);
        /* The game's stream is in order with its results, and shows what the ticks did between. */
        Thing *body = is_game(watcher) ? things_find(watcher->realm, sighting->id) : NULL;
        if (!body || thing_kind(body) != KIND_BODY)
            continue;
        Id parent = json_integer(row, "4");
        walls_follow(body, sighting->position, parent,
                     parent ? json_vector(json_at(row, "5.0")) : sighting->position, true);
    }
}

static void pair_up(Realm *realm, size_t kind, bool enters, const cJSON *event)
{
    Stay stay = {kind, json_integer(event, "id"), json_integer(event, "other"), ""};
    const char *name =
        STAY_EVENTS[kind].named_by ? json_text(event, STAY_EVENTS[kind].named_by) : NULL;
    snprintf(stay.name, sizeof stay.name, "%s", name ? name : "");
    size_t at = 0;
    while (at < realm->stay_count && memcmp(&realm->stays[at], &stay, sizeof stay) != 0)
        at++;
    cr_assert(enters == (at == realm->stay_count) && at < COUNT_OF(realm->stays),
              "round %ld: an event has no partner: %s", soak.round, cJSON_PrintUnformatted(event));
    if (enters)
        realm->stays[realm->stay_count++] = stay;
    else
        realm->stays[at] = realm->stays[--realm->stay_count];
    soak.tally.stays += !enters;
}

static void hear_events(Watcher *watcher, const cJSON *map)
{
    int64_t lost = json_integer(map, "lost");
    cr_assert(lost == 0 || !is_game(watcher), "round %ld: the game lost events", soak.round);
    watcher->event_number += lost;
    soak.tally.events_lost += lost;
    for (const cJSON *event = json_at(map, "events.0"); event; event = event->next) {
        cr_assert_eq(json_integer(event, "number"), ++watcher->event_number,
                     "round %ld: a gap in the events' numbers", soak.round);
        soak.tally.events++;
        json_position(event);
        const char *type = json_at(event, "type")->valuestring;
        Thing *body =
            is_game(watcher) ? things_find(watcher->realm, json_integer(event, "id")) : NULL;
        if (body && strcmp(type, "impulse_applied") == 0)
            body->owes_a_push = false;
        for (size_t kind = 0; is_game(watcher) && kind < COUNT_OF(STAY_EVENTS); kind++) {
            bool enters = strcmp(type, STAY_EVENTS[kind].enter) == 0;
            if (enters || strcmp(type, STAY_EVENTS[kind].leave) == 0)
                pair_up(watcher->realm, kind, enters, event);
        }
    }
}

void watcher_hear(Watcher *watcher, const char *method, const cJSON *map)
{
    cr_assert(json_integer(map, "sub") == watcher->sub && !*watcher->ended,
              "round %ld: %s came for no subscription", soak.round, method);
    if (strcmp(method, "positions") == 0)
        hear_positions(watcher, map);
    else if (strcmp(method, "events") == 0)
        hear_events(watcher, map);
    else
        snprintf(watcher->ended, sizeof watcher->ended, "%s", json_at(map, "reason")->valuestring);
}

static void stir(Watcher *watcher)
{
    if (one_in(20 * ROUNDS_PER_SECOND)) {
        if (!watcher->around && one_in(2))
            watcher_call(watcher, "unsubscribe", "'sub': %" PRId64, watcher->sub);
        watcher_close(watcher);
    } else if (soak.round >= watcher->asleep_until && one_in(4)) {
        watcher_call(watcher, "world.get", NO_KEYS);
        if (one_in(50))
            watcher->asleep_until =
                soak.round + (long)random_below(&soak.random, LONGEST_NAP_ROUNDS);
    }
}

void watchers_stir(Realm *realm)
{
    for (Watcher *watcher = realm->watchers + 1; watcher < realm->watchers + WATCHERS; watcher++)
        if (watcher->wire) {
            stir(watcher);
        } else if (one_in(ROUNDS_PER_SECOND)) {
            const Thing *centre = one_in(3) ? NULL : things_pick(realm, KIND_BODY);
            watcher_open(watcher, realm, centre ? centre->id : 0);
        }
}
