/* Spokes go out from the body at the height of its head, a body's width apart at their ends. Each
 * ends at a wall or at the rim, in a column from the floor there up to a jump or the ceiling. */
#include "world/sight/reach.h"

/* A reach is centred where the body will be in this time, and so holds for twice as long. */
#define LEAD_SECONDS 0.1
/* As a share of a body's height. */
#define PROBE_HEIGHT 0.97
/* In metres: how far a column keeps from cover, and room for a body that stands to shuffle. */
#define CLEARANCE 0.02
#define SHUFFLE 0.05
#define SPARE_DROP 2.0
#define JUMP_SLACK 0.15 /* since a velocity is that of the last row */
#define LADDER_SPEED 2.0
#define LEAST_SPOKES 8
/* A spoke that stairs or a slope stop goes on from there, up to this many times. */
#define MOST_LEGS 4

/* The most that a start at that upward speed gains within the time. */
static double rise_within(const Profile *profile, double speed, double seconds)
{
    double time = clamp(speed / greater(profile->gravity, LEAST_GRAVITY), 0, seconds);
    return (speed - profile->gravity * time / 2) * time;
}

static Vec3 velocity_of(const World *world, const Body *body)
{
    const Frame *frame = body->move.frame;
    return vec3_add(pose_turn(&frame->pose, body->move.velocity),
                    frame_velocity(frame, body->move.feet, world->now_ms));
}

/* The speed that it has, or is owed, from all but its own legs. */
static double borrowed_speed(const World *world, const Body *body)
{
    const Movement *move = &body->move;
    const Object *carrier = movement_carrier(move) ? world_object(world, move->carrier) : NULL;
    double speed = vec3_length(frame_velocity(move->frame, move->feet, world->now_ms));
    if (carrier && carrier->history)
        speed += vec3_length(pose_history_velocity(carrier->history, world->now_ms, vec3(0, 0, 0)));
    if (move->momentum.seconds > 0)
        speed += vec2_length(momentum_velocity(&move->momentum));
    const Impulse *impulse = body->impulse;
    for (int i = 0; impulse && i < impulse->count; i++)
        speed += vec2_length(impulse->across[i]);
    return speed + (impulse ? impulse->lift + impulse->slam : 0);
}

/* What the pads, flows and media that a body can get to would give it. */
typedef struct {
    const World *world;
    Box box;
    double across, up;
    bool has_medium;
} Boost;

static bool note_effect(void *context, uint32_t slot)
{
    Boost *boost = context;
    const Object *object = &boost->world->objects.items[slot];
    Vec3 launch = object->spec.launch, flow = object->spec.flow;
    if (box_overlaps(&object->bounds, &boost->box)) {
        boost->across =
            greater(boost->across, vec2_length(vec2_of(launch)) + vec2_length(vec2_of(flow)));
        boost->up = greater(boost->up, fabs(launch.y) + fabs(flow.y));
        boost->has_medium |= object->spec.medium != MEDIUM_NONE;
    }
    return true;
}

Leeway leeway_of(const World *world, const Body *body, double seconds)
{
    const Profile *profile = body->profile;
    const BodySettings *settings = &profile->settings;
    const Movement *move = &body->move;
    Vec3 feet = frame_to_world(move->frame, move->feet), velocity = velocity_of(world, body);
    double borrowed = borrowed_speed(world, body), swim = settings_swim_speed(settings),
           own = greater(greater(settings->speed, settings->air_speed), swim);
    Boost boost = {
        world, .box = box_grown(body_bounds(body), (own + borrowed) * seconds + profile->hover)};
    broad_phase_scan(&world->near_effects, move->frame->number, &boost.box, note_effect, &boost,
                     &(long){ROW_WORK});
    double run = greater(own + borrowed + boost.across, vec2_length(vec2_of(velocity))) * seconds;
    double climb = settings->fly ? own
                   : boost.has_medium || move->stance == STANCE_WALKWAY
                       ? greater(LADDER_SPEED, swim)
                       : 0;
    double lift = (climb + borrowed + boost.up) * seconds;
    int jumps = (move->stance != STANCE_AIR || profile->climbs_walls) + settings->air_jumps;
    double rise = rise_within(profile, velocity.y, seconds);
    if (jumps > 0)
        rise = greater(rise, jumps * rise_within(profile, settings->jump_speed, seconds / jumps));
    double drop = (greater(-velocity.y, 0) + profile->pull * seconds / 2) * seconds +
                  run * profile->grade + settings->step;
    return (Leeway){vec2_of(feet), run + settings->radius, feet.y - drop - lift,
                    feet.y + settings->height + rise + lift, vec2_of(velocity)};
}

