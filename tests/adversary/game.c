#include "tests/adversary/game.h"

#include <err.h>
#include <stdlib.h>

static View view_of(const Game *game, size_t player)
{
    return (View){game->scene, &game->state.history, &game->limits, game->scene->players[player]};
}

static Station *station_of(Game *game, size_t part)
{
    return &game->state.history.stations[part][game->state.history.newest];
}

static void observe(Game *game, size_t player, Observation seen)
{
    GameState *state = &game->state;
    Oracle *oracle = &state->oracles[player];
    View view = view_of(game, player);
    seen.now = state->now_ms / 1e3;

    oracle_observe(oracle, &view, &seen);
    *station_of(game, view.self) = oracle_station(oracle, &game->limits);
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        state->excess[bound] = greater(state->excess[bound], oracle->excess[bound]);
}

/* Players see a vehicle where the game has it, though Footing has yet to hear of that, or where it
 * would be had it kept the pace of its last move. */
static Station held_station(const Part *part, int now_ms)
{
    int ms = now_ms - now_ms % TICK_MS, last_ms = ms;
    while (part_is_held(part, last_ms / 1e3))
        last_ms -= TICK_MS;
    Station station = part_station(part, ms / 1e3);
    Vec3 sailed =
        vec3_lerp(part_station(part, (last_ms - TICK_MS) / 1e3).position,
                  part_station(part, last_ms / 1e3).position, 1 + (double)(ms - last_ms) / TICK_MS);
    station.astray = (float)vec3_distance(sailed, station.position);
    return station;
}

static void locate_parts(Game *game)
{
    for (size_t i = 0; i < game->scene->part_count; i++) {
        const Part *part = &game->scene->parts[i];
        if (part->course.held_s > 0)
            *station_of(game, i) = held_station(part, game->state.now_ms);
        else if (part_moves(part) && part->kind != PART_BODY)
            *station_of(game, i) = subject_station(game->ids[i]);
    }
}

static void observe_all(Game *game)
{
    locate_parts(game);
    for (size_t i = 0; i < game->scene->player_count; i++) {
        int64_t id = game->ids[game->scene->players[i]];
        observe(game, i,
                (Observation){.report = subject_report(id), .tidings = subject_take_tidings(id)});
    }
}

/* A platform that was blocked catches up by degrees, since a leap would throw its riders. */
static Vec3 toward(Vec3 from, Vec3 to)
{
    static const Vec3 MOST = {0.5, 0.2, 0.5};
    return vec3_max(vec3_sub(from, MOST), vec3_min(to, vec3_add(from, MOST)));
}

/* False if the game has nothing to steer. */
static bool steer_parts(Game *game)
{
    bool steered = false;
    for (size_t i = 0; i < game->scene->part_count; i++) {
        const Part *part = &game->scene->parts[i];
        double now = game->state.now_ms / 1e3;
        if ((part->kind != PART_VEHICLE && part->kind != PART_OBJECT) || part->parent ||
            part_is_held(part, now))
            continue;
        Station station = part_station(part, now);
        if (part->traits.carries)
            station.position = toward(station_of(game, i)->position, station.position);
        subject_steer(game->ids[i], part, &station);
        steered = true;
    }
    return steered;
}

static void tick(Game *game)
{
    History *history = &game->state.history;
    history->newest = (history->newest + 1) % HISTORY_TICKS;
    for (size_t i = 0; i < game->scene->part_count; i++)
        *station_of(game, i) = *history_at(history, i, 1);
    subject_tick(game->state.now_ms);
    observe_all(game);
    if (steer_parts(game))
        observe_all(game);
}

static void pass_time(Game *game, int ms)
{
    GameState *state = &game->state;
    int end = state->now_ms + ms;
    for (int next = (state->now_ms / TICK_MS + 1) * TICK_MS; next <= end; next += TICK_MS) {
        state->now_ms = next;
        tick(game);
    }
    state->now_ms = end;
    subject_set_clock(end);
}

