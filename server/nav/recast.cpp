/* Builds one tile with Recast. It works from the corner of the tile's own box, so that floats lose
 * nothing however far that is from the origin. */
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <iterator>
#include <new>
#include <vector>

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include "nav/seams.h"

extern "C" {
#include "geometry/polygon.h"
#include "nav/clearance.h"
}

namespace
{

/* Open ground is first tried with cells this many times as wide. Hills, which have no doorways and
 * no storeys, get the second. Their faces' normals have at least this upward part. */
constexpr int COARSE = 4, MEDIUM = 2;
constexpr double HILL_NORMAL = 0.1;
/* In cells: how far an outline may stray, and the areas under which a region is dropped if it is an
 * island, or else merged. With a whole cell, a wall could come to lie on the tile's side, where any
 * edge is a way out. */
constexpr float OUTLINE_ERROR = 0.999F;
constexpr int LEAST_ISLAND = 16, LEAST_REGION = 400;

void require(bool had_memory)
{
    if (!had_memory)
        throw std::bad_alloc();
}

void store(float *floats, Vec3 point)
{
    floats[0] = float(point.x);
    floats[1] = float(point.y);
    floats[2] = float(point.z);
}

template <typename Part, Part *(*make)(), void (*release)(Part *)> struct Owned {
    Part *part = make();
    Owned()
    {
        require(part);
    }
    Owned(const Owned &) = delete;
    ~Owned()
    {
        release(part);
    }
};
using Open = Owned<rcCompactHeightfield, rcAllocCompactHeightfield, rcFreeCompactHeightfield>;

bool is_rasterised(const Triangle &face)
{
    return face.surface != ROLE_OUTER && face.surface < ROLE_DOOR;
}

bool clip(const Triangle &face, const Box &box, Polygon &part)
{
    Polygon other;
    polygon_of(&other, &face);
    return polygon_clip(&other, AXIS_X, box.min.x, box.max.x, &part) &&
           polygon_clip(&part, AXIS_Z, box.min.z, box.max.z, &other) &&
           polygon_clip(&other, AXIS_Y, box.min.y, box.max.y, &part);
}

class Builder
{
  public:
    explicit Builder(const TileSource &source)
        : source(source), scale(source.scale), box(tile_box(&scale, source.place, -1e9, 1e9))
    {
    }

    void build(NavTile &tile)
    {
        if (!fit_to_floors())
            return;
        Open coarse, medium, fine;
        if (has_only([](const Triangle &face) { return face.flags & FACE_FLOOR; }) &&
            is_open_ground(*coarse.part)) {
            if (rcBuildRegionsMonotone(&context, *coarse.part, TILE_BORDER / COARSE, 0, 0))
                outline(*coarse.part, tile);
            return;
        }
        bool is_hill = has_only([](const Triangle &face) { return face.normal.y > HILL_NORMAL; });
        double climb = greater(scale.step, 3 * scale.cell);
        if (is_hill)
            voxelise(MEDIUM, least_head_room(), climb, *medium.part);
        int stride = is_hill && !seams_has_storeys(*medium.part) ? MEDIUM : 1,
            border = TILE_BORDER / stride;
        rcCompactHeightfield &open = stride == MEDIUM ? *medium.part : *fine.part;
        if (stride == 1)
            voxelise(1, least_head_room(), climb, open);
        clear(open, border, tile);
        seams_part_storeys(open);
        if (rcBuildDistanceField(&context, open) &&
            rcBuildRegions(&context, open, border, LEAST_ISLAND / (stride * stride),
                           LEAST_REGION / (stride * stride)))
            outline(open, tile);
    }

  private:
    const TileSource &source;
    const NavScale &scale;
    Box box;
    double layer = 0; /* the height of a voxel */
    rcContext context{false};

    /* False if there are none. */
    bool fit_to_floors()
    {
        Box floors = box_empty();
        Polygon part;
        for (size_t i = 0; i < source.triangles.count; i++) {
            const Triangle &face = source.triangles.items[i];
            if ((face.flags & FACE_FLOOR) && is_rasterised(face) && clip(face, box, part))
                floors = box_union(floors, polygon_bounds(&part));
        }
        if (box_is_empty(floors))
            return false;
        box.min.y = floors.min.y - scale.height;
        box.max.y = floors.max.y + 2 * scale.height;
        layer = greater(scale.height / 128, (box.max.y - box.min.y) / (RC_SPAN_MAX_HEIGHT - 8));
        return true;
    }

