/* Bodies, objects, buildings and vehicles that come, change and go. */
#include "tests/soak/soak.h"

/* Groups: 1 for most bodies, 2 for honest players and their guides, 4 for what stays where it is
 * put, and 8 for crates. A guide would push a crate before its player came to it, so both pass. */
#define HONEST_KEYS "'group': 2, 'mask': 4, 'bank_ms': 120000"
#define FERRY_METRES_A_ROUND 0.15

const KindNames KIND_NAMES[KIND_COUNT] = {
    {"body", "bodies"}, {"object", "objects"}, {"building", "buildings"}, {"vehicle", "vehicles"}};

/* Where things are put: few and small places, so that they meet. */
static const Box HAUNTS[] = {
    {{20, 0, 3}, {33, 0, 15}},     /* the inn, */
    {{20, 3, 3}, {33, 3, 13}},     /* its first floor, */
    {{20, -3, 3}, {33, -3, 13}},   /* and its cellar */
    {{-4, 0, -17}, {5, 0, -9}},    /* a cottage */
    {{-14, 0, 7}, {-4, 0, 15}},    /* the store */
    {{-34, 0, -16}, {-14, 0, -6}}, /* the hill plots */
    {{-34, 0, 4}, {-22, 0, 20}},   /* the quay plots */
    {{-8, -3, 21}, {8, -3, 44}},   /* the channel's bed */
};
static const Box PLOTS[] = {{{-38, 0, -18}, {-22, 0, -13}}, {{-38, 0, 2}, {-28, 0, 10}}};
static const Box CHANNEL = {{-14, 0, 26}, {14, 0, 36}};
static const Box DECK = {{-1.4, 0, -4}, {1.4, 0, 4}};

static const char *const SHAPES[] = {
    "{'type': 'box', 'half_extents': [0.6, 0.4, 0.5], 'offset': [0, 0.4, 0]}",
    "{'type': 'box', 'half_extents': [1.2, 1.2, 0.1], 'offset': [0, 1.2, 0]}",
    "{'type': 'cylinder', 'radius': 0.7, 'height': 1.2}",
    "{'type': 'capsule', 'radius': 0.3, 'height': 2}",
    "{'type': 'sphere', 'radius': 0.6, 'offset': [0, 0.6, 0]}",
};

#define ANY(choices) ((choices)[random_below(&soak.random, COUNT_OF(choices))])

typedef struct {
    Vec3 position;
    Id parent;
} Spot;

static Vec3 point_in(Box box)
{
    double x = between(box.min.x, box.max.x);
    return vec3(x, box.min.y, between(box.min.z, box.max.z));
}

static Spot any_spot(Realm *realm)
{
    const Thing *ferry = one_in(4) ? things_pick(realm, KIND_VEHICLE) : NULL;
    if (ferry)
        return (Spot){point_in(DECK), ferry->id};
    /* Parts of a footprint have no floor. */
    Vec3 wish = point_in(ANY(HAUNTS));
    const cJSON *place =
        REALM_CALL(realm, "nearest_free", "'position': " VECTOR ", 'within': 3", XYZ(wish));
    return (Spot){cJSON_IsTrue(json_at(place, "found")) ? json_position(place) : vec3(0, 0, 0), 0};
}

Thing *things_find(Realm *realm, Id id)
{
    for (Thing *thing = realm->things; thing < realm->things + MAX_THINGS; thing++)
        if (thing->id == id)
            return thing;
    return NULL;
}

static void take_place(Thing *body, const cJSON *answer)
{
    body->position = json_position(answer);
    body->parent = json_integer(answer, "parent");
    body->local = body->parent ? json_vector(json_at(answer, "local.0")) : body->position;
}

/* Takes a free slot, whose id is 0. */
static Thing *remember(Realm *realm, Role role, Id id, const cJSON *answer)
{
    Thing *thing = things_find(realm, 0);
    cr_assert(thing && json_integer(answer, "id") == id);
    *thing = (Thing){
        .role = role, .id = id, .position = json_position(answer), .heading = between(0, 2 * M_PI)};
    soak.tally.added[role]++;
    return thing;
}

static Thing *spawn(Realm *realm, Role role, Spot spot, const char *keys)
{
    Id id = ++soak.last_id;
    const cJSON *answer = REALM_CALL(
        realm, "body.spawn", "'id': %" PRId64 ", 'position': " VECTOR ", 'parent': %" PRId64 ", %s",
        id, XYZ(spot.position), spot.parent, keys);
    Thing *body = answer ? remember(realm, role, id, answer) : NULL;
    if (body) {
        body->height = json_number(answer, "height");
        take_place(body, answer);
    }
    return body;
}

/* Riders go with a ferry that is teleported, and are set down from one that is removed. */
static void let_riders_jump(Realm *realm, const Thing *ferry)
{
    for (Thing *body = realm->things; body < realm->things + MAX_THINGS; body++)
        if (body->parent == ferry->id)
            body->heard_at = 0;
}