static Limits read_limits(const Scene *scene, int64_t body)
{
    double speed = subject_setting(body, "speed"), swim_speed = subject_setting(body, "swim_speed");
    return (Limits){.radius = subject_setting(body, "radius"),
                    .height = subject_setting(body, "height"),
                    .step = subject_setting(body, "step"),
                    .tolerance = subject_setting(body, "tolerance"),
                    .skin = subject_setting(body, "skin"),
                    .speed = speed,
                    .air_speed = greater(subject_setting(body, "air_speed"), speed),
                    .swim_speed = swim_speed > 0 ? swim_speed : speed / 2,
                    .tuck =
                        scene->anchors_head ? (1 - CROUCH) * subject_setting(body, "height") : 0,
                    .jump_speed = subject_setting(body, "jump_speed"),
                    .air_drag = subject_setting(body, "air_drag"),
                    .fall_factor = subject_setting(body, "fall_factor"),
                    .loose_jumps = subject_setting(body, "loose_jumps"),
                    .air_jumps = subject_setting(body, "air_jumps"),
                    .flies = subject_setting(body, "fly") != 0,
                    .is_box = subject_setting(body, "box") != 0,
                    .bank = subject_setting(body, "bank_ms") / 1e3,
                    .lag = subject_setting(body, "lag_ms") / 1e3};
}

void game_open(Game *game, const Scene *scene, FootingLevel *level, const char *settings)
{
    *game = (Game){.scene = scene};
    subject_open(level, scene, settings, game->ids);
    game->limits = read_limits(scene, game->ids[scene->players[0]]);
    for (size_t i = 0; i < scene->part_count; i++)
        *station_of(game, i) = part_station(&scene->parts[i], 0);
    steer_parts(game);
    locate_parts(game);
    for (size_t i = 0; i < scene->part_count; i++)
        for (size_t ago = 1; ago < HISTORY_TICKS; ago++)
            game->state.history.stations[i][ago] = *station_of(game, i);
    for (size_t i = 0; i < scene->player_count; i++) {
        View view = view_of(game, i);
        oracle_begin(&game->state.oracles[i], &view, subject_report(game->ids[view.self]));
    }
    game_save(game, &game->start);
}

void game_close(Game *game)
{
    subject_close();
    free(game->start.world.bytes);
}

bool game_has_parent(const Game *game, size_t part)
{
    const Part *parts = game->scene->parts;
    return part < game->scene->part_count &&
           (parts[part].kind == PART_VEHICLE || parts[part].kind == PART_ELEVATOR);
}

/* Where a player who is that late sees a part. Early, it sees it sail on. */
static Station seen_station(const Game *game, size_t part, int lag_ms)
{
    const History *history = &game->state.history;
    Station station = *history_at(history, part, lag_ms > 0 ? (size_t)lag_ms / TICK_MS : 0);
    Vec3 moved = vec3_sub(station.position, history_at(history, part, 1)->position);
    if (lag_ms < 0)
        station.position = vec3_add(station.position, vec3_scale(moved, -lag_ms / (double)TICK_MS));
    return station;
}

static size_t part_with_id(const Game *game, int64_t id)
{
    size_t part = 0;
    while (part + 1 < game->scene->part_count && game->ids[part] != id)
        part++;
    return part;
}

/* A player reckons from where it sees itself, which is by where it sees the vehicle that it rides
 * or last rode. */
static Vec3 claimed_place(const Game *game, const Step *step, int row)
{
    const Oracle *oracle = &game->state.oracles[step->player];
    const Report *last = &oracle->last;
    Vec3 from = last->feet;
    if (last->parent != 0) {
        Station ridden = seen_station(game, part_with_id(game, last->parent), step->lag_ms);
        from = station_to_world(&ridden, last->local);
    } else if (oracle->vehicle && step->parent == 0 && step->lag_ms != 0) {
        Station left = seen_station(game, oracle->vehicle, step->lag_ms);
        Vec3 local = station_to_local(history_at(&game->state.history, oracle->vehicle, 0), from);
        Vec3 seen = station_to_world(&left, local);
        from = game->scene->parts[oracle->vehicle].traits.carries ? seen
                                                                  : vec2_at(vec2_of(seen), from.y);
    }
    Vec3 to = vec3_add(from, vec3_scale(step->to, row + 1));
    to = vec2_at(vec2_of(step->at_plan ? step->to : to), step->at_level ? step->to.y : to.y);
    if (step->parent == 0)
        return to;
    Station named = seen_station(game, (size_t)step->parent, step->lag_ms);
    return station_to_local(&named, to);
}

