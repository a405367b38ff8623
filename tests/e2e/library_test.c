/* libfooting beside the real daemon: the same calls on the same baked file give the same bits. */
#include <math.h>

#include "base/array.h"
#include "base/random.h"
#include "footing_client.h"
#include "library/footing.h"
#include "tests/support/wire.h"
#include "world/state/settings.h"

#define BODIES 60
#define FERRY 500

static FootingClient *client;
static FootingWorld *world;
static Wire *wire;
static FootingError error;
static Random dice = {7};
static double now_ms;
static FootingRow rows[BODIES];
static FootingResult truth[BODIES];

#define LOCAL(call) cr_assert_eq(call, FOOTING_OK, "%s", error.message)
#define REMOTE(call) cr_assert_eq(call, FOOTING_OK, "%s", footing_client_error(client))

static FootingWorld *open_world(void)
{
    FootingLevel *level = footing_level_open(daemon_file("demo.footing", NULL), &error);
    cr_assert(level, "%s", error.message);
    FootingWorld *made = footing_world_create(level, &error);
    footing_level_close(level);
    return made;
}

static void begin(const char *axes)
{
    const char *baked = daemon_file("demo.footing", NULL);
    cr_assert_eq(FOOTING("bake", "configs/demo.json", "--axes", axes, "-o", baked), 0);
    SERVE(baked, "--clock", "manual");
    wire = wire_open(served.rpc);
    client = footing_client_create();
    footing_client_set_timeout(client, 60000);
    REMOTE(footing_client_connect(client, served.rpc));
    world = open_world();
}

static void end(void)
{
    footing_world_free(world);
    footing_client_close(client);
    daemon_finish();
}

TestSuite(library, .fini = end);

static void spawn_crowd(FootingWorld *also)
{
    for (int i = 0; i < BODIES;) {
        double at[3] = {random_between(&dice, -30, 30), 0.2, random_between(&dice, -20, 20)};
        double radius = i % 2 ? 0.3 : 0.4, mask = also ? 0 : 65535;
        FootingSetting settings[] = {{"radius", radius}, {"mask", mask}, {0}};
        FootingStatus status = footing_body_spawn(world, i + 1, at, 0, settings, NULL);
        cr_assert_eq(status, footing_client_body_spawn(
                                 client, "demo", i + 1, at,
                                 FOOTING_KEYS(footing_client_number("radius", radius),
                                              footing_client_integer("mask", (int64_t)mask)),
                                 NULL));
        if (status == FOOTING_OK && also)
            LOCAL(footing_body_spawn(also, i + 1, at, 0, settings, &error));
        rows[i] = (FootingRow){.id = i + 1, .dt_ms = 50};
        i += status == FOOTING_OK;
    }
}

static bool same_bits(const double a[3], const double b[3])
{
    return memcmp((const void *)a, (const void *)b, 3 * sizeof *a) == 0;
}

static bool is_same(const FootingResult *a, const FootingResult *b)
{
    return a->id == b->id && a->seq == b->seq && a->verdict == b->verdict && a->epoch == b->epoch &&
           a->parent == b->parent && a->has_velocity == b->has_velocity &&
           same_bits(a->position, b->position) && same_bits(a->local, b->local) &&
           same_bits(a->velocity, b->velocity);
}

static void tick(void)
{
    REMOTE(footing_client_world_step(client, "demo", 1));
    footing_world_tick(world, now_ms += 50);
}

static void steer(void)
{
    for (int i = 0; i < BODIES; i++) {
        if (rows[i].seq++ % 20 == 0) {
            rows[i].vector[0] = random_between(&dice, -4, 4);
            rows[i].vector[2] = random_between(&dice, -4, 4);
        }
        rows[i].vector[1] = random_between(&dice, 0, 30) < 1 ? 5 : 0;
    }
}

static void run_both(const FootingRow *sent, bool walks, int verdicts[8])
{
    FootingResult own[BODIES];
    (walks ? footing_walk : footing_move)(world, sent, BODIES, own);
    REMOTE(
        (walks ? footing_client_walk : footing_client_move)(client, "demo", sent, BODIES, truth));
    for (int i = 0; i < BODIES; i++) {
        cr_assert(is_same(&own[i], &truth[i]), "body %d at seq %d", i + 1, (int)sent[i].seq);
        rows[i].epoch = truth[i].epoch;
        verdicts[truth[i].verdict]++;
    }
}

