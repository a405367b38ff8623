#include "bake/props/tagged_props.h"

#include <stdlib.h>

#include "bake/props/behaviour.h"
#include "bake/props/envelope.h"
#include "bake/props/physics.h"
#include "base/order.h"

/* A triangle, and the node whose prop it goes into. */
typedef struct {
    uint32_t node, triangle;
    bool is_taken;
} Member;

typedef ARRAY(Member) Members;

static Behaviour behaviour_at(const Siting *siting, uint32_t tags)
{
    Behaviour behaviour;
    behaviour_read(siting, tags, &behaviour, &(Error){0});
    return behaviour;
}

static bool node_asks(const Siting *siting, uint32_t node)
{
    Behaviour behaviour = behaviour_at(siting, siting->scene->nodes.items[node].tags);
    return behaviour_needs_object(&behaviour);
}

/* False without memory. */
static bool gather(const Siting *siting, Members *members)
{
    const Scene *scene = siting->scene;
    bool *is_prop = calloc(scene->nodes.count + 1, sizeof *is_prop), ok = is_prop;
    for (size_t i = 0; ok && i < scene->physics.count; i++) {
        const ScenePhysics *physics = &scene->physics.items[i];
        is_prop[physics->node] |= physics->type != PROP_PLAIN && node_asks(siting, physics->node);
    }
    for (uint32_t i = 0; ok && i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        const SceneNode *node = &scene->nodes.items[triangle->node];
        Behaviour behaviour = behaviour_at(siting, triangle->tags);
        /* The groups of a tagged node are that node. */
        bool joins = node->is_group && node->parent != 0 && node_asks(siting, node->parent);
        if (behaviour_needs_object(&behaviour) && !is_prop[triangle->node])
            ok = ARRAY_PUSH(members, (Member){joins ? node->parent : triangle->node, i, false});
    }
    free(is_prop);
    return ok;
}

static int by_node(const void *first, const void *second)
{
    const Member *a = first, *b = second;
    return a->node != b->node ? ORDER(a->node, b->node) : ORDER(a->triangle, b->triangle);
}

/* Takes those of the first one's node that have its behaviour. */
static bool add_prop(const Siting *siting, Member *first, const Member *end, Level *level,
                     Error *error)
{
    const Scene *scene = siting->scene;
    Behaviour behaviour = behaviour_at(siting, scene->triangles.items[first->triangle].tags);
    Soup faces = {0};
    bool ok = true;
    for (Member *member = first; ok && member < end && member->node == first->node; member++) {
        const SceneTriangle *triangle = &scene->triangles.items[member->triangle];
        Behaviour own = behaviour_at(siting, triangle->tags);
        Vec3 c[3];
        if (!behaviours_equal(&own, &behaviour))
            continue;
        member->is_taken = true;
        ok = siting_triangle(siting, triangle, c, error) &&
             soup_add(&faces, c[0], c[1], c[2], tags_blocks(scene, triangle->tags), error);
    }
    ScenePhysics physics = {
        .node = first->node, .type = PROP_STATIC, .group = 1, .mask = UINT16_MAX};
    Prop *prop = ok ? physics_add_prop(siting, &physics, &behaviour, level, error) : NULL;
    Pose pose = siting_node(siting, first->node);
    ok = prop && envelope_add_mesh(&prop->envelope, &faces, &pose, behaviour.medium, error);
    soup_free(&faces);
    return ok || fail_in_node(scene, first->node, error);
}

bool tagged_props_bake(const Siting *siting, Level *level, Error *error)
{
    Members members = {0};
    bool ok = gather(siting, &members) || FAIL_MEMORY(error);
    if (ok && members.count > 0)
        qsort(members.items, members.count, sizeof(Member), by_node);
    for (size_t i = 0; ok && i < members.count; i++)
        ok = members.items[i].is_taken ||
             add_prop(siting, &members.items[i], members.items + members.count, level, error);
    free(members.items);
    return ok;
}
