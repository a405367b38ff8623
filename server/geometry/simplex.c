/* `away` comes from cross products, never from subtracting the nearest place, so that it stays
 * square to a 10 km edge or face from a micrometre off. */
#include "geometry/simplex.h"

/* A face or a solid that is thinner than this share of its size counts as its edges or faces. */
#define FLAT 1e-13

typedef struct {
    Vec3 away;
    double square;
    double weights[4];
} Blend;

static void keep_nearer(Blend *best, Blend other)
{
    if (other.square < best->square)
        *best = other;
}

static Blend on_corner(const Vec3 *to, int i)
{
    Blend blend = {vec3_scale(to[i], -1), vec3_dot(to[i], to[i]), {0}};
    blend.weights[i] = 1;
    return blend;
}

static Blend on_edge(const Vec3 *to, int i, int j)
{
    Vec3 edge = vec3_sub(to[j], to[i]);
    double past_i = -vec3_dot(to[i], edge), before_j = vec3_dot(to[j], edge);
    if (past_i <= 0 || before_j <= 0)
        return on_corner(to, past_i <= 0 ? i : j);
    double square = vec3_dot(edge, edge);
    Vec3 across = vec3_cross(to[past_i < before_j ? i : j], edge);
    Blend blend = {.away = vec3_scale(vec3_cross(across, edge), 1 / square)};
    blend.square = vec3_dot(blend.away, blend.away);
    blend.weights[i] = before_j / square;
    blend.weights[j] = past_i / square;
    return blend;
}

static Blend on_face(const Vec3 *to, int i, int j, int k)
{
    const int ring[5] = {i, j, k, i, j};
    Vec3 edges[3];
    double squares[3];
    int longest = 0;
    for (int n = 0; n < 3; n++) {
        edges[n] = vec3_sub(to[ring[n + 2]], to[ring[n + 1]]);
        squares[n] = vec3_dot(edges[n], edges[n]);
        longest = squares[n] > squares[longest] ? n : longest;
    }
    Vec3 normal = vec3_cross(edges[(longest + 1) % 3], edges[(longest + 2) % 3]);
    double square = vec3_dot(normal, normal);
    bool flat = square <= FLAT * FLAT * squares[longest] * squares[longest];
    Blend best = {.square = INFINITY}, within = {0};
    for (int n = 0; n < 3; n++) {
        double share = vec3_dot(vec3_cross(to[ring[n + 1]], edges[n]), normal);
        if (flat || share <= 0)
            keep_nearer(&best, on_edge(to, ring[n + 1], ring[n + 2]));
        else
            within.weights[ring[n]] = share / square;
    }
    if (best.square < INFINITY)
        return best;
    within.away = vec3_scale(normal, -vec3_dot(normal, to[ring[longest]]) / square);
    within.square = vec3_dot(within.away, within.away);
    return within;
}

static Blend in_solid(const Vec3 *to)
{
    static const int FACES[4][3] = {{1, 2, 3}, {0, 3, 2}, {0, 1, 3}, {0, 2, 1}};
    double shares[4], whole = 0, size = 0;
    for (int n = 0; n < 4; n++) {
        Vec3 first = to[FACES[n][0]];
        Vec3 u = vec3_sub(to[FACES[n][1]], first), v = vec3_sub(to[FACES[n][2]], first);
        shares[n] = vec3_dot(first, vec3_cross(u, v));
        whole += shares[n];
        size += vec3_dot(first, first) * vec3_dot(u, u) * vec3_dot(v, v);
    }
    bool flat = whole * whole <= FLAT * FLAT * size / 1e4;
    Blend best = {.square = INFINITY}, within = {0};
    for (int n = 0; n < 4; n++) {
        if (flat || shares[n] * whole <= 0)
            keep_nearer(&best, on_face(to, FACES[n][0], FACES[n][1], FACES[n][2]));
        else
            within.weights[n] = shares[n] / whole;
    }
    return best.square < INFINITY ? best : within;
}

Nearest simplex_grow(Simplex *simplex, Corner corner, Vec3 point)
{
    Vec3 to[4] = {{0}};
    int count = 0;
    for (int i = 0; i < simplex->count && count < 3; i++)
        if (!vec3_equal(simplex->corners[i].at, corner.at))
            simplex->corners[count++] = simplex->corners[i];
    simplex->corners[count++] = corner;
    for (int i = 0; i < count; i++)
        to[i] = vec3_sub(simplex->corners[i].at, point);
    Blend blend = count == 1   ? on_corner(to, 0)
                  : count == 2 ? on_edge(to, 0, 1)
                  : count == 3 ? on_face(to, 0, 1, 2)
                               : in_solid(to);
    Nearest nearest = {.away = blend.away};
    simplex->count = 0;
    for (int i = 0; i < count; i++) {
        if (blend.weights[i] <= 0)
            continue;
        Corner kept = simplex->corners[i];
        nearest.source = vec3_add(nearest.source, vec3_scale(kept.source, blend.weights[i]));
        simplex->corners[simplex->count++] = kept;
    }
    return nearest;
}
