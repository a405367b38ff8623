/* Brings a body back after a restart or a reload. */
#ifndef FOOTING_WORLD_BODY_RESUME_H
#define FOOTING_WORLD_BODY_RESUME_H

#include "world/state/views.h"

/* How a body stood, which its place alone doesn't tell. */
typedef struct {
    bool is_known;
    bool grounded, claimed;
    /* What a spawn at its place would have done: found room, stood it on a floor, and raised it. */
    bool fitted, stood;
    double rise; /* in metres */
} Posture;

/* What only a reload keeps. */
typedef struct {
    Vec3 velocity;
    double fall; /* the speed that its fall has gained, in m/s */
    double violation;
} Play;

/* The body must exist. */
Posture body_posture(const World *world, Id id);
Play body_play(const World *world, Id id);

/* As body_spawn. But if that would do what it would have done before, then nothing round the body
 * has changed, and it is put back exactly as it stood. */
bool body_put_back(World *world, Id id, Vec3 position, Id parent, const BodySettings *settings,
                   Posture posture, Error *error);
void body_resume_play(World *world, Id id, Play play);

#endif