static void remove_one(Realm *realm, Thing *thing)
{
    char method[32];
    snprintf(method, sizeof method, "%s.remove", KIND_NAMES[thing_kind(thing)].name);
    Id id = thing->id;
    let_riders_jump(realm, thing);
    *thing = (Thing){0};
    cr_assert(REALM_CALL(realm, method, "'id': %" PRId64, id));
}

void things_remove(Realm *realm, Thing *thing)
{
    if (thing->partner)
        remove_one(realm, things_find(realm, thing->partner));
    remove_one(realm, thing);
}

bool things_core_fits(Realm *realm, Vec3 position, Id parent)
{
    Thing *core = spawn(realm, ROLE_WALKER, (Spot){position, parent}, HONEST_KEYS);
    if (core)
        remove_one(realm, core);
    return core != NULL;
}

static void add_walker(Realm *realm, Role role)
{
    spawn(realm, role, any_spot(realm), "'group': 1");
}

static void add_guide(Realm *realm, Role role)
{
    Spot spot = any_spot(realm);
    Thing *guide = spawn(realm, role, spot, HONEST_KEYS);
    Thing *player = guide ? spawn(realm, ROLE_HONEST, spot, HONEST_KEYS) : NULL;
    if (player) {
        guide->partner = player->id;
        player->partner = guide->id;
    } else if (guide) {
        remove_one(realm, guide);
    }
}

static void add_cheat(Realm *realm, Role role)
{
    BodySettings size = cheater_settings(&soak.random);
    char keys[128];
    snprintf(keys, sizeof keys, "'radius': %g, 'height': %g, 'step': %g, 'tolerance': %g",
             size.radius, size.height, size.step, size.tolerance);
    Thing *body = spawn(realm, role, any_spot(realm), keys);
    if (body)
        body->cheater = (Cheater){.id = body->id, .settings = size};
}

static void add_placed(Realm *realm, Role role, const char *method, Vec3 position, const char *keys)
{
    Id id = ++soak.last_id;
    const cJSON *answer = REALM_CALL(realm, method, "'id': %" PRId64 ", 'position': " VECTOR ", %s",
                                     id, XYZ(position), keys);
    if (answer)
        remember(realm, role, id, answer);
}

static void add_object(Realm *realm, Role role)
{
    Spot spot = any_spot(realm);
    const char *shape = ANY(SHAPES);
    char keys[256];
    snprintf(keys, sizeof keys, "'parent': %" PRId64 ", 'yaw': %g, 'shapes': [%s], %s", spot.parent,
             between(0, 360), role == ROLE_SENSOR ? "{'type': 'sphere', 'radius': 2.5}" : shape,
             role == ROLE_SENSOR  ? "'sensor': true, 'group': 4"
             : role == ROLE_CRATE ? "'mass': 40, 'turns': true, 'group': 8"
                                  : "'group': 4");
    add_placed(realm, role, "object.add", spot.position, keys);
}

static void add_house(Realm *realm, Role role)
{
    static const char *const models[] = {"cottage", "store", "inn"};
    const char *model = ANY(models);
    /* Only the hill plots get cellars, which walls.c allows for. */
    Vec3 position = point_in(strcmp(model, "inn") == 0 ? PLOTS[0] : ANY(PLOTS));
    char keys[64];
    snprintf(keys, sizeof keys, "'model': '%s', 'yaw': %g", model, between(-8, 8));
    add_placed(realm, role, "building.place", position, keys);
}

static void add_ferry(Realm *realm, Role role)
{
    add_placed(realm, role, "vehicle.add", point_in(CHANNEL), "'model': 'ferry', 'group': 4");
}

void things_relocate(Realm *realm, Thing *body)
{
    Thing *both[] = {body, body->partner ? things_find(realm, body->partner) : NULL, NULL};
    Spot spot = any_spot(realm);
    for (size_t i = 0; both[i]; i++) {
        both[i]->heard_at = 0;
        both[i]->is_stray = false;
        const cJSON *answer = REALM_CALL(
            realm, "body.teleport", "'id': %" PRId64 ", 'position': " VECTOR ", 'parent': %" PRId64,
            both[i]->id, XYZ(spot.position), spot.parent);
        if (!answer) {
            things_remove(realm, body);
            return;
        }
        cr_assert_gt(json_integer(answer, "epoch"), both[i]->epoch);
        both[i]->epoch = json_integer(answer, "epoch");
        take_place(both[i], answer);
    }
}

static void change_body(Realm *realm, Thing *body)
{
    if (body->partner || one_in(3))
        things_relocate(realm, body);
    else if (one_in(2))
        REALM_CALL(realm, "body.impulse", "'id': %" PRId64 ", 'velocity': [3, 4, -2]", body->id);
    else
        REALM_CALL(realm, "body.set", "'id': %" PRId64 ", 'mass': %g, 'from_seq': %" PRId64,
                   body->id, between(50, 120), body->seq + 5);
}

