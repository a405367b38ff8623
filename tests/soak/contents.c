/* What the daemon holds, for comparing across a restart. */
#include "tests/soak/soak.h"

/* A restart begins these afresh, or they follow from the place. */
static const char *const PASSING_KEYS[] = {
    "velocity", "violation", "seq",  "state",   "surface",
    "room",     "user",      "site", "walkway", "ceiling",
};
static const char *const PLACE_KEYS[] = {"position", "local", "parent", "rotation", "yaw", "epoch"};
/* The inn's elevator runs until the daemon stops, and may move whoever is in its way. */
#define SHAFT_REACH 3.0

static bool is_near_a_shaft(Vec3 position, const cJSON *elevators)
{
    for (const cJSON *car = json_at(elevators, "elevators.0"); car; car = car->next) {
        Vec3 middle = json_position(car);
        if (hypot(position.x - middle.x, position.z - middle.z) < SHAFT_REACH)
            return true;
    }
    return false;
}

/* Whether it stays where it is without rows. An impulse may be waiting for all but the honest, and
 * a body with no room is moved as it is restored. */
static bool is_at_rest(Realm *realm, const Thing *thing, const cJSON *item, const cJSON *elevators)
{
    if (thing_kind(thing) != KIND_BODY)
        return thing->role != ROLE_CRATE;
    return thing->partner && json_matches(item, "{'state': 'ground'}") &&
           !is_near_a_shaft(json_position(item), elevators) &&
           things_core_fits(realm, thing->local, thing->parent);
}

static void add_realm(cJSON *contents, Realm *realm, Wire *wire, bool only_lasting)
{
    const cJSON *elevators = wire_call(wire, "elevator.list", "{'world': '%s'}", realm->name);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        char method[32], name[64];
        snprintf(method, sizeof method, "%s.list", KIND_NAMES[kind].name);
        const cJSON *list = wire_call(wire, method, "{'world': '%s'}", realm->name);
        for (const cJSON *item = json_at(list, KIND_NAMES[kind].plural)->child; item;
             item = item->next) {
            if (kind == KIND_OBJECT && json_integer(item, "id") < 0)
                continue;
            const Thing *thing = things_find(realm, json_integer(item, "id"));
            cr_assert(thing, "%s has %s", method, cJSON_PrintUnformatted(item));
            snprintf(name, sizeof name, "%s/%" PRId64, realm->name, thing->id);
            cJSON *copy = cJSON_Duplicate(item, true);
            cr_assert(cJSON_AddItemToObject(contents, name, copy));
            for (size_t i = 0; i < COUNT_OF(PASSING_KEYS); i++)
                cJSON_DeleteItemFromObject(copy, PASSING_KEYS[i]);
            if (only_lasting && !is_at_rest(realm, thing, item, elevators))
                for (size_t i = 0; i < COUNT_OF(PLACE_KEYS); i++)
                    cJSON_DeleteItemFromObject(copy, PLACE_KEYS[i]);
        }
    }
}

static cJSON *take(bool only_lasting)
{
    cJSON *contents = cJSON_CreateObject();
    Wire *wire = wire_open(served.rpc);
    cr_assert_eq(cJSON_GetArraySize(json_at(wire_call(wire, "hello", "{}"), "worlds")), REALMS);
    for (size_t i = 0; i < REALMS; i++)
        add_realm(contents, &soak.realms[i], wire, only_lasting);
    wire_close(wire);
    return contents;
}

cJSON *contents_take(void)
{
    return take(true);
}

/* A body is restored as it is spawned: on the floor that is within a step. */
static void settle(const cJSON *was, const cJSON *now, const char *height)
{
    cJSON *then = (cJSON *)json_at(was, height);
    if (then && json_at(was, "step") && json_at(now, height) &&
        fabs(json_number(now, height) - then->valuedouble) <= json_number(was, "step"))
        cJSON_SetNumberHelper(then, json_number(now, height));
}

void contents_expect(const cJSON *before)
{
    cJSON *after = take(false);
    cr_assert_eq(cJSON_GetArraySize(after), cJSON_GetArraySize(before));
    for (const cJSON *was = before->child; was; was = was->next) {
        const cJSON *now = json_at(after, was->string);
        settle(was, now, "position.1");
        settle(was, now, "local.1");
        char *pattern = cJSON_PrintUnformatted(was);
        cr_expect(json_matches(now, "%s", pattern), "the restart made %s\nof %s",
                  cJSON_PrintUnformatted(now), pattern);
        free(pattern);
    }
    cJSON_Delete(after);
}
