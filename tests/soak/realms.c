/* Instances of the demo world that come and go. */
#include "tests/soak/soak.h"

static const Id LANDMARKS[] = {9001, 9002, 9003, 9004};

void realm_open(Realm *realm, const char *name)
{
    *realm = (Realm){0};
    snprintf(realm->name, sizeof realm->name, "%s", name);
    for (size_t i = 0; i < COUNT_OF(LANDMARKS); i++)
        realm->things[i] = (Thing){.role = ROLE_LANDMARK, .id = LANDMARKS[i]};
    watcher_open(realm->watchers, realm, 0);
    things_populate(realm);
}

void realm_create(Realm *realm)
{
    char name[32];
    snprintf(name, sizeof name, "instance-%ld", ++soak.tally.worlds);
    Wire *wire = wire_open(served.rpc);
    wire_call(wire, "world.create", "{'name': '%s', 'from': 'demo'}", name);
    wire_close(wire);
    realm_open(realm, name);
}

void realm_remove(Realm *realm, bool one_by_one)
{
    if (one_by_one)
        things_remove_all(realm);
    audit_realm(realm);
    REALM_CALL(realm, "world.remove", NO_KEYS);
    for (Watcher *watcher = realm->watchers; watcher < realm->watchers + WATCHERS; watcher++) {
        if (!watcher->wire)
            continue;
        wire_call(watcher->wire, "hello", "{}");
        watcher_catch_up(watcher);
        cr_assert_str_eq(watcher->ended, "world_removed");
        watcher_close(watcher);
    }
}
