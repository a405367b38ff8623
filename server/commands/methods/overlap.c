#include "commands/methods/overlap.h"

#include <inttypes.h>
#include <stdlib.h>

#include "commands/handlers.h"
#include "commands/methods/filter_keys.h"
#include "commands/methods/pose_keys.h"
#include "commands/methods/shape_keys.h"
#include "world/collide/occupants.h"

/* The caller frees the ids. */
static bool find(const Call *call, ObjectSpec *spec, Filter filter, const uint16_t *group,
                 Occupants *found)
{
    object_spec_choose_meshes(spec);
    Placing placing = {&spec->envelope, frame_find_parent(call->world, spec->parent, call->error),
                       pose_make(spec->position, spec->rotation), filter, group};
    return placing.frame && occupants_find(call->world, &placing, found, call->error);
}

bool handle_overlap(Call *call)
{
    ObjectSpec spec = object_defaults();
    IgnoredRoom room;
    Filter filter;
    Occupants found = {0};
    bool ok = read_pose(call, &spec.parent, &spec.position, &spec.rotation) &&
              read_filter(call, &room, &filter) && read_envelope(call, &spec.envelope);
    /* What a model is, such as a ladder, decides whether it is its mesh or its hull. */
    if (ok && call_has(call, "model"))
        object_spec_take_behaviour(&spec, &call_model(call)->behaviour);
    ok = ok && find(call, &spec, filter, NULL, &found);
    if (ok) {
        map_flag(&call->result, "level", found.level);
        Writer *ids = map_key(&call->result, "ids");
        write_array(ids, found.ids.count);
        for (size_t i = 0; i < found.ids.count; i++)
            write_integer(ids, found.ids.items[i]);
    }
    free(found.ids.items);
    object_spec_free(&spec);
    return ok;
}

bool check_if_free(const Call *call, ObjectSpec *spec)
{
    if (!call_flag(call, "if_free", false))
        return true;
    Id self = call_id(call);
    Occupants found = {0};
    bool ok = find(call, spec, (Filter){spec->mask, {&self, 1}}, &spec->group, &found);
    if (ok && found.level)
        ok = FAIL(call->error, ERROR_BLOCKED, "the level is in the way");
    else if (ok && found.ids.count > 0)
        ok = FAIL(call->error, ERROR_BLOCKED, "%" PRId64 " is in the way%s", found.ids.items[0],
                  found.ids.count > 1 ? ", and so are others, which `overlap` lists" : "");
    free(found.ids.items);
    return ok;
}
