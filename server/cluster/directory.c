#include "cluster/directory.h"

#include "geometry/vec.h"

static const char *json_text(const cJSON *object, const char *key)
{
    return cJSON_GetStringValue(json_member(object, key));
}

int64_t json_integer(const cJSON *object, const char *key)
{
    const cJSON *number = json_member(object, key);
    return cJSON_IsNumber(number) && fabs(number->valuedouble) < 0x1p62
               ? (int64_t)number->valuedouble
               : 0;
}

static void node_free(ClusterNode *node)
{
    cJSON_Delete(node->json);
    free(node->name);
}

static void entry_free(ClusterWorld *world)
{
    cJSON_Delete(world->json);
    free(world->name);
    free(world->fault);
    free(world);
}

void directory_free(Directory *directory)
{
    for (size_t i = 0; i < directory->nodes.count; i++)
        node_free(&directory->nodes.items[i]);
    for (size_t i = 0; i < directory->worlds.count; i++)
        entry_free(directory->worlds.items[i]);
    free(directory->nodes.items);
    free((void *)directory->worlds.items);
    *directory = (Directory){.lease_ms = directory->lease_ms};
}

size_t directory_place(const Directory *directory, Text name)
{
    size_t low = 0, high = directory->worlds.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strncmp(directory->worlds.items[middle]->name, name.bytes, name.size) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

ClusterWorld *directory_world(const Directory *directory, Text name)
{
    size_t place = directory_place(directory, name);
    ClusterWorld *world = place < directory->worlds.count ? directory->worlds.items[place] : NULL;
    return world && world->birth && text_is(name, world->name) ? world : NULL;
}

ClusterNode *directory_node(const Directory *directory, int64_t lease)
{
    for (size_t i = 0; lease && i < directory->nodes.count; i++)
        if (directory->nodes.items[i].lease == lease)
            return &directory->nodes.items[i];
    return NULL;
}

static ClusterNode *add_node(Directory *directory, const char *name, const Pair *pair)
{
    ClusterNode node = {.name = strdup(name), .created = pair->created, .lease = pair->lease};
    if (!node.name || !ARRAY_PUSH(&directory->nodes, node)) {
        free(node.name);
        return NULL;
    }
    for (size_t i = 0; i < directory->worlds.count; i++)
        node.worlds += directory->worlds.items[i]->lease == node.lease;
    ClusterNode *at = directory->nodes.items + directory->nodes.count - 1;
    for (; at > directory->nodes.items && at[-1].created > node.created; at--)
        *at = at[-1];
    *at = node;
    directory->has_news = true;
    return at;
}

static void remove_node(Directory *directory, const char *name)
{
    ClusterNode *nodes = directory->nodes.items;
    for (size_t i = 0; i < directory->nodes.count; i++)
        if (strcmp(nodes[i].name, name) == 0) {
            node_free(&nodes[i]);
            memmove(nodes + i, nodes + i + 1, (--directory->nodes.count - i) * sizeof *nodes);
            directory->has_news = true;
            return;
        }
}

static bool take_node(Directory *directory, const char *name, const Pair *pair, double now_ms)
{
    if (!pair->created) {
        remove_node(directory, name);
        return true;
    }
    ClusterNode *node = directory_node(directory, pair->lease);
    if (!node && !(node = add_node(directory, name, pair)))
        return false;
    cJSON_Delete(node->json);
    const cJSON *json = node->json = cJSON_Parse(pair->value.bytes);
    node->address = json_text(json, "address") ? json_text(json, "address") : "";
    node->admin = json_text(json, "admin") ? json_text(json, "admin") : "";
    node->heard_ms = now_ms;
    node->lease_ms = (double)json_integer(json, "lease_ms");
    node->bodies = (size_t)json_integer(json, "bodies");
    /* A heartbeat that timed out may land after a later one. */
    if (json_integer(json, "beat") > node->beat)
        node->beat = json_integer(json, "beat");
    bool begins_draining = !node->is_draining && cJSON_IsTrue(json_member(json, "draining"));
    node->is_draining |= begins_draining;
    directory->has_news |= begins_draining;
    return true;
}

static void take_facts(ClusterWorld *world, const Pair *pair, double now_ms)
{
    cJSON_Delete(world->json);
    const cJSON *json = world->json = cJSON_Parse(pair->value.bytes);
    world->facts = (WorldFacts){
        {json_text(json, "given"), json_text(json, "source"), json_integer(json, "stamp")},
        json_text(json, "origin"),
        json_integer(json, "origin_birth"),
        cJSON_IsTrue(json_member(json, "transient")),
        json_integer(json, "nonce")};
    world->orphaned_ms = world->birth ? world->orphaned_ms : now_ms;
    world->birth = pair->created;
    world->modified = pair->modified;
    world->retry_ms = 0;
}

static void add_integer(cJSON *json, const char *key, int64_t number)
{
    /* cJSON would round it to 15 digits. */
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, number);
    cJSON_AddRawToObject(json, key, digits);
}

char *world_facts_write(const WorldFacts *facts)
{
    cJSON *json = cJSON_CreateObject();
    /* Each of these adds nothing for NULL. */
    cJSON_AddStringToObject(json, "given", facts->level.given);
    cJSON_AddStringToObject(json, "source", facts->level.source);
    cJSON_AddStringToObject(json, "origin", facts->origin);
    add_integer(json, "origin_birth", facts->origin_birth);
    add_integer(json, "stamp", facts->level.stamp);
    add_integer(json, "nonce", facts->nonce);
    cJSON_AddBoolToObject(json, "transient", facts->is_transient);
    char *text = cJSON_PrintUnformatted(json);
    cJSON_Delete(json);
    return text;
}