static void place_things(double x)
{
    FootingShape shapes[] = {{FOOTING_BOX, .half_extents = {4, 1, 0.5}, .offset.yaw = 20},
                             {FOOTING_CYLINDER, 1.5, 2, .offset.position = {0, 0, 3}},
                             {FOOTING_SPHERE, 1, .offset.position = {3, 1, -3}}};
    LOCAL(footing_object_add(world, 400, NULL, shapes, 3,
                             &(FootingPose){.rotation = {0, 0.3, 0, 0.9}}, 0, &error));
    wire_call(wire, "object.add",
              "{'world':'demo','id':400,'position':[0,0,0],'rotation':[0,0.3,0,0.9],'shapes':["
              "{'type':'box','half_extents':[4,1,0.5],'yaw':20},"
              "{'type':'cylinder','radius':1.5,'height':2,'offset':[0,0,3]},"
              "{'type':'sphere','radius':1,'offset':[3,1,-3]}]}");
    LOCAL(footing_building_place(world, 401, "cottage",
                                 &(FootingPose){.position = {-31 * x, 0, 6}, .yaw = 10}, &error));
    wire_call(wire, "building.place",
              "{'world':'demo','id':401,'model':'cottage','position':[%g,0,6],'yaw':10}", -31 * x);
    LOCAL(
        footing_vehicle_add(world, FERRY, "ferry", &(FootingPose){.position = {0, 30, 0}}, &error));
    wire_call(wire, "vehicle.add", "{'world':'demo','id':%d,'model':'ferry','position':[0,30,0]}",
              FERRY);
}

static void board_and_push(void)
{
    const double deck[3] = {0, 1, 0}, push[3] = {3, 4, 1};
    LOCAL(footing_body_teleport(world, 1, deck, FERRY, &error));
    REMOTE(footing_client_body_teleport(
        client, "demo", 1, deck, FOOTING_KEYS(footing_client_integer("parent", FERRY)), NULL));
    rows[0].epoch++;
    LOCAL(footing_body_impulse(world, 2, push, 0, 0, &error));
    REMOTE(footing_client_body_impulse(client, "demo", 2, push, NULL, NULL));
    LOCAL(footing_body_set(world, 3, (FootingSetting[]){{"speed", 2}, {0}}, 9, &error));
    wire_call(wire, "body.set", "{'world':'demo','id':3,'speed':2,'from_seq':9}");
}

static void claim_wildly(int verdicts[8])
{
    FootingRow claims[BODIES];
    for (int i = 0; i < BODIES; i++) {
        rows[i].seq++;
        claims[i] = rows[i];
        for (int axis = 0; axis < 3; axis++)
            claims[i].vector[axis] =
                truth[i].position[axis] + random_between(&dice, -2, 2) * (i % 4) / 3;
    }
    claims[5].id = 999;
    claims[6].seq = 0;
    run_both(claims, false, verdicts);
}

static void check_parity(const char *axes, double x)
{
    begin(axes);
    place_things(x);
    spawn_crowd(NULL);
    board_and_push();
    int verdicts[8] = {0}, rides = 0;
    for (int i = 0; i < 200; i++) {
        LOCAL(footing_vehicle_move(world, FERRY,
                                   &(FootingPose){.position = {i / 8.0, 30, 0}, .yaw = i}, &error));
        wire_call(wire, "vehicle.move", "{'world':'demo','id':%d,'position':[%g,30,0],'yaw':%d}",
                  FERRY, i / 8.0, i);
        if (i == 100) {
            LOCAL(footing_place(world, 400, &(FootingPose){.position = {0, 0, -6}}, &error));
            wire_call(wire, "object.set", "{'world':'demo','id':400,'position':[0,0,-6],'yaw':0}");
            LOCAL(footing_remove(world, 401, &error));
            wire_call(wire, "building.remove", "{'world':'demo','id':401}");
        }
        tick();
        steer();
        run_both(rows, true, verdicts);
        rides += truth[0].parent == FERRY;
        if (i % 10 == 9)
            claim_wildly(verdicts);
    }
    cr_expect_gt(rides, 0);
    for (int verdict = 0; verdict < 8; verdict++)
        cr_expect(verdicts[verdict] > 0 || verdict == FOOTING_VERDICT_STALE, "no verdict %d",
                  verdict);
}

