#include <algorithm>
#include <cmath>
#include <cstring>
#include <new>
#include <vector>

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMeshQuery.h>
#include <recastnavigation/DetourNode.h>

extern "C" {
#include "nav/detour.h"
}

namespace
{

/* The bounds of a search: polygons from each end, and tiles, of which it gets this many and more
 * for each that lies between its ends. */
constexpr int MAX_NODES = 32768, NEAR_TILES = 512, TILES_PER_TILE = 6;
/* In the units of world/state/work.h. */
constexpr long SEARCH_WORK = 10000, NODE_WORK = 50, POLYGON_WORK = 50;
constexpr int MAX_NEAR = 256;

/* A point of the mesh. */
struct Spot {
    float at[3];
    dtPolyRef polygon;
    bool by_ladder;
};
using Spots = std::vector<Spot>;

void require(bool had_memory)
{
    if (!had_memory)
        throw std::bad_alloc();
}

/* The tiles that one search has come to. */
struct Mesh {
    const MeshSearch &search;
    const NavScale &scale;
    dtNavMesh tiles;
    dtNavMeshQuery query;
    dtQueryFilter filter;
    dtNodePool fetched; /* as a set of places */
    bool lacks_a_tile = false;

    Mesh(const MeshSearch &search, int most_tiles)
        : search(search), scale(*search.scale), fetched(most_tiles, 512)
    {
        float width = float(tile_width(&scale));
        dtNavMeshParams params = {{0, 0, 0}, width, width, most_tiles, MAX_TILE_POLYGONS};
        require(dtStatusSucceed(tiles.init(&params)) && dtStatusSucceed(query.init(&tiles, 64)));
    }

    Spot spot_of(Vec3 point) const
    {
        Vec3 at = vec3_sub(point, scale.origin);
        return {{float(at.x), float(at.y), float(at.z)}, 0, false};
    }

    Vec3 point_of(const float *at) const
    {
        return vec3_add(vec3(at[0], at[1], at[2]), scale.origin);
    }

    bool is_full() const
    {
        return lacks_a_tile || fetched.getNodeCount() == fetched.getMaxNodes();
    }

    void load(TilePlace place)
    {
        dtPolyRef key = unsigned(place.x) << 16 ^ (unsigned(place.z) & 0xffff);
        if (lacks_a_tile || fetched.findNode(key, 0) || !fetched.getNode(key))
            return;
        uint16_t shut = 0;
        const NavTile *built = search.fetch(search.context, place, &shut);
        lacks_a_tile = !built;
        if (!built || !built->bytes)
            return;
        auto *bytes = static_cast<unsigned char *>(dtAlloc(built->size, DT_ALLOC_PERM));
        require(bytes);
        memcpy(bytes, built->bytes, built->size);
        dtTileRef added = 0;
        tiles.addTile(bytes, int(built->size), DT_TILE_FREE_DATA, 0, &added);
        const dtMeshTile *tile = tiles.getTileByRef(added);
        *search.work -= POLYGON_WORK * tile->header->polyCount;
        for (int i = 0; i < tile->header->polyCount; i++)
            tile->polys[i].flags = !(built->doors[tile->polys[i].getArea()] & shut);
    }

    void load_round(const float *at, double range)
    {
        Box box = box_grown(box_between(point_of(at), point_of(at)), range);
        TilePlace low = tile_under(&scale, box.min), high = tile_under(&scale, box.max);
        for (int z = low.z; z <= high.z; z++)
            for (int x = low.x; x <= high.x; x++)
                load({x, z});
    }

