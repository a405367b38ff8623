#include "tests/adversary/subject.h"

#include <err.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bake/bake.h"
#include "tests/adversary/arena.h"
#include "tests/adversary/scene_files.h"
#include "world/world.h"

#define MAX_SETTINGS 16

/* A handle of the public header is the Level or the World itself. */
static FootingWorld *handle;
static World *world;
static Tidings tidings[MAX_PARTS];

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

FootingLevel *subject_bake(const Scene *scene)
{
    char folder[] = "/tmp/footing-adversary-XXXXXX", path[PATH_MAX];
    if (!mkdtemp(folder))
        err(2, "%s", folder);
    scene_write(scene, folder);
    snprintf(path, sizeof path, "%s/" SCENE_MANIFEST, folder);
    fflush(NULL);
    Error error;
    Level *level = level_load(path, &(LevelOptions){0}, &error);
    if (!level)
        errx(2, "%s: %s", scene->name, error.message);
    nftw(folder, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
    return (FootingLevel *)level;
}

static void note_event(void *context, const Event *event)
{
    (void)context;
    if (event->id < 0 || event->id >= MAX_PARTS)
        return;
    Tidings *of_body = &tidings[event->id];
    if (event->type == EVENT_LANDED)
        of_body->landed += event->amount * event->amount / (2 * GRAVITY);
    of_body->displaced |= event->type == EVENT_DISPLACED;
    of_body->pushed |= event->type == EVENT_IMPULSE_APPLIED;
}

const char *subject_engine(size_t number)
{
    static const char *const engines[] = {"jolt",  "rapier", "physx", "godot",
                                          "three", "havok",  "quake"};
    return number < COUNT_OF(engines) ? engines[number] : NULL;
}

static double read_value(const char *name, const char *text)
{
    for (size_t i = 0; text && subject_engine(i); i++)
        if (strcmp(text, subject_engine(i)) == 0)
            return (double)i + 1;
    char *end = NULL;
    double value = text ? strtod(text, &end) : 0;
    if (!text || end == text || *end)
        errx(2, "the setting %s needs a number or an engine's name", name);
    return value;
}

static void spawn(const Scene *scene, int64_t id, Vec3 feet, const char *settings)
{
    FootingSetting list[MAX_SETTINGS + 1] = {{"claims_hit_bodies", 1}};
    char text[256], *rest = text;
    const char *own = scene->settings ? scene->settings : "";
    snprintf(text, sizeof text, "%s%s%s", settings, *settings && *own ? "," : "", own);
    for (size_t count = 1; count < MAX_SETTINGS && rest && *rest; count++) {
        char *value = strsep(&rest, ","), *name = strsep(&value, "=");
        list[count] = (FootingSetting){name, read_value(name, value)};
    }
    FootingError error;
    if (footing_body_spawn(handle, id, (double[]){feet.x, feet.y, feet.z}, 0, list, &error))
        errx(2, "%s", error.message);
}

static FootingPose pose_of(const Station *station)
{
    return (FootingPose){
        .position = {station->position.x, station->position.y, station->position.z},
        .yaw = atan2(station->sin, station->cos) * 180 / M_PI};
}

static void add_object(int64_t id, const Part *part, const Station *station)
{
    const Traits *traits = &part->traits;
    Vec3 half = part->bounds.max;
    FootingShape box = {.type = FOOTING_BOX, .half_extents = {half.x, half.y, half.z}};
    FootingObject object = footing_object_defaults();
    object.shapes = &box;
    object.shape_count = 1;
    object.pose = pose_of(station);
    object.parent = (int64_t)part->parent;
    memcpy(object.launch, &traits->launch, sizeof object.launch);
    memcpy(object.flow, &traits->flow, sizeof object.flow);
    object.medium = traits->medium;
    object.solid = !traits->is_volume;
    object.one_way = traits->one_way;
    FootingError error;
    if (footing_object_put(handle, id, &object, &error))
        errx(2, "%s", error.message);
}

/* Elevators and a level's objects have ids of Footing's choosing. */
static int64_t id_near(EntityKind kind, Vec3 local)
{
    for (size_t slot = 0; slot < world_slot_count(world, kind); slot++) {
        Placement at;
        if (world_placement(world, kind, slot, &at) && at.id < 0 &&
            vec3_distance(at.local, local) < 0.1)
            return at.id;
    }
    errx(2, "nothing was baked at (%g, %g, %g)", local.x, local.y, local.z);
}

static int64_t add_part(const Scene *scene, const Part *part, const char *settings)
{
    int64_t id = part_id(scene, part);
    Station station = part_station(part, 0);
    FootingPose pose = pose_of(&station);
    FootingError error;
    char model[32];
    snprintf(model, sizeof model, "%d", (int)id);
    if (part->kind == PART_VEHICLE && footing_vehicle_add(handle, id, model, &pose, &error))
        errx(2, "%s", error.message);
    if (part->kind == PART_BODY)
        spawn(scene, id, part->position, settings);
    if ((part->kind == PART_OBJECT || part->kind == PART_FIXTURE) && station.present)
        add_object(id, part, &station);
    return part->kind == PART_ELEVATOR ? id_near(ENTITY_FRAME, part->position)
           : part->kind == PART_CRATE  ? id_near(ENTITY_OBJECT, part->position)
                                       : id;
}

void subject_open(FootingLevel *level, const Scene *scene, const char *settings, int64_t *ids)
{
    FootingError error;
    arena_clear();
    arena_enter();
    handle = footing_world_create(level, &error);
    if (!handle)
        errx(2, "%s", error.message);
    world = (World *)handle;
    world_listen(world, note_event, NULL);
    for (size_t i = 0; i < scene->part_count; i++)
        ids[i] = add_part(scene, &scene->parts[i], settings);
    arena_leave();
    memset(tidings, 0, sizeof tidings);
}

void subject_close(void)
{
    footing_world_free(handle);
}

static BodyView view_of(int64_t body)
{
    BodyView view;
    Error error;
    if (!body_get(world, body, &view, &error))
        errx(2, "%s", error.message);
    return view;
}

double subject_setting(int64_t body, const char *name)
{
    BodyView view = view_of(body);
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++)
        if (strcmp(setting->name, name) == 0)
            return setting_get(&view.settings, setting);
    errx(2, "a body has no setting %s", name);
}