/* A holder that hands a world on has stopped judging, and says so by touching the world's key in
 * the same transaction. Any other may go on for a lease's time after its last heartbeat, however
 * early etcd ended its lease. */
static void lose_holder(const Directory *directory, ClusterWorld *world, const ClusterNode *holder,
                        int64_t revision, double now_ms)
{
    world->orphaned_ms = now_ms;
    world->released_ms = world->modified == revision ? now_ms : 0;
    if (world->released_ms == 0)
        world->free_ms = greater(world->free_ms, holder ? holder->heard_ms + holder->lease_ms
                                                        : now_ms + directory->lease_ms);
}

static void take_holder(const Directory *directory, ClusterWorld *world, const Pair *pair,
                        double now_ms)
{
    ClusterNode *was = directory_node(directory, world->lease),
                *is = directory_node(directory, pair->lease);
    if (was)
        was->worlds--;
    if (is)
        is->worlds++;
    if (!pair->created)
        lose_holder(directory, world, was, pair->modified, now_ms);
    cJSON *json = cJSON_Parse(pair->value.bytes);
    world->is_served = json_integer(json, "boot") != 0;
    world->boot = world->is_served ? json_integer(json, "boot") : world->boot;
    cJSON_Delete(json);
    world->fence = pair->created;
    world->lease = pair->lease;
    world->retry_ms = 0;
}

/* A listing shows a holder's key before its world's. */
static ClusterWorld **enter_world(Directory *directory, const char *name)
{
    size_t place = directory_place(directory, text_of(name)), count = directory->worlds.count;
    if (place < count && strcmp(directory->worlds.items[place]->name, name) == 0)
        return directory->worlds.items + place;
    ClusterWorld *world = calloc(1, sizeof *world);
    if (!world || !(world->name = strdup(name)) || !ARRAY_RESERVE(&directory->worlds, count + 1)) {
        if (world)
            entry_free(world);
        return NULL;
    }
    ClusterWorld **at = directory->worlds.items + place;
    memmove((void *)(at + 1), (void *)at, (directory->worlds.count++ - place) * sizeof(void *));
    *at = world;
    return at;
}

static const char *name_in(const char *key, const char *folder)
{
    return strncmp(key, folder, strlen(folder)) == 0 ? key + strlen(folder) : NULL;
}

bool directory_take(Directory *directory, const char *key, const Pair *pair, double now_ms)
{
    const char *node = name_in(key, NODES), *facts = name_in(key, WORLDS),
               *holder = name_in(key, HOLDERS);
    if (pair->modified > directory->revision)
        directory->revision = pair->modified;
    if (!facts && !holder)
        return !node || take_node(directory, node, pair, now_ms);
    ClusterWorld **at = enter_world(directory, facts ? facts : holder);
    if (!at)
        return false;
    directory->has_news = true;
    if (facts)
        take_facts(*at, pair, now_ms);
    else
        take_holder(directory, *at, pair, now_ms);
    if ((*at)->birth || (*at)->fence)
        return true;
    entry_free(*at);
    ClusterWorld **end = directory->worlds.items + --directory->worlds.count;
    memmove((void *)at, (void *)(at + 1), (size_t)(end - at) * sizeof(void *));
    return true;
}

void directory_doubt(Directory *directory, double now_ms)
{
    for (size_t i = 0; i < directory->worlds.count; i++) {
        ClusterWorld *world = directory->worlds.items[i];
        if (!world->is_served && world->fence != world->birth)
            world->free_ms = now_ms + directory->lease_ms;
    }
}

LevelChoice directory_level(const Directory *directory, const ClusterWorld *world)
{
    const ClusterWorld *origin =
        world->facts.origin ? directory_world(directory, text_of(world->facts.origin)) : NULL;
    return (origin && origin->birth == world->facts.origin_birth ? origin : world)->facts.level;
}

static bool has_level(const ClusterNode *node, const char *given)
{
    const cJSON *levels = json_member(node->json, "levels");
    for (const cJSON *level = levels ? levels->child : NULL; given && level; level = level->next)
        if (cJSON_IsString(level) && strcmp(level->valuestring, given) == 0)
            return true;
    return !given;
}

ClusterNode *directory_choose(const Directory *directory, LevelChoice level, size_t most,
                              double now_ms)
{
    /* A world's players come after it, so each world counts as a usual one besides its bodies. */
    double bodies = 0, least = INFINITY;
    for (size_t i = 0; i < directory->nodes.count; i++)
        bodies += (double)directory->nodes.items[i].bodies;
    double usual = 1 + bodies / greater((double)directory->worlds.count, 1);
    ClusterNode *best = NULL;
    for (size_t i = 0; i < directory->nodes.count; i++) {
        ClusterNode *node = &directory->nodes.items[i];
        size_t worlds = node->worlds + node->promised;
        bool may_be_dead = now_ms - node->heard_ms > node->lease_ms / 2;
        double load = (double)node->bodies + (double)worlds * usual + (may_be_dead ? 1e12 : 0);
        if (load < least && !node->is_draining && worlds < most && has_level(node, level.given)) {
            least = load;
            best = node;
        }
    }
    return best;
}