    /* All that can be joined to a polygon: across its edges, and by the tile's ladders. */
    void load_beyond(const dtMeshTile &tile, const dtPoly &polygon)
    {
        static const int STEPS[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
        for (int i = 0; i < polygon.vertCount; i++)
            if (polygon.neis[i] & DT_EXT_LINK) {
                const int *step = STEPS[(polygon.neis[i] & 7) / 2];
                load({tile.header->x + step[0], tile.header->y + step[1]});
            }
        if (tile.header->userId == TILE_HAS_LINKS)
            for (int i = 0; i < 9; i++)
                load({tile.header->x + i % 3 - 1, tile.header->y + i / 3 - 1});
    }

    /* Up to `most` polygons within that range that a straight walk joins to an end, nearest first.
     */
    Spots find_near(bool is_goal, double range, size_t most)
    {
        Vec3 end = is_goal ? search.to : search.from;
        Spot centre = spot_of(end);
        load_round(centre.at, range);
        float extents[3] = {float(range), float(range + scale.height), float(range)};
        dtPolyRef polygons[MAX_NEAR];
        int count = 0;
        query.queryPolygons(centre.at, extents, &filter, polygons, &count, MAX_NEAR);
        Spots near, joined;
        for (int i = 0; i < count; i++) {
            Spot spot = {{}, polygons[i], false};
            query.closestPointOnPoly(spot.polygon, centre.at, spot.at, nullptr);
            if (dtVdist2D(spot.at, centre.at) <= range)
                near.push_back(spot);
        }
        std::stable_sort(near.begin(), near.end(), [&](const Spot &a, const Spot &b) {
            return dtVdistSqr(a.at, centre.at) < dtVdistSqr(b.at, centre.at);
        });
        for (size_t i = 0; i < near.size() && i < 8 + most && joined.size() < most; i++)
            if (search.joins(search.context, end, point_of(near[i].at), is_goal))
                joined.push_back(near[i]);
        return joined;
    }

    /* As far towards a place as the mesh goes. */
    Spot slide(const Spot &from, const float *to) const
    {
        Spot spot = from;
        dtPolyRef visited[32];
        int count = 0;
        query.moveAlongSurface(from.polygon, from.at, to, &filter, spot.at, visited, &count, 32);
        spot.polygon = count ? visited[count - 1] : from.polygon;
        return spot;
    }

    bool is_straight(const Spot &from, const Spot &to) const
    {
        dtPolyRef visited[MAX_NEAR];
        int count = 0;
        float share = 0, normal[3], end[3];
        query.raycast(from.polygon, from.at, to.at, &filter, &share, normal, visited, &count,
                      MAX_NEAR);
        if (count == 0 || count == MAX_NEAR || share < 0.9999F)
            return false;
        /* A ray sees no heights, and may have ended on another storey. */
        query.closestPointOnPoly(visited[count - 1], to.at, end, nullptr);
        return fabsf(end[1] - to.at[1]) < scale.height / 2;
    }
};

/* A*, from some spots to any of some others. Detour's own can't fetch tiles on the way, and goes by
 * the middles of edges, which on open ground are 8 m off the line. */
class Front
{
  public:
    Front(Mesh &mesh, const Spots &starts, const Spots &goals)
        : mesh(mesh), goals(goals), nodes(MAX_NODES, 2048), open(MAX_NODES)
    {
        /* Greed gives up a little length, and spares a long search from building a wide swath. */
        greed = dtVdist(starts[0].at, goals[0].at) > 3 * tile_width(&mesh.scale) ? 1.15F : 1.01F;
        for (const Spot &start : starts)
            offer(start.polygon, start.at, nullptr, 2 * dtVdist(start.at, starts[0].at));
    }

    bool has_arrived = false;

    bool is_exhausted() const
    {
        return open.empty();
    }

    bool is_full() const
    {
        return nodes.getNodeCount() == MAX_NODES || mesh.is_full();
    }

    /* Whether that was its nearest yet. */
    bool advance()
    {
        dtNode *node = open.pop();
        node->flags = DT_NODE_CLOSED;
        has_arrived = std::any_of(goals.begin(), goals.end(),
                                  [&](const Spot &goal) { return goal.polygon == node->id; });
        if (has_arrived || !best || node->total - node->cost < best->total - best->cost)
            best = node;
        if (!has_arrived)
            expand(*node);
        return best == node;
    }

