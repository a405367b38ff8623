#include "atlas/storeys.h"

#include <stdlib.h>

#include "base/order.h"

/* In metres. A plane that is wider than this, and than thrice the rest, is left out of the frame.
 */
#define WIDE_PLANE 500.0
#define FLAT 0.1
/* In square metres. A smaller floor, such as a lamp's top, makes no storey, and a larger always. */
#define LEAST_FLOOR 2.0
#define SURE_FLOOR 12.0
/* Sloping floors have no true order, so numbers settle over a few rounds. */
#define ROUNDS 8

typedef struct {
    double key;
    FloorPiece *piece;
} Ranked;

typedef struct {
    FloorGraph *graph;
    Ranked *order;
    size_t count;
} Numbering;

static double width_of(Box box)
{
    return box_is_empty(box) ? 0 : greater(box.max.x - box.min.x, box.max.z - box.min.z);
}

/* Stairs belong to the storey that they rise from. */
static double height_of(const FloorPiece *piece)
{
    Box box = piece->bounds;
    return piece->surface->walkway ? box.min.y : (box.min.y + box.max.y) / 2;
}

static bool counts(const FloorPiece *piece)
{
    return piece->area > 0 && !piece->is_backdrop;
}

/* Whether it is large enough to put the other on another storey. */
static bool displaces(const FloorPiece *piece, const FloorPiece *other)
{
    return piece->area >= clamp(other->area / 4, LEAST_FLOOR, SURE_FLOOR);
}

/* ---- What only surrounds the level ---- */

/* Round the faces that are much smaller than the whole, if there is a wide plane beyond them. */
static Box frame_of(const Space *space)
{
    double width = width_of(space->bounds);
    Box detail = box_empty();
    if (width < WIDE_PLANE)
        return space->bounds;
    for (size_t i = 0; i < space->triangles.count; i++) {
        Box box = triangle_bounds(&space->triangles.items[i]);
        detail = width_of(box) < width / 3 ? box_union(detail, box) : detail;
    }
    for (size_t i = 0; i < space->fields.count; i++)
        detail = box_union(detail, space->fields.items[i].bounds);
    return box_is_empty(detail) || width_of(detail) > width / 3 ? space->bounds : detail;
}

/* Terrain is hilly, fills much of the frame, and reaches down to the plane round it. */
static bool has_terrain(const FloorGraph *graph, const FloorPiece *plane, Box frame)
{
    double least = (frame.max.x - frame.min.x) * (frame.max.z - frame.min.z) / 4;
    for (size_t i = 0; i < graph->pieces.count; i++) {
        const FloorPiece *piece = &graph->pieces.items[i];
        if (piece->area >= least && piece->bounds.max.y - piece->bounds.min.y > STOREY_HEAD_ROOM &&
            piece->bounds.min.y < plane->bounds.max.y + STOREY_HEAD_ROOM)
            return true;
    }
    return false;
}

static void mark_backdrops(FloorGraph *graph, Box frame, Box play_bounds)
{
    for (size_t i = 0; i < graph->pieces.count; i++) {
        FloorPiece *piece = &graph->pieces.items[i];
        Box box = piece->bounds;
        piece->is_backdrop = (!box_is_empty(play_bounds) && box.max.y < play_bounds.min.y - FLAT) ||
                             (box.max.y - box.min.y < FLAT && width_of(box) > 3 * width_of(frame) &&
                              has_terrain(graph, piece, frame));
    }
}

/* ---- The ground ---- */

static bool is_at_origin(const FloorPiece *piece)
{
    return piece->bounds.min.y < 0.5 && piece->bounds.max.y > -0.5;
}

/* A roof is large too, but it covers other floors. So does the ground over a cellar, but authors
 * put that at height 0. */
static double claim_in_level(const FloorPiece *piece)
{
    return piece->area - (is_at_origin(piece) ? 0 : 2 * piece->covered + piece->area / 100);
}

static double claim_in_model(const FloorPiece *piece)
{
    double gap = fabs(height_of(piece));
    return piece->surface->walkway ? -MAX_COORDINATE : is_at_origin(piece) ? piece->area : -gap;
}

static int by_key_then_largest(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    return a->key != b->key ? ORDER(a->key, b->key) : ORDER(b->piece->area, a->piece->area);
}

static void sort_pieces(Numbering *numbering)
{
    qsort(numbering->order, numbering->count, sizeof(Ranked), by_key_then_largest);
}

static bool joins_ground(const FloorGraph *graph, const FloorPiece *piece)
{
    bool joins = false;
    for (size_t i = piece->first_tie; i < piece[1].first_tie; i++) {
        const FloorTie *tie = &graph->ties.items[i];
        const FloorPiece *other = &graph->pieces.items[tie->other];
        if (other->is_ground && tie->kind != TIE_JOINS && displaces(other, piece))
            return false;
        joins |= other->is_ground && tie->kind == TIE_JOINS;
    }
    return joins;
}

/* From its best floor to all that join it and neither cover it nor lie under it, the most level
 * first. */
static void spread_ground(Numbering *numbering, double (*claim)(const FloorPiece *))
{
    FloorPiece *best = numbering->order[0].piece;
    for (size_t i = 0; i < numbering->count; i++)
        best = claim(numbering->order[i].piece) > claim(best) ? numbering->order[i].piece : best;
    best->is_ground = true;
    for (size_t i = 0; i < numbering->count; i++)
        numbering->order[i].key = fabs(height_of(numbering->order[i].piece) - height_of(best));
    sort_pieces(numbering);
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < numbering->count; i++) {
            FloorPiece *piece = numbering->order[i].piece;
            piece->is_ground = piece->is_ground || joins_ground(numbering->graph, piece);
        }
}