    template <typename Test> bool has_only(Test test) const
    {
        const Triangle *faces = source.triangles.items;
        return source.links.count == 0 &&
               std::all_of(faces, faces + source.triangles.count, [&](const Triangle &face) {
                   return face.surface == ROLE_SOLID && test(face);
               });
    }

    /* The exact test is the one that counts, and a one-way floor needs none under it. */
    double least_head_room() const
    {
        for (size_t i = 0; i < source.triangles.count; i++)
            if (source.triangles.items[i].surface == ROLE_ONE_WAY)
                return scale.step + scale.cell;
        return 0.75 * scale.height;
    }

    void rasterise(const Triangle &face, rcHeightfield &solid)
    {
        Polygon part;
        if (!is_rasterised(face) || !clip(face, box, part))
            return;
        float corners[POLYGON_CORNERS][3];
        for (int i = 0; i < part.count; i++)
            store(corners[i], vec3_sub(part.corners[i], box.min));
        unsigned char area = !(face.flags & FACE_FLOOR)    ? AREA_STEEP
                             : face.surface == ROLE_INDOOR ? AREA_INDOOR
                                                           : AREA_FLOOR;
        for (int i = 2; i < part.count; i++)
            require(rcRasterizeTriangle(&context, corners[0], corners[i - 1], corners[i], area,
                                        solid, 1));
    }

    void voxelise(int stride, double head_room, double climb, rcCompactHeightfield &open)
    {
        int side = (TILE_CELLS + 2 * TILE_BORDER) / stride, height = int(ceil(head_room / layer));
        float low[3] = {0, 0, 0}, high[3];
        store(high, vec3_sub(box.max, box.min));
        rcHeightfield solid;
        require(rcCreateHeightfield(&context, solid, side, side, low, high,
                                    float(scale.cell * stride), float(layer)));
        /* Floors go first, or one that is added under a wall would make a floor of its top. */
        for (uint32_t floors : {uint32_t(FACE_FLOOR), 0U})
            for (size_t i = 0; i < source.triangles.count; i++)
                if ((source.triangles.items[i].flags & FACE_FLOOR) == floors)
                    rasterise(source.triangles.items[i], solid);
        rcFilterWalkableLowHeightSpans(&context, height, solid);
        require(rcBuildCompactHeightfield(&context, height, int(climb / layer) + 1, solid, open));
    }

    /* Whether a body can go every way from everywhere, so that there is no edge to keep clear of.
     */
    bool is_open_ground(rcCompactHeightfield &open)
    {
        voxelise(COARSE, scale.height + scale.step, scale.step - layer, open);
        for (int z = 1; z < open.height - 1; z++)
            for (int x = 1; x < open.width - 1; x++) {
                const rcCompactCell &cell = open.cells[z * open.width + x];
                for (unsigned i = 0; i < 4U * cell.count; i++)
                    if (rcGetCon(open.spans[cell.index + i / 4], int(i % 4)) == RC_NOT_CONNECTED)
                        return false;
                if (cell.count == 0)
                    return false;
            }
        memset(open.areas, AREA_FLOOR, size_t(open.spanCount));
        return true;
    }

    Voxel voxel_of(const rcCompactHeightfield &open, int cell, unsigned index) const
    {
        Voxel voxel = {float(open.spans[index].y * layer), {}, open.areas[index]};
        for (int side = 0; side < 4; side++) {
            int other = cell + rcGetDirOffsetX(side) + rcGetDirOffsetY(side) * open.width,
                storey = rcGetCon(open.spans[index], side);
            voxel.next[side] = storey == RC_NOT_CONNECTED ? -1 : open.cells[other].index + storey;
        }
        return voxel;
    }

    void clear(rcCompactHeightfield &open, int border, NavTile &tile) const
    {
        std::vector<uint32_t> firsts = {0};
        std::vector<Voxel> voxels;
        voxels.reserve(size_t(open.spanCount));
        for (int cell = 0; cell < open.width * open.height; cell++) {
            for (unsigned i = 0; i < open.cells[cell].count; i++)
                voxels.push_back(voxel_of(open, cell, open.cells[cell].index + i));
            firsts.push_back(uint32_t(voxels.size()));
        }
        VoxelField field = {box.min, open.cs,       layer,        open.width,
                            border,  firsts.data(), voxels.data()};
        require(clearance_mark(&source, &field, &tile));
        for (size_t i = 0; i < voxels.size(); i++)
            open.areas[i] = voxels[i].area;
    }