typedef struct {
    Vec2 way; /* of length 1 */
    double most, length;
    double height, floor; /* at its end; the second is at least the leeway's `low` */
    Cover wall;           /* if it is shorter than its most */
} Spoke;

typedef struct {
    CoverSearch *search;
    const Profile *profile;
    Vec3 feet;
    double low;   /* of the leeway */
    double vault; /* the highest that it gets on to or over */
} Hub;

/* How far a body's cover lets a point go. */
static double room_along(const Hub *hub, Vec3 from, Vec3 way, double most, Cover *cover)
{
    CoverRay ray = {from, vec3_scale(way, most + CLEARANCE), .mover = hub->profile,
                    .wants_first = true};
    double fraction = most > 0 ? cover_find(hub->search, &ray, cover) : INFINITY;
    return clamp(fraction * (greater(most, 0) + CLEARANCE) - CLEARANCE, 0, greater(most, 0));
}

static Vec2 end_of(const Hub *hub, const Spoke *spoke)
{
    return vec2_add(vec2_of(hub->feet), vec2_scale(spoke->way, spoke->length));
}

static double floor_under(const Hub *hub, Vec2 place, double from)
{
    Cover cover;
    return from - room_along(hub, vec2_at(place, from), vec3(0, -1, 0), from - hub->low, &cover);
}

static void extend(const Hub *hub, Spoke *spoke)
{
    double probe = PROBE_HEIGHT * hub->profile->settings.height, level = hub->feet.y;
    Vec3 way = vec2_at(spoke->way, 0);
    for (int leg = 0; leg < MOST_LEGS; leg++) {
        Vec3 from = vec2_at(end_of(hub, spoke), level + probe);
        double left = spoke->most - spoke->length,
               room = room_along(hub, from, way, left, &spoke->wall);
        if (room < left && hub->vault > probe) {
            Vec3 above = vec3_raised(from, hub->vault - probe);
            Cover wall;
            double further = room_along(hub, above, way, left, &wall);
            if (further > room) {
                room = further;
                from = above;
                spoke->wall = wall;
            }
        }
        spoke->length = room < left ? spoke->length + room : spoke->most;
        spoke->height = from.y;
        spoke->floor = floor_under(hub, end_of(hub, spoke), from.y);
        if (spoke->length == spoke->most || fabs(spoke->floor - level) < profile_step(hub->profile))
            return;
        level = spoke->floor;
    }
}

/* Where a wall ends between two spokes, a body gets round it from the one that passes it. Gives the
 * end of the stopped spoke, or else a place further out. */
static Vec3 round_wall(const Hub *hub, const Spoke *stopped, const Spoke *passing, Vec3 end)
{
    const Triangle *wall = &stopped->wall.face;
    Vec2 middle = vec2_of(hub->feet);
    Vec3 from = vec2_at(end_of(hub, passing), passing->height);
    if (vec3_dot(wall->normal, vec3_sub(vec2_at(middle, from.y), wall->a)) *
            vec3_dot(wall->normal, vec3_sub(from, wall->a)) >=
        0)
        return end;
    Vec2 way = vec2_sub(vec2_add(middle, vec2_scale(stopped->way, stopped->most)), vec2_of(from));
    double most = vec2_length(way);
    way = vec2_scale(way, 1 / most);
    Cover cover;
    Vec2 place = vec2_add(vec2_of(from),
                          vec2_scale(way, room_along(hub, from, vec2_at(way, 0), most, &cover)));
    if (vec2_dot(vec2_sub(place, vec2_of(end)), stopped->way) <= 0)
        return end;
    return vec2_at(place, floor_under(hub, place, from.y));
}

