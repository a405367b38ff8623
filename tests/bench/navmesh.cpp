#include "tests/bench/navmesh.h"

#include <algorithm>
#include <memory>

#include <vector>

#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

namespace
{

/* Wider levels get coarser cells, to keep the heightfield in memory. */
constexpr double MOST_CELLS_ACROSS = 3000;

template <typename Part> using Owned = std::unique_ptr<Part, void (*)(Part *)>;

/* Cells of half the radius, as Recast's manual advises; the rest are its demo's defaults. */
rcConfig configure(const Venue &venue)
{
    Vec3 size = vec3_sub(venue.bounds.max, venue.bounds.min);
    double cell = greater(venue.radius / 2, greater(size.x, size.z) / MOST_CELLS_ACROSS);
    double layer = greater(venue.step / 4, size.y / (RC_SPAN_MAX_HEIGHT - 100));
    Box room = box_grown(venue.bounds, venue.height);

    rcConfig config = {};
    config.cs = float(cell);
    config.ch = float(layer);
    config.walkableSlopeAngle = float(venue.slope_limit);
    config.walkableHeight = int(ceil(venue.height / layer));
    config.walkableClimb = int(venue.step / layer);
    config.walkableRadius = int(ceil(venue.radius / cell));
    config.maxEdgeLen = int(12 / cell);
    config.maxSimplificationError = 1.3F;
    config.minRegionArea = 8 * 8;
    config.mergeRegionArea = 20 * 20;
    config.maxVertsPerPoly = DT_VERTS_PER_POLYGON;
    config.detailSampleDist = 1.8F;
    config.detailSampleMaxError = 0.2F;
    store_floats(config.bmin, vec3_sub(room.min, venue_origin(&venue)));
    store_floats(config.bmax, vec3_sub(room.max, venue_origin(&venue)));
    rcCalcGridSize(config.bmin, config.bmax, config.cs, &config.width, &config.height);
    return config;
}

bool voxelise(rcContext *context, const rcConfig &config, const Venue &venue,
              rcCompactHeightfield &open)
{
    std::vector<float> corners;
    std::vector<unsigned char> areas;
    for (size_t i = 0; i < venue.triangle_count; i++) {
        const Triangle &face = venue.triangles[i];
        if (!(face.flags & FACE_BLOCKS_MOVE))
            continue;
        for (Vec3 corner : {face.a, face.b, face.c}) {
            corners.resize(corners.size() + 3);
            store_floats(&corners[corners.size() - 3], vec3_sub(corner, venue_origin(&venue)));
        }
        areas.push_back(face.flags & FACE_FLOOR ? RC_WALKABLE_AREA : RC_NULL_AREA);
    }

    Owned<rcHeightfield> solid(rcAllocHeightfield(), rcFreeHeightField);
    if (!rcCreateHeightfield(context, *solid, config.width, config.height, config.bmin, config.bmax,
                             config.cs, config.ch) ||
        !rcRasterizeTriangles(context, corners.data(), areas.data(), int(areas.size()), *solid,
                              config.walkableClimb))
        return false;
    rcFilterLowHangingWalkableObstacles(context, config.walkableClimb, *solid);
    rcFilterLedgeSpans(context, config.walkableHeight, config.walkableClimb, *solid);
    rcFilterWalkableLowHeightSpans(context, config.walkableHeight, *solid);
    return rcBuildCompactHeightfield(context, config.walkableHeight, config.walkableClimb, *solid,
                                     open) &&
           rcErodeWalkableArea(context, config.walkableRadius, open);
}

dtNavMesh *create(const Venue &venue, dtNavMeshCreateParams &params)
{
    params.walkableHeight = float(venue.height);
    params.walkableRadius = float(venue.radius);
    params.walkableClimb = float(venue.step);
    params.buildBvTree = true;

    unsigned char *data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size))
        return nullptr;
    Owned<dtNavMesh> navmesh(dtAllocNavMesh(), dtFreeNavMesh);
    if (dtStatusSucceed(navmesh->init(data, size, DT_TILE_FREE_DATA)))
        return navmesh.release();
    dtFree(data);
    return nullptr;
}

dtNavMesh *assemble(const Venue &venue, rcPolyMesh &mesh, const rcPolyMeshDetail &detail)
{
    std::fill_n(mesh.flags, mesh.npolys, 1);
    dtNavMeshCreateParams params = {};
    params.verts = mesh.verts;
    params.vertCount = mesh.nverts;
    params.polys = mesh.polys;
    params.polyAreas = mesh.areas;
    params.polyFlags = mesh.flags;
    params.polyCount = mesh.npolys;
    params.nvp = mesh.nvp;
    params.detailMeshes = detail.meshes;
    params.detailVerts = detail.verts;
    params.detailVertsCount = detail.nverts;
    params.detailTris = detail.tris;
    params.detailTriCount = detail.ntris;
    rcVcopy(params.bmin, mesh.bmin);
    rcVcopy(params.bmax, mesh.bmax);
    params.cs = mesh.cs;
    params.ch = mesh.ch;
    return create(venue, params);
}

} // namespace

dtNavMesh *navmesh_build(const Venue &venue)
{
    rcContext context(false);
    rcConfig config = configure(venue);
    Owned<rcCompactHeightfield> open(rcAllocCompactHeightfield(), rcFreeCompactHeightfield);
    Owned<rcContourSet> contours(rcAllocContourSet(), rcFreeContourSet);
    Owned<rcPolyMesh> mesh(rcAllocPolyMesh(), rcFreePolyMesh);
    Owned<rcPolyMeshDetail> detail(rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    bool built = voxelise(&context, config, venue, *open) &&
                 rcBuildDistanceField(&context, *open) &&
                 rcBuildRegions(&context, *open, 0, config.minRegionArea, config.mergeRegionArea) &&
                 rcBuildContours(&context, *open, config.maxSimplificationError, config.maxEdgeLen,
                                 *contours) &&
                 rcBuildPolyMesh(&context, *contours, config.maxVertsPerPoly, *mesh) &&
                 rcBuildPolyMeshDetail(&context, *mesh, *open, config.detailSampleDist,
                                       config.detailSampleMaxError, *detail);
    return built ? assemble(venue, *mesh, *detail) : nullptr;
}

dtNavMesh *navmesh_of_plane(const Venue &venue)
{
    constexpr unsigned short NONE = RC_MESH_NULL_IDX;
    Vec3 size = vec3_sub(venue.bounds.max, venue.bounds.min);
    const auto x = static_cast<unsigned short>(size.x), z = static_cast<unsigned short>(size.z);
    const unsigned short corners[] = {0, 0, 0, 0, 0, z, x, 0, z, x, 0, 0};
    const unsigned short polygon[] = {0, 1, 2, 3, NONE, NONE, NONE, NONE}, flags = 1;
    dtNavMeshCreateParams params = {};
    params.verts = corners;
    params.vertCount = params.nvp = 4;
    params.polys = polygon;
    params.polyAreas = &RC_WALKABLE_AREA;
    params.polyFlags = &flags;
    params.polyCount = 1;
    store_floats(params.bmin, vec3_scale(size, -0.5));
    store_floats(params.bmax, vec3_scale(size, 0.5));
    params.cs = params.ch = 1;
    return create(venue, params);
}