void subject_set_clock(double now_ms)
{
    world_set_clock(world, now_ms);
}

void subject_tick(double now_ms)
{
    arena_enter();
    footing_world_tick(handle, now_ms);
    arena_leave();
}

void subject_send(bool walks, const FootingRow *rows, size_t count, FootingResult *results)
{
    arena_enter();
    (walks ? footing_walk : footing_move)(handle, rows, count, results);
    arena_leave();
}

void subject_impulse(int64_t body, Vec3 velocity, bool enforces)
{
    FootingError error;
    arena_enter();
    if ((enforces ? footing_body_enforce_impulse : footing_body_impulse)(
            handle, body, (double[]){velocity.x, velocity.y, velocity.z}, 0,
            enforces ? ENFORCED_MS : 0, &error))
        errx(2, "%s", error.message);
    arena_leave();
}

void subject_resize(int64_t body, double height, double speed, int64_t from_seq, bool anchors_head)
{
    FootingSetting settings[] = {{"height", height},
                                 {"speed", speed},
                                 {anchors_head ? "anchor" : NULL, FOOTING_ANCHOR_HEAD},
                                 {0}};
    arena_enter();
    footing_body_set(handle, body, settings, from_seq, NULL);
    arena_leave();
}

void subject_steer(int64_t id, const Part *part, const Station *station)
{
    FootingPose pose = pose_of(station);
    Station now = subject_station(id);
    arena_enter();
    if (part->kind == PART_VEHICLE)
        footing_vehicle_move(handle, id, &pose, NULL);
    else if (now.present && !station->present)
        footing_remove(handle, id, NULL);
    else if (!now.present && station->present)
        add_object(id, part, station);
    else if (part->traits.carries)
        footing_object_move(handle, id, pose.position, NULL);
    else if (now.present && !vec3_equal(now.position, station->position))
        footing_place(handle, id, &pose, NULL);
    arena_leave();
}

Station subject_station(int64_t id)
{
    Placement at;
    if (!world_find(world, id, &at))
        return (Station){.cos = 1};
    double y = at.rotation.y, w = at.rotation.w;
    return (Station){at.position, 1 - 2 * y * y, 2 * y * w, .present = true, .firm = true};
}

Report subject_report(int64_t body)
{
    BodyView view = view_of(body);
    return (Report){view.position, view.local, view.parent, view.epoch,
                    .standing = strcmp(stance_name(view.stance), "ground") == 0};
}

Tidings subject_take_tidings(int64_t body)
{
    Tidings taken = tidings[body];
    tidings[body] = (Tidings){0};
    return taken;
}