    /* The corners of the way to the goal, or else to where it got nearest. */
    Spots corners()
    {
        std::vector<dtPolyRef> corridor;
        const dtNode *first = best;
        for (const dtNode *node = best; node; node = nodes.getNodeAtIdx(node->pidx))
            corridor.push_back((first = node)->id);
        std::reverse(corridor.begin(), corridor.end());
        const float *end = best->pos;
        for (const Spot &goal : goals)
            end = goal.polygon == best->id ? goal.at : end;
        size_t room = corridor.size() + 2;
        std::vector<float> places(3 * room);
        std::vector<unsigned char> flags(room);
        std::vector<dtPolyRef> polygons(room);
        int count = 0;
        mesh.query.findStraightPath(first->pos, end, corridor.data(), int(corridor.size()),
                                    places.data(), flags.data(), polygons.data(), &count,
                                    int(room));
        Spots spots(count);
        for (size_t i = 0; i < spots.size(); i++) {
            dtVcopy(spots[i].at, &places[3 * i]);
            spots[i].polygon = polygons[i] ? polygons[i] : best->id;
            spots[i].by_ladder = i > 0 && (flags[i - 1] & DT_STRAIGHTPATH_OFFMESH_CONNECTION);
        }
        return spots;
    }

  private:
    Mesh &mesh;
    const Spots &goals;
    dtNodePool nodes;
    dtNodeQueue open;
    float greed;
    const dtNode *best = nullptr;

    void offer(dtPolyRef polygon, const float *at, const dtNode *parent, float cost)
    {
        dtNode *node = nodes.getNode(polygon);
        float total = cost + greed * dtVdist(at, goals[0].at);
        if (!node || node->flags == DT_NODE_CLOSED || (node->flags && total >= node->total))
            return;
        dtVcopy(node->pos, at);
        node->cost = cost;
        node->total = total;
        node->pidx = nodes.getNodeIdx(parent);
        node->flags ? open.modify(node) : open.push(node);
        node->flags = DT_NODE_OPEN;
    }

    /* The point of an edge by which the way from a place to the goal is shortest. */
    void cross(const float *a, const float *b, const dtLink &link, const float *from,
               float *at) const
    {
        float along[3], shares[2], sides[2];
        dtVsub(along, b, a);
        const float *ends[2] = {from, goals[0].at};
        for (int i = 0; i < 2; i++) {
            float offset[3];
            dtVsub(offset, ends[i], a);
            shares[i] = dtVdot2D(offset, along) / std::max(dtVdot2D(along, along), 1e-9F);
            sides[i] = fabsf(dtVperp2D(offset, along)) + 1e-6F;
        }
        float share = (shares[0] * sides[1] + shares[1] * sides[0]) / (sides[0] + sides[1]);
        bool is_part = link.side != 0xff;
        dtVlerp(at, a, b,
                dtClamp(share, is_part ? link.bmin / 255.F : 0, is_part ? link.bmax / 255.F : 1));
    }

    /* What it adds to pass just beyond the snag. Any other way that the search can find is better.
     */
    float toll(const float *at) const
    {
        const Snag &snag = mesh.search.snag;
        Vec3 offset = vec3_sub(mesh.point_of(at), snag.at);
        bool is_beyond = vec2_dot(vec2_of(offset), snag.heading) > 0 &&
                         vec3_length(offset) < 4 * mesh.scale.radius;
        return is_beyond ? float(4 * tile_width(&mesh.scale)) : 0;
    }

    void expand(const dtNode &node)
    {
        const dtMeshTile *tile, *next_tile;
        const dtPoly *polygon, *next;
        mesh.tiles.getTileAndPolyByRefUnsafe(node.id, &tile, &polygon);
        mesh.load_beyond(*tile, *polygon);
        *mesh.search.work -= NODE_WORK;
        auto corner = [&](int i) {
            return &tile->verts[3 * polygon->verts[i % polygon->vertCount]];
        };
        for (unsigned i = polygon->firstLink; i != DT_NULL_LINK; i = tile->links[i].next) {
            const dtLink &link = tile->links[i];
            mesh.tiles.getTileAndPolyByRefUnsafe(link.ref, &next_tile, &next);
            if (!next->flags)
                continue;
            float at[3];
            if (polygon->getType() == DT_POLYTYPE_OFFMESH_CONNECTION)
                dtVcopy(at, corner(link.edge));
            else if (next->getType() == DT_POLYTYPE_OFFMESH_CONNECTION)
                dtVcopy(at, nearer_end(*next_tile, *next, node.pos));
            else
                cross(corner(link.edge), corner(link.edge + 1), link, node.pos, at);
            offer(link.ref, at, &node, node.cost + dtVdist(node.pos, at) + toll(at));
        }
    }