static void change_object(Realm *realm, Thing *object)
{
    if (one_in(2))
        REALM_CALL(realm, "object.move", "'id': %" PRId64 ", 'position': " VECTOR, object->id,
                   object->position.x + 2 * cos(object->heading), object->position.y,
                   object->position.z + 2 * sin(object->heading));
    else
        REALM_CALL(realm, "object.set", "'id': %" PRId64 ", 'yaw': %g, 'shapes': [%s]", object->id,
                   object->heading * 180 / M_PI, ANY(SHAPES));
    object->heading += between(1, 3);
}

static void change_ferry(Realm *realm, Thing *ferry)
{
    Vec3 position = point_in(CHANNEL);
    let_riders_jump(realm, ferry);
    ferry->position = json_position(REALM_CALL(realm, "vehicle.teleport",
                                               "'id': %" PRId64 ", 'position': " VECTOR, ferry->id,
                                               XYZ(position)));
}

static void sail(Realm *realm, Thing *ferry)
{
    Vec3 way = vec3(cos(ferry->heading), 0, sin(ferry->heading));
    Vec3 goal = vec3_add(ferry->position, vec3_scale(way, FERRY_METRES_A_ROUND));
    const cJSON *answer =
        REALM_CALL(realm, "vehicle.move", "'id': %" PRId64 ", 'position': " VECTOR ", 'yaw': %g",
                   ferry->id, XYZ(goal), 20 * sin((double)soak.round / 100));
    ferry->position = json_position(answer);
    ferry->heading += cJSON_IsTrue(json_at(answer, "blocked")) ? between(1, 5) : 0.02;
}

static const struct {
    Kind kind;
    size_t most; /* in a realm */
    void (*add)(Realm *realm, Role role);
    void (*change)(Realm *realm, Thing *thing);
} ROLES[ROLE_COUNT] = {
    [ROLE_NONE] = {KIND_COUNT, 0, NULL, NULL},
    [ROLE_WALKER] = {KIND_BODY, 8, add_walker, change_body},
    [ROLE_GUIDE] = {KIND_BODY, 8, add_guide, change_body},
    [ROLE_HONEST] = {KIND_BODY, 0, NULL, NULL},
    [ROLE_CHEAT] = {KIND_BODY, 6, add_cheat, change_body},
    [ROLE_OBSTACLE] = {KIND_OBJECT, 6, add_object, change_object},
    [ROLE_CRATE] = {KIND_OBJECT, 5, add_object, change_object},
    [ROLE_SENSOR] = {KIND_OBJECT, 6, add_object, change_object},
    [ROLE_HOUSE] = {KIND_BUILDING, 3, add_house, NULL},
    [ROLE_LANDMARK] = {KIND_BUILDING, 0, NULL, NULL},
    [ROLE_FERRY] = {KIND_VEHICLE, 2, add_ferry, change_ferry},
};

Kind thing_kind(const Thing *thing)
{
    return ROLES[thing->role].kind;
}

size_t things_count(const Realm *realm, Kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < MAX_THINGS; i++)
        count += thing_kind(&realm->things[i]) == kind;
    return count;
}

Thing *things_pick(Realm *realm, Kind kind)
{
    Thing *picked = NULL;
    long seen = 0;
    for (size_t i = 0; i < MAX_THINGS; i++)
        if (thing_kind(&realm->things[i]) == kind && one_in(++seen))
            picked = &realm->things[i];
    return picked;
}

static void add_if_few(Realm *realm, Role role)
{
    size_t count = 0;
    for (size_t i = 0; i < MAX_THINGS; i++)
        count += realm->things[i].role == role;
    if (count < ROLES[role].most)
        ROLES[role].add(realm, role);
}

void things_populate(Realm *realm)
{
    for (Role role = ROLE_COUNT - 1; role > ROLE_NONE; role--)
        for (size_t i = 0; i < ROLES[role].most; i++)
            add_if_few(realm, role);
}

void things_stir(Realm *realm)
{
    for (Thing *thing = realm->things; thing < realm->things + MAX_THINGS; thing++) {
        if (ROLES[thing->role].add && one_in(25 * ROUNDS_PER_SECOND))
            things_remove(realm, thing);
        else if (ROLES[thing->role].change && one_in(20 * ROUNDS_PER_SECOND))
            ROLES[thing->role].change(realm, thing);
        else if (thing->role == ROLE_FERRY)
            sail(realm, thing);
    }
    add_if_few(realm, (Role)random_below(&soak.random, ROLE_COUNT));
}

/* From any slot on, so that what holds others goes sometimes before them and sometimes after. */
void things_remove_all(Realm *realm)
{
    size_t first = random_below(&soak.random, MAX_THINGS);
    for (size_t i = 0; i < MAX_THINGS; i++)
        realm->things[i].heard_at = 0;
    for (size_t i = 0; i < MAX_THINGS; i++)
        if (realm->things[(first + i) % MAX_THINGS].role != ROLE_NONE)
            remove_one(realm, &realm->things[(first + i) % MAX_THINGS]);
}
