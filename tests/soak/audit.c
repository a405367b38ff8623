/* Holds a realm's counts, lists and streams to the model, while nothing is sent to it. */
#include "tests/soak/soak.h"

/* The edge of a range, within which a body may be in or out. */
#define RANGE_ROUNDING 1e-6

static void check_list(Realm *realm, Kind kind, const cJSON *world)
{
    const KindNames *names = &KIND_NAMES[kind];
    char method[32];
    snprintf(method, sizeof method, "%s.list", names->name);
    const cJSON *list = json_at(REALM_CALL(realm, method, NO_KEYS), names->plural);
    int64_t count = (int64_t)things_listed(realm, kind);
    cr_assert(json_integer(world, names->plural) == count && cJSON_GetArraySize(list) == count,
              "round %ld: %s should have %" PRId64 " %s", soak.round, realm->name, count,
              names->plural);
    Id last = 0;
    for (const cJSON *item = list->child; item; item = item->next) {
        Id id = json_integer(item, "id");
        if (kind == KIND_OBJECT && id < 0)
            continue;
        const Thing *thing = things_find(realm, id);
        cr_assert(id > last && thing && thing_kind(thing) == kind &&
                      (kind != KIND_BODY || json_integer(item, "epoch") >= thing->epoch) &&
                      (thing->role != ROLE_HONEST || json_number(item, "violation") == 0),
                  "round %ld: %s has %s", soak.round, method, cJSON_PrintUnformatted(item));
        last = id;
    }
}

static int64_t ask_tick(Watcher *watcher)
{
    return json_integer(watcher_call(watcher, "world.get", NO_KEYS), "tick");
}

/* The bodies as of the last tick, which is after this call began. */
static const cJSON *list_at_a_tick(Watcher *watcher)
{
    int64_t began = ask_tick(watcher);
    for (double since = soak_seconds();; soak_wait(since, "a list between two ticks")) {
        int64_t tick = ask_tick(watcher);
        const cJSON *list = tick > began ? watcher_call(watcher, "body.list", NO_KEYS) : NULL;
        if (list && ask_tick(watcher) == tick)
            return json_at(list, "bodies");
    }
}

/* The daemon skips a watcher's ticks for as long as a backlog is being read, though it answers
 * calls meanwhile. Once an answer has been read, all up to the one before has left the backlog. So
 * if less than the limit came after that, no later tick was skipped. */
static const cJSON *list_at_a_heard_tick(Watcher *watcher)
{
    const Wire *wire = watcher->wire;
    for (double since = soak_seconds();; soak_wait(since, "a watcher to catch up")) {
        size_t before = wire->bytes_read;
        ask_tick(watcher);
        ask_tick(watcher);
        const cJSON *bodies = list_at_a_tick(watcher);
        if (wire->bytes_read - before < STREAM_BACKLOG_BYTES)
            return bodies;
    }
}

static void check_view(Watcher *watcher)
{
    const cJSON *bodies = list_at_a_heard_tick(watcher);
    Realm *realm = watcher->realm;
    if (watcher->around && !things_find(realm, watcher->around)) {
        cr_assert(watcher->view_count == 0 && strcmp(watcher->ended, "around_removed") == 0);
        watcher_close(watcher);
        return;
    }
    const LastSeen *centre = watcher_sighting(watcher, watcher->around);
    cr_assert(!*watcher->ended && (centre || !watcher->around));
    for (const cJSON *body = bodies->child; body; body = body->next) {
        const LastSeen *sighting = watcher_sighting(watcher, json_integer(body, "id"));
        Vec3 position = json_position(body);
        double beyond = centre ? vec3_distance(position, centre->position) - watcher->radius : -1;
        cr_assert(sighting
                      ? beyond < RANGE_ROUNDING && vec3_distance(sighting->position, position) == 0
                      : beyond > -RANGE_ROUNDING,
                  "round %ld: a view differs for %s", soak.round, cJSON_PrintUnformatted(body));
    }
    size_t count = 0;
    for (const LastSeen *seen = watcher->view; seen < watcher->view + watcher->view_count; seen++) {
        cr_assert(seen->id < 0 || things_find(realm, seen->id),
                  "round %ld: a view of %zu, around %" PRId64 ", still has %" PRId64, soak.round,
                  watcher->view_count, watcher->around, seen->id);
        count += seen->id > 0;
    }
    cr_assert(centre || count == things_count(realm, KIND_BODY) + things_count(realm, KIND_OBJECT) +
                                     things_count(realm, KIND_VEHICLE));
    soak.tally.views_compared++;
}

static void check_stays(Realm *realm)
{
    for (const Stay *stay = realm->stays; stay < realm->stays + realm->stay_count; stay++)
        cr_assert(things_find(realm, stay->id) &&
                      (stay->other <= 0 || things_find(realm, stay->other)),
                  "round %ld: %" PRId64 " never left %" PRId64 ", and one of them is gone",
                  soak.round, stay->id, stay->other);
}

void audit_realm(Realm *realm)
{
    int64_t subscriptions = 0;
    for (Watcher *watcher = realm->watchers; watcher < realm->watchers + WATCHERS; watcher++) {
        bool is_orphan = watcher->around && !things_find(realm, watcher->around);
        if (watcher->wire && (soak.round >= watcher->asleep_until || is_orphan))
            check_view(watcher);
        subscriptions += watcher->wire != NULL;
    }
    check_stays(realm);
    const cJSON *world;
    for (double since = soak_seconds();; soak_wait(since, "the count of subscriptions")) {
        world = REALM_CALL(realm, "world.get", NO_KEYS);
        if (json_integer(world, "subscriptions") == subscriptions)
            break;
    }
    for (Kind kind = 0; kind < KIND_COUNT; kind++)
        check_list(realm, kind, world);
}