    static const float *nearer_end(const dtMeshTile &tile, const dtPoly &ladder, const float *from)
    {
        const float *a = &tile.verts[3 * ladder.verts[0]], *b = &tile.verts[3 * ladder.verts[1]];
        return fabsf(a[1] - from[1]) < fabsf(b[1] - from[1]) ? a : b;
    }
};

PathOutcome connect(Mesh &mesh, const Spots &starts, const Spots &goals, Spots &corners)
{
    if (starts.empty() || goals.empty() || mesh.is_full())
        return PATH_NONE;
    Front out(mesh, starts, goals), back(mesh, goals, starts);
    while (!out.has_arrived && !out.is_full()) {
        if (out.is_exhausted() || (back.is_exhausted() && !back.has_arrived))
            return PATH_NONE;
        /* When it gets no nearer, the goal may be shut in, which a search from there soon shows. */
        if (!out.advance() && !back.has_arrived && !back.is_full())
            back.advance();
    }
    corners = out.corners();
    return corners.empty() ? PATH_NONE : out.has_arrived ? PATH_FOUND : PATH_PARTIAL;
}

/* Takes a corner off the wall or the brink that it turns round, by up to half of the room there. */
void widen(const Mesh &mesh, const Spot &before, Spot &corner, const Spot &after)
{
    auto way = [&](const Spot &to) {
        Vec2 offset = vec2(to.at[0] - corner.at[0], to.at[2] - corner.at[2]);
        return vec2_scale(offset, 1 / greater(vec2_length(offset), 1e-9));
    };
    Vec2 out = vec2_add(way(before), way(after));
    out = vec2_scale(out, -mesh.scale.radius / greater(vec2_length(out), 1e-9));
    for (double reach : {1.5, 0.5, 0.05}) {
        float far[3] = {float(corner.at[0] + reach * out.x), corner.at[1],
                        float(corner.at[2] + reach * out.z)};
        dtVlerp(far, corner.at, mesh.slide(corner, far).at, 0.5F);
        Spot wider = mesh.slide(corner, far);
        if (mesh.is_straight(wider, before) && mesh.is_straight(wider, after)) {
            corner = wider;
            return;
        }
    }
}

/* The ends of ladders stay as they are. */
void smooth(const Mesh &mesh, Spots &corners)
{
    auto is_free = [&](size_t i) { return !corners[i].by_ladder && !corners[i + 1].by_ladder; };
    for (size_t i = 1; i + 1 < corners.size(); i++)
        if (is_free(i))
            widen(mesh, corners[i - 1], corners[i], corners[i + 1]);
    size_t kept = 1;
    for (size_t i = 1; i < corners.size(); i++)
        if (i + 1 == corners.size() || !is_free(i) ||
            !mesh.is_straight(corners[kept - 1], corners[i + 1]))
            corners[kept++] = corners[i];
    corners.resize(std::min(kept, corners.size()));
}

PathOutcome run(const MeshSearch &search, NavPath &path)
{
    const NavScale &scale = *search.scale;
    double between = vec3_distance(search.from, search.to) / tile_width(&scale);
    Mesh mesh(search, int(lesser(NEAR_TILES + TILES_PER_TILE * between, MAX_SEARCH_TILES)));
    Spots corners;
    auto attempt = [&](double range, size_t most) {
        Spots starts = mesh.find_near(false, range, most);
        return connect(mesh, starts, mesh.find_near(true, range, most), corners);
    };
    PathOutcome outcome = attempt(2 * scale.radius, 1);
    /* An end may be on an island, where the mover goes and the mesh doesn't. */
    if (outcome == PATH_NONE)
        outcome = attempt(8 * scale.radius, 24);
    if (mesh.lacks_a_tile)
        return PATH_LATER;
    smooth(mesh, corners);
    require(ARRAY_RESERVE(&path, corners.size() + 2));
    for (const Spot &corner : corners)
        path.items[path.count++] = {mesh.point_of(corner.at), corner.by_ladder};
    return outcome;
}

} // namespace

PathOutcome mesh_search(const MeshSearch *search, NavPath *path)
{
    *search->work -= SEARCH_WORK;
    try {
        return run(*search, *path);
    } catch (const std::bad_alloc &) {
        return PATH_NO_MEMORY;
    }
}
