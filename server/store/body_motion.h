/* All that a world knows of one body, as fields of a record and as a value. */
#ifndef FOOTING_STORE_BODY_MOTION_H
#define FOOTING_STORE_BODY_MOTION_H

#include "store/motion_members.h"

/* More than a body may have waiting. */
#define MOST_CHANGES 64

/* Its times are on the clock of the world that it was read for. It owns nothing. */
typedef struct {
    MotionHead head;
    Body body; /* its movement, and its own members */
    BodySettings settings;
    bool has_impulse;
    Impulse impulse;
    size_t change_count;
    struct {
        Change when;
        BodySettings settings;
    } changes[MOST_CHANGES];
} BodyMotion;

void body_motion_write(Codec *record, const World *world, const Body *body);
/* Returns a fault, or NULL. */
const char *body_motion_read(Codec record, const World *world, BodyMotion *motion);

/* Gives it to a body that has just been placed. One that is elsewhere than the motion says keeps
 * its place, and takes what still holds there. False, with no change, only without memory. */
bool body_motion_apply(World *world, Body *body, const BodyMotion *motion, Error *error);

#endif
