/* An operator at the admin port. */
#include "tests/soak/soak.h"
#include "tests/support/admin_port.h"

/* The caller deletes the answer. */
static cJSON *ask(const char *request, const char *body)
{
    cJSON *answer = cJSON_Parse(admin_text(200, request, body));
    cr_assert(answer, "%s got no JSON", request);
    soak.tally.admin_requests++;
    return answer;
}

static cJSON *ask_of(const Realm *realm, const char *route)
{
    char request[128];
    snprintf(request, sizeof request, "GET /v1/worlds/%s/%s", realm->name, route);
    return ask(request, "");
}

static void expect_count(cJSON *answer, const char *key, size_t count)
{
    cr_assert_eq((size_t)cJSON_GetArraySize(json_at(answer, key)), count,
                 "round %ld: the admin port should list %zu %s", soak.round, count, key);
    cJSON_Delete(answer);
}

void operator_look(Realm *realm)
{
    static const char *const routes[] = {"positions", "corrections", "surfaces", "zones"};
    Kind kind = (Kind)random_below(&soak.random, KIND_COUNT);
    const char *plural = KIND_NAMES[kind].plural;
    expect_count(ask_of(realm, plural), plural, things_listed(realm, kind));
    expect_count(ask("GET /v1/worlds", ""), "worlds", REALMS);
    cJSON_Delete(ask_of(realm, routes[random_below(&soak.random, COUNT_OF(routes))]));
    cJSON_Delete(ask("GET /v1/connections", ""));
    cr_assert(strstr(admin_text(200, "GET /metrics", ""), realm->name));
}

void operator_load_guest(void)
{
    cJSON_Delete(ask("PUT /v1/worlds/guest", "{'file': 'demo.json'}"));
    cJSON_Delete(
        ask("POST /v1/rpc/body.spawn", "{'world': 'guest', 'id': 1, 'position': [0,0,0]}"));
    expect_count(ask("PUT /v1/worlds/guest", ""), "misfits", 0);
    expect_count(ask("GET /v1/worlds/guest/bodies", ""), "bodies", 1);
    cJSON_Delete(ask("DELETE /v1/worlds/guest", ""));
}
