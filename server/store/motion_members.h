/* What a world knows of a thing's motion and does not save: a table for each struct. */
#ifndef FOOTING_STORE_MOTION_MEMBERS_H
#define FOOTING_STORE_MOTION_MEMBERS_H

#include "store/members.h"
#include "world/state/types.h"

/* A thing's place, and what its struct holds as pointers and slots, by id. */
typedef struct {
    double clock_ms; /* of its world */
    Id parent;
    Vec3 local, position;
    Id seen;    /* the vehicle of a body's Sighting */
    Id carrier; /* the object that it rides */
    Id site;    /* the frame that its surface is in */
    uint32_t surface;
    uint32_t surfaces, faces; /* that the site has, so that another level's is not taken for it */
} MotionHead;

extern const Member HEAD_MEMBERS[], MOVEMENT_MEMBERS[], IMPULSE_MEMBERS[], CHANGE_MEMBERS[],
    BODY_MEMBERS[], OBJECT_MEMBERS[], FRAME_MEMBERS[], DRIVER_MEMBERS[], ELEVATOR_MEMBERS[],
    POSE_MEMBERS[], POSE_MOTION_MEMBERS[];

#endif