    /* A tile that is too intricate for Recast or Detour stays empty. */
    void outline(rcCompactHeightfield &open, NavTile &tile)
    {
        Owned<rcContourSet, rcAllocContourSet, rcFreeContourSet> contours;
        Owned<rcPolyMesh, rcAllocPolyMesh, rcFreePolyMesh> mesh;
        Owned<rcPolyMeshDetail, rcAllocPolyMeshDetail, rcFreePolyMeshDetail> detail;
        if (!rcBuildContours(&context, open, OUTLINE_ERROR, 0, *contours.part) ||
            contours.part->nconts == 0)
            return;
        seams_mend(*contours.part, int(scale.height / 8 / layer),
                   int(least_head_room() * 2 / 3 / layer));
        if (rcBuildPolyMesh(&context, *contours.part, DT_VERTS_PER_POLYGON, *mesh.part) &&
            mesh.part->npolys > 0 &&
            size_t(mesh.part->npolys) + source.links.count <= MAX_TILE_POLYGONS &&
            rcBuildPolyMeshDetail(&context, *mesh.part, open, float(16 * scale.cell),
                                  float(scale.height / 6), *detail.part))
            pack(*mesh.part, *detail.part, tile);
    }

    dtNavMeshCreateParams describe(rcPolyMesh &mesh, rcPolyMeshDetail &detail) const
    {
        dtNavMeshCreateParams params = {};
        float shift[3];
        store(shift, vec3_sub(box.min, scale.origin));
        for (int i = 0; i < detail.nverts * 3; i++)
            detail.verts[i] += shift[i % 3];
        for (int i = 0; i < mesh.npolys; i++)
            mesh.flags[i] = 1;
        rcVadd(params.bmin, mesh.bmin, shift);
        rcVadd(params.bmax, mesh.bmax, shift);
        params.verts = mesh.verts;
        params.vertCount = mesh.nverts;
        params.polys = mesh.polys;
        params.polyFlags = mesh.flags;
        params.polyAreas = mesh.areas;
        params.polyCount = mesh.npolys;
        params.nvp = mesh.nvp;
        params.detailMeshes = detail.meshes;
        params.detailVerts = detail.verts;
        params.detailVertsCount = detail.nverts;
        params.detailTris = detail.tris;
        params.detailTriCount = detail.ntris;
        params.tileX = source.place.x;
        params.tileY = source.place.z;
        params.walkableHeight = float(scale.height);
        params.walkableRadius = float(scale.radius);
        /* Detour joins the edges of two tiles that are within twice this. Each may be an eighth
         * of a height off its floor, and no two floors are closer than a whole one. */
        params.walkableClimb = float(0.375 * scale.height);
        params.cs = mesh.cs;
        params.ch = mesh.ch;
        params.buildBvTree = true;
        return params;
    }

    void pack(rcPolyMesh &mesh, rcPolyMeshDetail &detail, NavTile &tile) const
    {
        std::vector<NavLink> clear;
        std::copy_if(source.links.items, source.links.items + source.links.count,
                     std::back_inserter(clear),
                     [&](const NavLink &link) { return clearance_admits(&source, &link); });
        size_t links = clear.size();
        std::vector<float> ends(6 * links), reaches(links, float(3 * scale.cell));
        std::vector<unsigned short> flags(links, 1);
        std::vector<unsigned char> areas(links, AREA_FLOOR), ways(links, DT_OFFMESH_CON_BIDIR);
        for (size_t i = 0; i < links; i++) {
            store(&ends[6 * i], vec3_sub(clear[i].foot, scale.origin));
            store(&ends[6 * i + 3], vec3_sub(clear[i].top, scale.origin));
        }
        dtNavMeshCreateParams params = describe(mesh, detail);
        params.offMeshConVerts = ends.data();
        params.offMeshConRad = reaches.data();
        params.offMeshConFlags = flags.data();
        params.offMeshConAreas = areas.data();
        params.offMeshConDir = ways.data();
        params.offMeshConCount = int(links);
        params.userId = links ? TILE_HAS_LINKS : 0;
        int size = 0;
        /* Detour allocates with malloc. */
        require(dtCreateNavMeshData(&params, &tile.bytes, &size));
        tile.size = size_t(size);
    }
};

} // namespace

bool tile_build(const TileSource *source, NavTile *tile)
{
    *tile = NavTile{};
    try {
        Builder(*source).build(*tile);
        return true;
    } catch (const std::bad_alloc &) {
        return false;
    }
}
