/* The two questions of an ordinary step: whether anything touches the swept cylinder, and which
 * face is under its end. Only faces that block movement count. */
#ifndef FOOTING_SPACE_PACE_H
#define FOOTING_SPACE_PACE_H

#include "geometry/section.h"
#include "space/spot.h"
#include "space/stroke.h"

typedef struct {
    const Space *space;
    Sweep sweep;
    Vec2 end;
    double lowest; /* a face is sought under `end`, from the sweep's bottom down to this */
} Pace;

/* The highest such face, and the first of equals. */
typedef struct {
    double height; /* -INFINITY if there is none */
    uint32_t surface, flags;
} Tread;

#define NO_TREAD ((Tread){.height = -INFINITY})
/* The answer where something is in the way, or it is too dear to tell. */
#define TREAD_BLOCKED ((Tread){.height = INFINITY})

/* `spot` is that of the pace's end, in whatever space. */
typedef Tread PaceJudge(const Pace *pace, const Spot *spot);

/* These take a copy, so that a caller can keep its own in registers. */
Tread pace_over_fields(Pace pace);
/* Adds the triangles to what the fields gave. */
Tread pace_scan(Pace pace, Tread tread);
/* The exact tests of the obstacles that a stroke can't rule out, from `block` to the deck's end. */
bool pace_passes(Pace pace, const Deck *deck, const Obstacles *block, Stroke *stroke);

INLINE Tread pace_begin(const Pace *pace)
{
    return pace->space->fields.count > 0 ? pace_over_fields(*pace) : NO_TREAD;
}

INLINE Tread pace_by_scans(const Pace *pace, const Spot *spot)
{
    (void)spot;
    return pace_scan(*pace, pace_begin(pace));
}

INLINE void pace_try_face(const Pace *pace, const Triangle *triangle, Tread *tread)
{
    double height;
    if (triangle_height_at(triangle, pace->end, &height) && height > tread->height &&
        height >= pace->lowest && height <= pace->sweep.low && (triangle->flags & FACE_BLOCKS_MOVE))
        *tread = (Tread){height, triangle->surface, triangle->flags};
}

#ifdef HAS_AVX2
INLINE bool deck_holds(const Deck *deck, const Pace *pace)
{
    return pace->lowest >= deck->low && pace->sweep.low >= deck->knee_low &&
           pace->sweep.low <= deck->knee_top && pace->sweep.high < deck->top;
}

AVX2 INLINE Tread pace_by_deck(const Pace *pace, const Spot *spot)
{
    const Space *space = pace->space;
    const Deck *deck = spot->deck;
    Tread tread = pace_begin(pace);
    Stroke stroke;
    if (UNLIKELY(spot->decks != &space->decks || !deck_holds(deck, pace) ||
                 !stroke_measure(&stroke, &pace->sweep, spot)))
        return pace_scan(*pace, tread);
    const Obstacles *block = deck->obstacles, *end = block + deck->obstacle_count;
    while (block < end && !stroke_doubts(&stroke, block))
        block++;
    if (UNLIKELY(block < end) && !pace_passes(*pace, deck, block, &stroke))
        return TREAD_BLOCKED;
    for (unsigned faces = spot->square; faces; faces &= faces - 1)
        pace_try_face(pace, &space->triangles.items[deck->faces[__builtin_ctz(faces)]], &tread);
    return tread;
}
#endif

#endif