/* ---- The other storeys; `way` is 1 for those above the ground, and -1 for those below ---- */

static int storeys_from_ground(const FloorGraph *graph, const FloorPiece *piece, int way)
{
    int most = piece->storey * way;
    for (size_t i = piece->first_tie; i < piece[1].first_tie; i++) {
        const FloorTie *tie = &graph->ties.items[i];
        const FloorPiece *other = &graph->pieces.items[tie->other];
        int far = other->storey * way;
        /* Whatever is not yet numbered may turn out to be upstairs. */
        if (tie->kind == (way > 0 ? TIE_BELOW : TIE_ABOVE) && displaces(other, piece) &&
            (way > 0 || other->is_ground || far > 0))
            far++;
        /* A balcony goes with its room, and a tread with the one before it. */
        else if (tie->kind != TIE_JOINS || (height_of(other) - height_of(piece)) * way > FLAT ||
                 piece->area > greater(4 * other->area, SURE_FLOOR))
            continue;
        most = far > most ? far : most;
    }
    return most;
}

static void number_away(Numbering *numbering, int way)
{
    for (size_t i = 0; i < numbering->count; i++)
        numbering->order[i].key = height_of(numbering->order[i].piece) * way;
    sort_pieces(numbering);
    for (int round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < numbering->count; i++) {
            FloorPiece *piece = numbering->order[i].piece;
            if (!piece->is_ground && piece->storey * way >= 0)
                piece->storey = way * storeys_from_ground(numbering->graph, piece, way);
        }
}

static bool list_storeys(Storeys *storeys, Numbering *numbering)
{
    storeys->list.count = 0;
    for (size_t i = 0; i < numbering->count; i++)
        numbering->order[i].key = numbering->order[i].piece->storey;
    sort_pieces(numbering);
    Storey *storey = NULL;
    for (size_t i = 0; i < numbering->count; i++) {
        const FloorPiece *piece = numbering->order[i].piece;
        if (!storey || storey->number != piece->storey) {
            if (!ARRAY_PUSH(&storeys->list, (Storey){piece->storey, 0, height_of(piece),
                                                     piece->bounds.min.y, piece->bounds.max.y}))
                return false;
            storey = &storeys->list.items[storeys->list.count - 1];
        }
        storey->area += piece->area;
        if (piece->area >= SURE_FLOOR) {
            storey->low = lesser(storey->low, piece->bounds.min.y);
            storey->high = greater(storey->high, piece->bounds.max.y);
        }
    }
    return true;
}

/* The top of a solid tower covers no floor, but is no ground either. */
static void raise_tops(Storeys *storeys, const Numbering *numbering)
{
    Box ground = box_empty();
    double area = 0;
    for (size_t i = 0; i < numbering->count; i++) {
        const FloorPiece *piece = numbering->order[i].piece;
        ground = piece->is_ground ? box_union(ground, piece->bounds) : ground;
        area += piece->is_ground ? piece->area : 0;
    }
    for (size_t i = 0; i < numbering->count; i++) {
        FloorPiece *piece = numbering->order[i].piece;
        bool is_covered = false;
        for (size_t k = piece->first_tie; k < piece[1].first_tie; k++)
            is_covered |= numbering->graph->ties.items[k].kind == TIE_ABOVE;
        if (piece->storey == 0 && !is_covered && piece->area < area / 4 &&
            piece->bounds.min.y > ground.max.y + STOREY_HEAD_ROOM)
            piece->storey = storey_near_height(storeys, height_of(piece));
    }
}

static bool number_floors(Storeys *storeys, double (*claim)(const FloorPiece *))
{
    FloorGraph *graph = &storeys->floors;
    Numbering numbering = {graph, malloc((graph->pieces.count + 1) * sizeof(Ranked)), 0};
    bool ok = numbering.order && floor_graph_tie(graph);
    for (size_t i = 0; ok && i < graph->pieces.count; i++)
        if (counts(&graph->pieces.items[i]))
            numbering.order[numbering.count++].piece = &graph->pieces.items[i];
    if (numbering.count) {
        spread_ground(&numbering, claim);
        number_away(&numbering, -1);
        number_away(&numbering, 1);
        ok = list_storeys(storeys, &numbering);
        raise_tops(storeys, &numbering);
        ok = ok && list_storeys(storeys, &numbering);
    }
    free(numbering.order);
    return ok;
}

bool storeys_of_level(Storeys *storeys, const Space *space, Box play_bounds)
{
    *storeys = (Storeys){.frame = frame_of(space)};
    if (!box_is_empty(play_bounds) && width_of(play_bounds) < width_of(storeys->frame))
        storeys->frame = play_bounds;
    if (!floor_graph_split(&storeys->floors, space))
        return false;
    mark_backdrops(&storeys->floors, storeys->frame, play_bounds);
    return number_floors(storeys, claim_in_level);
}

bool storeys_of_model(Storeys *storeys, const Space *space)
{
    *storeys = (Storeys){.frame = space->bounds};
    return floor_graph_split(&storeys->floors, space) && number_floors(storeys, claim_in_model);
}

void storeys_free(Storeys *storeys)
{
    floor_graph_free(&storeys->floors);
    free(storeys->list.items);
}

int storey_near_height(const Storeys *storeys, double height)
{
    Storey nearest = {.height = INFINITY};
    for (size_t i = 0; i < storeys->list.count; i++)
        if (fabs(storeys->list.items[i].height - height) < fabs(nearest.height - height))
            nearest = storeys->list.items[i];
    return nearest.number;
}

int storey_under(const Storeys *storeys, Vec3 point)
{
    const FloorPiece *piece = floor_piece_under(&storeys->floors, point);
    return piece ? piece->storey : 0;
}