Test(library, it_matches_the_daemon_bit_for_bit)
{
    check_parity("x,y,z", 1);
}

Test(library, it_matches_the_daemon_on_a_mirrored_wire)
{
    check_parity("-x,y,z", -1);
}

Test(library, a_rewound_body_goes_on_as_the_daemons_does)
{
    begin("x,y,z");
    FootingWorld *astray = open_world();
    spawn_crowd(astray);
    int verdicts[8] = {0}, differing = 0;
    for (int i = 0; i < 200; i++) {
        tick();
        footing_world_tick(astray, now_ms);
        steer();
        FootingResult own[BODIES];
        footing_walk(astray, rows, BODIES, own);
        run_both(rows, true, verdicts);
        for (int body = 0; body < BODIES; body++) {
            differing += !is_same(&own[body], &truth[body]);
            FootingRow wrong = {body + 1, rows[body].seq + 1, rows[body].epoch, 200, {-3, 5, 2}, 0};
            footing_walk(astray, &wrong, 1, own);
            LOCAL(footing_body_rewind(astray, &truth[body], &error));
        }
    }
    footing_world_free(astray);
    cr_expect_eq(differing, 0, "%d of %d differ", differing, 200 * BODIES);
}

Test(library, a_ray_and_a_body_read_as_the_daemons_do)
{
    begin("-x,y,z");
    FootingHit hit;
    LOCAL(
        footing_raycast(world, &(FootingRay){.from = {0, 1, 5}, .to = {-40, 1, 5}}, &hit, &error));
    const cJSON *seen =
        wire_call(wire, "raycast", "{'world':'demo','from':[0,1,5],'to':[-40,1,5]}");
    cr_expect(hit.hit && hit.id == 9001 && hit.position[0] == json_number(seen, "position.0"));
    FootingBody body;
    LOCAL(footing_body_spawn(world, 1, (double[]){-19, 0, 8}, 0, NULL, &error));
    LOCAL(footing_body_get(world, 1, &body, &error));
    ASSERT_JSON(wire_call(wire, "body.spawn", "{'world':'demo','id':1,'position':[-19,0,8]}"),
                "{'state':'%s','position':[%g,%g,%g]}", body.state, body.position[0],
                body.position[1], body.position[2]);
}

Test(library, a_refusal_names_its_cause)
{
    begin("x,y,z");
    const double origin[3] = {0, 0, 0};
    cr_expect(!footing_level_open("configs/demo.json", &error) &&
              strstr(error.message, "configs/demo.json: is not a baked file"));
    cr_expect(!footing_level_open("absent.footing", &error) && error.status == FOOTING_NOT_FOUND);
    cr_expect(!footing_level_read("\x89"
                                  "FOOT",
                                  5, &error) &&
              strstr(error.message, "cut off"));
    cr_expect_eq(
        footing_body_spawn(world, 1, origin, 0, (FootingSetting[]){{"sped", 1}, {0}}, &error),
        FOOTING_INVALID);
    cr_expect(strstr(error.message, "sped"));
    LOCAL(footing_body_spawn(world, 1, origin, 0, NULL, &error));
    cr_expect_eq(footing_body_spawn(world, 1, origin, 0, NULL, NULL), FOOTING_EXISTS);
    cr_expect_eq(footing_body_rewind(world, &(FootingResult){1, 1, .position = {NAN}}, NULL),
                 FOOTING_INVALID);
    cr_expect_eq(footing_vehicle_add(world, 2, "ferry", &(FootingPose){.yaw = NAN}, NULL),
                 FOOTING_INVALID);
    cr_expect_eq(footing_place(world, 1, &(FootingPose){0}, NULL), FOOTING_NOT_FOUND);
    LOCAL(footing_remove(world, 1, &error));
    cr_expect_eq(footing_remove(world, 1, NULL), FOOTING_NOT_FOUND);
}