/* `floor` is under the place, and `high` is as far as a head would get there without a ceiling. */
static Column column_at(const Hub *hub, Vec2 place, double floor, double high)
{
    double start = greater(floor + hub->profile->settings.height / 2, hub->feet.y);
    Cover cover;
    return (Column){
        place, floor,
        start + room_along(hub, vec2_at(place, start), vec3(0, 1, 0), high - start, &cover)};
}

/* The first is the hub itself. The ends of the others make a polygon round the leeway. */
static void cast_spokes(const Hub *hub, const Leeway *leeway, int count, Spoke *spokes)
{
    Vec2 place = vec2_of(hub->feet), lead = vec2_sub(leeway->centre, place), way = {1, 0},
         turn = {cos_degrees(360.0 / count), sin_degrees(360.0 / count)};
    double rim = leeway->radius / cos_degrees(180.0 / count);
    spokes[0] =
        (Spoke){.floor = floor_under(hub, place, hub->feet.y + hub->profile->settings.height / 2)};
    for (int i = 1; i <= count; i++) {
        double ahead = vec2_dot(way, lead);
        spokes[i] =
            (Spoke){way, .most = ahead + sqrt(rim * rim - vec2_dot(lead, lead) + ahead * ahead)};
        extend(hub, &spokes[i]);
        way = vec2(way.x * turn.x - way.z * turn.z, way.x * turn.z + way.z * turn.x);
    }
}

bool reach_find(CoverSearch *search, const Body *body, double seconds, Reach *reach)
{
    const BodySettings *settings = &body->profile->settings;
    Leeway *leeway = &reach->leeway;
    *leeway = leeway_of(search->world, body, seconds);
    Vec2 lead = vec2_scale(leeway->velocity, LEAD_SECONDS);
    leeway->centre = vec2_add(leeway->centre, lead);
    leeway->radius += vec2_length(lead) + SHUFFLE;
    leeway->low -= SPARE_DROP;
    leeway->high += SHUFFLE;
    double wanted = ceil(M_PI * leeway->radius / settings->radius);
    if (!(wanted < MAX_REACH_COLUMNS))
        return false;
    int count = (int)greater(wanted, LEAST_SPOKES);
    double later = seconds + (vec2_length(lead) > SHUFFLE ? 2 * LEAD_SECONDS : 0),
           jump = rise_within(body->profile, settings->jump_speed, later) +
                  (later > seconds ? JUMP_SLACK : 0),
           high = leeway->high;
    Vec3 feet = frame_to_world(body->move.frame, body->move.feet);
    Hub hub = {search, body->profile, feet, leeway->low,
               greater(high - settings->height - feet.y, jump) + settings->step};
    Spoke spokes[MAX_REACH_COLUMNS];
    search->leans = 0;
    cast_spokes(&hub, leeway, count, spokes);
    for (int i = 0; i <= count; i++) {
        const Spoke *spoke = &spokes[i];
        Vec3 end = vec2_at(end_of(&hub, spoke), spoke->floor);
        if (spoke->length < spoke->most) {
            end = round_wall(&hub, spoke, &spokes[i < count ? i + 1 : 1], end);
            end = round_wall(&hub, spoke, &spokes[i > 1 ? i - 1 : count], end);
        }
        double top = greater(high, end.y + settings->height + jump);
        leeway->high = greater(leeway->high, top);
        reach->columns[i] = column_at(&hub, vec2_of(end), end.y, top);
    }
    reach->eye = eye_of(body);
    reach->eye_height = EYE_HEIGHT * settings->height;
    reach->count = count + 1;
    reach->leans = search->leans;
    return search->work >= 0;
}

Span reach_span(const Reach *reach, Vec3 normal, Vec3 point)
{
    Span span = {INFINITY, -INFINITY};
    for (const Column *column = reach->columns; column < reach->columns + reach->count; column++) {
        double foot = vec3_dot(normal, vec3_sub(vec2_at(column->place, column->low), point)),
               top = foot + normal.y * (column->high - column->low);
        span =
            (Span){lesser(span.enter, lesser(foot, top)), greater(span.leave, greater(foot, top))};
    }
    return span;
}