static Vec3 vec3_from(const double xyz[3])
{
    return vec3(xyz[0], xyz[1], xyz[2]);
}

static void send_rows(Game *game, const Step *step)
{
    GameState *state = &game->state;
    int64_t id = game->ids[game->scene->players[step->player]],
            epoch = state->oracles[step->player].last.epoch;
    bool walks = step->act == ACT_WALK;
    FootingRow rows[MAX_BATCH];
    FootingResult results[MAX_BATCH];
    for (int i = 0; i < step->batch; i++) {
        Vec3 to = walks ? step->to : claimed_place(game, step, i);
        rows[i] = (FootingRow){
            id,          ++state->seq,       epoch + (i + 1 == step->batch ? step->epoch : 0),
            step->dt_ms, {to.x, to.y, to.z}, game->ids[step->parent]};
    }
    subject_send(walks, rows, (size_t)step->batch, results);
    game->rows += (size_t)step->batch;
    locate_parts(game);
    /* Events don't say which row of a batch they came of. Only the last is known to stand. */
    Tidings all = subject_take_tidings(id), early = all;
    early.landed = 0;
    for (int i = 0; i < step->batch; i++) {
        const FootingResult *result = &results[i];
        Report report = {vec3_from(result->position), vec3_from(result->local), result->parent,
                         result->epoch,
                         .standing = i + 1 == step->batch && subject_report(id).standing};
        /* In observe mode a faulty claim stands too, and keeps its epoch. */
        state->accepted =
            result->verdict == FOOTING_VERDICT_ACCEPTED ||
            (!walks && result->verdict < FOOTING_VERDICT_STALE && result->epoch == rows[i].epoch);
        observe(
            game, (size_t)step->player,
            (Observation){
                report, i + 1 == step->batch ? all : early, .accepted = state->accepted && !walks,
                .is_row = result->verdict < FOOTING_VERDICT_STALE, .is_local = rows[i].parent != 0,
                .dt = result->verdict < FOOTING_VERDICT_STALE ? step->dt_ms / 1e3 : 0});
    }
}

static void push(Game *game, const Step *step)
{
    Oracle *oracle = &game->state.oracles[step->player];
    View view = view_of(game, (size_t)step->player);
    if (!oracle_takes_impulse(oracle, game->scene))
        return;
    subject_impulse(game->ids[view.self], step->to, game->scene->enforces);
    oracle_note_impulse(oracle, &view, step->to);
}

static void crouch(Game *game, const Step *step)
{
    double share = step->act == ACT_CROUCH ? CROUCH : 1;
    subject_resize(game->ids[game->scene->players[step->player]], share * game->limits.height,
                   share * game->limits.speed, step->ahead ? game->state.seq + step->ahead : 0,
                   game->scene->anchors_head);
}

void game_play(Game *game, const Step *step)
{
    GameState *state = &game->state;
    if ((size_t)step->player >= game->scene->player_count ||
        (step->parent != 0 && !game_has_parent(game, (size_t)step->parent)))
        errx(2, "%s has no such player or parent", game->scene->name);
    for (int bound = 0; bound < BOUND_COUNT; bound++)
        state->excess[bound] = -INFINITY;
    state->trail[state->seq % TRAIL] = game_feet(game, step->player);
    pass_time(game, step->after_ms);
    if (step->act == ACT_CLAIM || step->act == ACT_WALK)
        send_rows(game, step);
    else if (step->act == ACT_IMPULSE)
        push(game, step);
    else if (step->act != ACT_WAIT)
        crouch(game, step);
}

void game_save(const Game *game, Checkpoint *checkpoint)
{
    checkpoint->state = game->state;
    arena_save(&checkpoint->world);
}

void game_restore(Game *game, const Checkpoint *checkpoint)
{
    game->state = checkpoint->state;
    arena_restore(&checkpoint->world);
}