Test(library, a_new_id_may_not_be_negative_as_on_the_wire)
{
    begin("x,y,z");
    const FootingPose plot = {.position = {-31, 0, 6}};
    cr_expect_eq(footing_body_spawn(world, -5, plot.position, 0, NULL, NULL), FOOTING_INVALID);
    cr_expect_eq(footing_object_add(world, -5, "ferry", NULL, 0, &plot, 0, NULL), FOOTING_INVALID);
    cr_expect_eq(footing_building_place(world, -5, "cottage", &plot, NULL), FOOTING_INVALID);
    cr_expect_eq(footing_vehicle_add(world, -5, "ferry", &plot, NULL), FOOTING_INVALID);
}

Test(library, drives_as_the_daemon_does)
{
    begin("-x,y,z");
    const FootingPose start = {.position = {0, 0, 0}};
    LOCAL(footing_vehicle_add(world, 77, "cart", &start, &error));
    cr_expect_eq(footing_vehicle_set(world, 77, (FootingSetting[]){{"medium", 3}, {0}}, NULL, NULL),
                 FOOTING_INVALID);
    LOCAL(footing_vehicle_set(world, 77, (FootingSetting[]){{"speed", 6}, {0}}, NULL, &error));
    wire_call(wire, "vehicle.add", "{'world':'demo','id':77,'model':'cart','position':[0,0,0]}");
    wire_call(wire, "vehicle.set", "{'world':'demo','id':77,'speed':6}");
    FootingDriveResult own = {0}, remote;
    for (int seq = 1; seq <= 60; seq++) {
        FootingDriveRow row = {
            77, seq, own.row.epoch, 50, {0.005 * seq * seq, 0, 0}, {0, 0.01 * seq, 0, 1}};
        tick();
        footing_drive(world, &row, 1, &own);
        REMOTE(footing_client_drive(client, "demo", &row, 1, &remote));
        cr_assert(is_same(&own.row, &remote.row) && own.rotation[1] == remote.rotation[1],
                  "at seq %d", seq);
    }
    cr_assert_gt(own.row.epoch, 0);
}

/* Three seconds at that height, which only an engine with enough `skin` may stand at. */
static void claim_hover(int64_t id, double height, FootingResult *own, FootingResult *remote)
{
    for (int seq = 1; seq <= 60; seq++) {
        FootingRow row = {id, seq, 0, 50, {0, height, 0}, 0};
        tick();
        footing_move(world, &row, 1, own);
        REMOTE(footing_client_move(client, "demo", &row, 1, remote));
        cr_assert(is_same(own, remote), "body %d at seq %d", (int)id, seq);
    }
}

Test(library, an_engines_number_means_what_its_name_does)
{
    static const struct {
        const char *name;
        FootingEngine number;
    } engines[] = {{"jolt", FOOTING_ENGINE_JOLT},   {"rapier", FOOTING_ENGINE_RAPIER},
                   {"physx", FOOTING_ENGINE_PHYSX}, {"unity", FOOTING_ENGINE_UNITY},
                   {"godot", FOOTING_ENGINE_GODOT}, {"three", FOOTING_ENGINE_THREE},
                   {"havok", FOOTING_ENGINE_HAVOK}, {"quake", FOOTING_ENGINE_QUAKE}};
    begin("x,y,z");
    cr_assert_null(ENGINE_PRESETS[FOOTING_ENGINE_QUAKE].name, "a new engine needs a number");
    int held = 0, count = (int)COUNT_OF(engines);
    for (int i = 0; i < count; i++) {
        cr_assert_eq(engine_number(engines[i].name), engines[i].number);
        FootingSetting settings[] = {{"mask", 0}, {"engine", engines[i].number}, {0}};
        LOCAL(footing_body_spawn(world, i + 1, (double[3]){0}, 0, settings, &error));
        REMOTE(
            footing_client_body_spawn(client, "demo", i + 1, (double[3]){0},
                                      FOOTING_KEYS(footing_client_integer("mask", 0),
                                                   footing_client_text("engine", engines[i].name)),
                                      NULL));
        FootingResult own, remote;
        claim_hover(i + 1, 0.15, &own, &remote);
        held += own.epoch == 0;
    }
    cr_expect(held > 0 && held < count, "%d engines may stand that high", held);
    FootingSetting unknown[] = {{"engine", FOOTING_ENGINE_QUAKE + 1}, {0}};
    cr_expect_eq(footing_body_set(world, 1, unknown, 0, &error), FOOTING_INVALID);
}
