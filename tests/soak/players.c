/* Each round's rows: first all the walks of a realm, and then all its claims. */
#include "tests/soak/soak.h"

#define WALKING_SPEED 4.8
#define JUMPING_SPEED 5.0
#define SAME_PLACE 1e-9
#define ABYSS (-53.0) /* below it a body has fallen out, and waits to be teleported */

typedef struct {
    Thing *bodies[MAX_THINGS];
    Row rows[MAX_THINGS];
    size_t count;
} Batch;

static void add_row(Batch *batch, Thing *body, double dt_ms, Vec3 vector, Id parent)
{
    batch->bodies[batch->count] = body;
    batch->rows[batch->count++] = (Row){body->id, ++body->seq, body->epoch, dt_ms, vector, parent};
}

static void add_walk(Batch *walks, Thing *body)
{
    body->heading += one_in(40) ? between(0, 2 * M_PI) : between(-0.1, 0.1);
    Vec3 velocity = vec3(WALKING_SPEED * cos(body->heading), one_in(50) ? JUMPING_SPEED : 0,
                         WALKING_SPEED * sin(body->heading));
    add_row(walks, body, ROUND_MS, velocity, 0);
}

/* A row with `seq` 0 is ignored, but its result says where the body is. */
static void add_probe(Batch *walks, Thing *body)
{
    walks->bodies[walks->count] = body;
    walks->rows[walks->count++] = (Row){.id = body->id, .epoch = body->epoch};
}

static Vec3 local_position(const cJSON *result)
{
    return json_vector(json_at(result, json_integer(result, "7") ? "8.0" : "3"));
}

/* A push raises no walker's epoch, so only its place shows that a guide has left its player. */
static bool was_pushed(Realm *realm, const Thing *guide, const cJSON *probe)
{
    const Thing *player = things_find(realm, guide->partner);
    cr_assert_eq(json_integer(probe, "2"), VERDICT_INVALID);
    return vec3_distance(local_position(probe), player->local) > SAME_PLACE;
}

static void add_trick(Batch *walks, Batch *claims, Thing *body)
{
    body->cheater.feet = body->position;
    Attempt attempt =
        cheater_attempt(&body->cheater, one_in(4) ? soak.land : soak.buildings, &soak.random);
    add_row(attempt.walks ? walks : claims, body, attempt.row.dt_ms, attempt.row.vector, 0);
}

static const cJSON *send_rows(Realm *realm, const char *method, const Batch *batch)
{
    char text[MAX_THINGS * 192] = "", *end = text;
    for (const Row *row = batch->rows; row < batch->rows + batch->count; row++)
        end += sprintf(
            end, "%s[%" PRId64 ",%" PRId64 ",%" PRId64 ",%.17g,%.17g,%.17g,%.17g,%" PRId64 "]",
            end == text ? "" : ",", row->id, row->seq, row->epoch, row->dt_ms, XYZ(row->vector),
            row->parent);
    const cJSON *results = json_at(REALM_CALL(realm, method, "'rows': [%s]", text), "rows");
    cr_assert_eq((size_t)cJSON_GetArraySize(results), batch->count, "not one result for each row");
    soak.tally.rows += (long)batch->count;
    return results->child;
}

static Verdict take_result(Thing *body, const Row *row, const cJSON *result)
{
    Verdict verdict = (Verdict)json_integer(result, "2");
    int64_t epoch = json_integer(result, "6");
    /* A row is stale only if something else has raised the epoch. */
    cr_assert(json_integer(result, "0") == row->id && json_integer(result, "1") == row->seq &&
                  epoch >= row->epoch &&
                  (verdict < VERDICT_STALE || (verdict == VERDICT_STALE && epoch > row->epoch)),
              "round %ld: row %" PRId64 " of body %" PRId64 " in epoch %" PRId64 " got %s",
              soak.round, row->seq, row->id, row->epoch, cJSON_PrintUnformatted(result));
    walls_follow(body, json_vector(json_at(result, "3")), json_integer(result, "7"),
                 local_position(result), false);
    body->epoch = epoch;
    body->heard_at = soak_seconds();
    return verdict;
}

static void expect_accepted(const Row *row, Vec3 from, const cJSON *result)
{
    cr_expect(json_integer(result, "2") == VERDICT_ACCEPTED &&
                  (json_integer(result, "7") != row->parent ||
                   vec3_distance(local_position(result), row->vector) < SAME_PLACE),
              "round %ld: an honest claim from " VECTOR " to " VECTOR " in %" PRId64 " got %s",
              soak.round, XYZ(from), XYZ(row->vector), row->parent, cJSON_PrintUnformatted(result));
    soak.tally.honest_claims++;
    soak.tally.claims_aboard += row->parent != 0;
}

/* Takes every result before any other call, whose notifications would be newer. */
static void judge_claims(Realm *realm, const Batch *claims)
{
    const cJSON *results = send_rows(realm, "move", claims), *result = results;
    Vec3 before[MAX_THINGS];
    for (size_t i = 0; i < claims->count; i++, result = result->next) {
        before[i] = claims->bodies[i]->position;
        take_result(claims->bodies[i], &claims->rows[i], result);
    }
    result = results;
    for (size_t i = 0; i < claims->count; i++, result = result->next) {
        Thing *body = claims->bodies[i];
        Verdict verdict = (Verdict)json_integer(result, "2");
        bool is_fault = verdict != VERDICT_ACCEPTED && verdict != VERDICT_STALE;
        if (body->role == ROLE_CHEAT) {
            soak.tally.corrections += is_fault;
        } else if (verdict == VERDICT_STALE) {
            body->is_stray = true;
        } else {
            expect_accepted(&claims->rows[i], before[i], result);
            body->is_stray = body->position.y < ABYSS;
            if (is_fault)
                things_remove(realm, body);
        }
    }
}

void players_move(Realm *realm)
{
    Batch walks = {0}, claims = {0};
    for (Thing *body = realm->things; body < realm->things + MAX_THINGS; body++) {
        if (body->role == ROLE_GUIDE)
            add_probe(&walks, body);
        if (body->role == ROLE_WALKER || body->role == ROLE_GUIDE)
            add_walk(&walks, body);
        if (body->role == ROLE_CHEAT)
            add_trick(&walks, &claims, body);
    }

    const cJSON *result = send_rows(realm, "walk", &walks), *probe = NULL;
    for (size_t i = 0; i < walks.count; i++, result = result->next) {
        Thing *body = walks.bodies[i];
        if (walks.rows[i].seq == 0) {
            probe = result;
            continue;
        }
        bool is_stale = take_result(body, &walks.rows[i], result) == VERDICT_STALE;
        if (body->role != ROLE_GUIDE)
            continue;
        if (is_stale || was_pushed(realm, body, probe))
            body->is_stray = true;
        else
            add_row(&claims, things_find(realm, body->partner), ROUND_MS, body->local,
                    body->parent);
    }

    judge_claims(realm, &claims);
    for (Thing *body = realm->things; body < realm->things + MAX_THINGS; body++)
        if (body->is_stray)
            things_relocate(realm, body);
}
