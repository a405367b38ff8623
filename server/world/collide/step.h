/* What the fast claim and the fast walk share of the world round a step. */
#ifndef FOOTING_WORLD_COLLIDE_STEP_H
#define FOOTING_WORLD_COLLIDE_STEP_H

#include "space/step_query.h"
#include "world/collide/trace.h"

/* The space that a small search round a place will look in. */
INLINE const Space *step_space(const World *world, const Frame *frame, Vec2 place)
{
    bool may_have_sector = world->sectors.count > 0 && !frame->parent;
    return sector_space(may_have_sector ? sector_at(&world->sectors, place) : NULL, frame);
}

/* Whether a face with those flags holds up a body with this profile. */
INLINE bool step_stands_on(const World *world, const Sector *sector, const Profile *profile,
                           uint32_t flags)
{
    if (!sector || !(flags & FACE_PIECE))
        return flags >> FACE_OWNER_SHIFT == 0 || face_stops(world->level, flags, profile);
    const Piece *piece = sector_piece(sector, flags);
    return profile_meets(profile, piece->group, piece->mask);
}

#endif
