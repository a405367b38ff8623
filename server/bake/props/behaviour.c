#include "bake/props/behaviour.h"

static const Tag *find(const Siting *siting, uint32_t tags, TagKey key)
{
    return siting->overruled >> key & 1 ? NULL : tags_find(siting->scene, tags, key);
}

/* It turns with its file, and is in metres whatever the file's unit. */
static void read_velocity(const Siting *siting, const Tag *tag, Vec3 *velocity)
{
    Vec3 given;
    if (!tag)
        return;
    bool is_upward = tags_velocity(siting->scene->text.items + tag->text, &given) == 1;
    Vec3 turned =
        pose_turn(&siting->pose, is_upward ? vec3(0, given.x, 0) : axes_in(siting->own, given));
    Vec3 most = {MAX_OBJECT_SPEED, MAX_OBJECT_SPEED, MAX_OBJECT_SPEED};
    *velocity = vec3_max(vec3_min(turned, most), vec3_scale(most, -1));
}

static Behaviour behaviour_of(const Siting *siting, uint32_t tags)
{
    Behaviour behaviour = siting->behaviour;
    const Tag *one_way = find(siting, tags, TAG_ONE_WAY),
              *carries = find(siting, tags, TAG_CARRIES);
    read_velocity(siting, find(siting, tags, TAG_LAUNCH), &behaviour.launch);
    read_velocity(siting, find(siting, tags, TAG_FLOW), &behaviour.flow);
    behaviour.one_way |= one_way && one_way->number != 0;
    behaviour.slips |= carries && carries->number == 0;
    for (Medium medium = 0; medium < MEDIUM_COUNT && find(siting, tags, TAG_MEDIUM); medium++)
        if (tags_say(siting->scene, tags, TAG_MEDIUM, MEDIUM_NAMES[medium]))
            behaviour.medium = medium;
    return behaviour;
}

bool behaviour_read(const Siting *siting, uint32_t tags, Behaviour *behaviour, Error *error)
{
    *behaviour = tags ? behaviour_of(siting, tags) : siting->behaviour;
    for (TagKey key = TAG_LAUNCH; tags && key <= TAG_CARRIES; key++)
        if (!(siting->overruled >> key & 1) && !tags_check(siting->scene, tags, key, error))
            return false;
    return true;
}

bool behaviour_is_tagged(const Scene *scene, uint32_t tags)
{
    Behaviour behaviour =
        behaviour_of(&(Siting){.scene = scene, .own = AXES_IDENTITY, .pose = POSE_IDENTITY}, tags);
    return behaviour_needs_object(&behaviour);
}

bool behaviour_of_model(const Siting *siting, Behaviour *behaviour, Error *error)
{
    const Scene *scene = siting->scene;
    size_t faces = scene->triangles.count;
    bool is_first = true;
    *behaviour = siting->behaviour;
    for (size_t i = 0; i < faces + scene->physics.count; i++) {
        if (i >= faces && scene->physics.items[i - faces].type == PROP_PLAIN)
            continue;
        uint32_t node =
            i < faces ? scene->triangles.items[i].node : scene->physics.items[i - faces].node;
        Behaviour own;
        if (!behaviour_read(
                siting, i < faces ? scene->triangles.items[i].tags : scene->nodes.items[node].tags,
                &own, error))
            return fail_in_node(scene, node, error);
        if (!is_first && !behaviours_equal(&own, behaviour))
            return FAIL(error, ERROR_INVALID,
                        "a model makes one object, so all its parts must have the same launch, "
                        "flow, "
                        "medium, one_way and carries; make this part a model of its own") ||
                   fail_in_node(scene, node, error);
        *behaviour = own;
        is_first = false;
    }
    return true;
}
