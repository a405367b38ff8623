#include "world/body/pushes.h"

static void copy_push(Impulse *to, int place, const Impulse *from, int i)
{
    to->across[place] = from->across[i];
    to->up[place] = from->up[i];
    to->deflections[place] = from->deflections[i];
    to->left[place] = from->left[i];
    to->until_ms[place] = from->until_ms[i];
    to->lasts_flight[place] = from->lasts_flight[i];
}

/* What it had for a jump or a fall goes with it. */
static void drop_push(Impulse *impulse, int i)
{
    impulse->velocity = vec3_sub(impulse->velocity, vec2_at(impulse->across[i], 0));
    for (impulse->count--; i < impulse->count; i++)
        copy_push(impulse, i, impulse, i + 1);
    Heights most = impulse_upright(impulse);
    impulse->lift = lesser(impulse->lift, most.high);
    impulse->slam = lesser(impulse->slam, most.low);
}

/* Of those before `end`. */
static void drop_ended(Impulse *impulse, int end, bool is_down)
{
    for (int i = end - 1; i >= 0; i--)
        if (impulse->left[i] < 1e-9 && (is_down || !impulse->lasts_flight[i]))
            drop_push(impulse, i);
}

/* Makes room by taking the two that end closest together for one, which lasts as the longer does.
 */
static void merge_two(Impulse *impulse)
{
    int first = 0, second = 1;
    for (int i = 0; i < impulse->count; i++)
        for (int k = i + 1; k < impulse->count; k++)
            if (fabs(impulse->until_ms[i] - impulse->until_ms[k]) <=
                fabs(impulse->until_ms[first] - impulse->until_ms[second])) {
                first = i;
                second = k;
            }
    impulse->across[first] = vec2_add(impulse->across[first], impulse->across[second]);
    impulse->up[first] += impulse->up[second];
    impulse->deflections[first] = (Deflection){0};
    impulse->left[first] = greater(impulse->left[first], impulse->left[second]);
    impulse->until_ms[first] = greater(impulse->until_ms[first], impulse->until_ms[second]);
    impulse->lasts_flight[first] |= impulse->lasts_flight[second];
    for (impulse->count--; second < impulse->count; second++)
        copy_push(impulse, second, impulse, second + 1);
}

/* Gives its newest push a deadline too. Rows that are held back keep none alive beyond the bank. */
static Impulse superseded(const World *world, const Body *body)
{
    Impulse old = *body->impulse;
    int newest = old.count - 1;
    double oldest_ms = world->now_ms - body->lag_ms - world_patience(world, body->profile);
    for (int i = 0; i < newest && old.shown; i++)
        old.left[i] = old.until_ms[i] > oldest_ms ? old.left[i] : 0;
    old.lasts_flight[newest] = old.seconds == 0;
    old.left[newest] =
        greater((old.seconds > 0 ? old.seconds : GROUND_PUSH_SECONDS) - old.elapsed, 0);
    old.until_ms[newest] = world->now_ms + 1000 * old.left[newest];
    drop_ended(&old, newest, body->move.stance != STANCE_AIR);
    if (old.count == MAX_PUSHES)
        merge_two(&old);
    return old;
}

/* A client may feel each at its own time, so claims are allowed any part of each. */
void pushes_add_earlier(Impulse *next, const World *world, const Body *body)
{
    const Impulse earlier = superseded(world, body), *old = &earlier;
    copy_push(next, old->count, next, 0);
    for (int i = 0; i < old->count; i++)
        copy_push(next, i, old, i);
    next->count = old->count + 1;
    next->velocity =
        vec3_add(next->velocity, old->shown ? vec2_at(vec2_of(old->velocity), 0) : old->velocity);
    next->lift = lesser(next->lift + old->lift, MAX_IMPULSE_SPEED);
    next->slam = lesser(next->slam + old->slam, MAX_IMPULSE_SPEED);
    next->from_seq = old->from_seq < next->from_seq ? old->from_seq : next->from_seq;
    next->due_ms = old->shown ? next->due_ms : old->due_ms;
}

void pushes_end_newest(Impulse *impulse, bool is_down)
{
    bool ends_flight = impulse->seconds == 0;
    for (int i = impulse->count - 1; i >= 0; i--)
        if (ends_flight && impulse->lasts_flight[i])
            impulse->left[i] = 0;
    Impulse rest = *impulse;
    if (rest.count > 0)
        drop_push(&rest, rest.count - 1);
    drop_ended(&rest, rest.count, is_down || ends_flight);
    impulse->over = rest.count == 0;
    if (impulse->over)
        return;
    int newest = rest.count - 1;
    bool is_timed = !rest.lasts_flight[newest];
    rest.velocity.y = rest.grace = 0;
    rest.seconds = is_timed ? rest.left[newest] + BEGUN : 0;
    rest.elapsed = is_timed ? BEGUN : greater(GROUND_PUSH_SECONDS - rest.left[newest], BEGUN);
    rest.flown = !is_down;
    *impulse = rest;
}

double impulse_remaining(const Impulse *impulse)
{
    double whole = impulse->seconds > 0 ? impulse->seconds
                   : impulse->flown     ? MAX_IMPULSE_SECONDS
                                        : GROUND_PUSH_SECONDS;
    return greater(whole - impulse->elapsed, 0);
}

Heights impulse_upright(const Impulse *impulse)
{
    Heights sum = {.low = 0, .high = 0};
    for (int i = 0; impulse && i < impulse->count; i++) {
        sum.high += greater(impulse->up[i], 0);
        sum.low += greater(-impulse->up[i], 0);
    }
    return sum;
}

Vec2 impulse_across(const Impulse *impulse, double from, double seconds)
{
    Vec2 sum = {0, 0};
    for (int i = 0; i < impulse->count && seconds > 0; i++) {
        double left = i + 1 == impulse->count                      ? impulse_remaining(impulse)
                      : impulse->lasts_flight[i] && impulse->flown ? INFINITY
                                                                   : impulse->left[i];
        sum = vec2_add(sum, vec2_scale(impulse->across[i], clamp((left - from) / seconds, 0, 1)));
    }
    return sum;
}

void pushes_age_earlier(Impulse *impulse, double seconds, double seen_ms, bool is_down)
{
    for (int i = 0; i + 1 < impulse->count; i++)
        impulse->left[i] = clamp((impulse->until_ms[i] - seen_ms) / 1000,
                                 greater(impulse->left[i] - seconds, 0), impulse->left[i]);
    drop_ended(impulse, impulse->count - 1, is_down);
}

void impulse_play(Impulse *impulse, double seconds, bool is_down)
{
    pushes_age_earlier(impulse, seconds, INFINITY, is_down);
    impulse->elapsed += seconds;
    if ((impulse->flown && impulse->seconds == 0 && is_down) || impulse_remaining(impulse) < 1e-9)
        pushes_end_newest(impulse, is_down);
}
