#include "world/body/pushes.h"

static void copy_push(Impulse *to, int place, const Impulse *from, int i)
{
    to->across[place] = from->across[i];
    to->up[place] = from->up[i];
    to->deflections[place] = from->deflections[i];
    to->left[place] = from->left[i];
    to->until_ms[place] = from->until_ms[i];
    to->phases[place] = from->phases[i];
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
        if (impulse->left[i] < 1e-9 && (is_down || impulse->phases[i] == PUSH_TIMED))
            drop_push(impulse, i);
}

static double speed_of(const Impulse *impulse, int i)
{
    return vec3_length(vec2_at(impulse->across[i], impulse->up[i])) + SKIN;
}

/* About how many metres are lost by taking two for one. Those that oppose each other cancel. */
static double cost_of_merging(const Impulse *impulse, int i, int k)
{
    bool is_opposed =
        vec2_dot(impulse->across[i], impulse->across[k]) < 0 || impulse->up[i] * impulse->up[k] < 0;
    return lesser(speed_of(impulse, i), speed_of(impulse, k)) *
           (fabs(impulse->until_ms[i] - impulse->until_ms[k]) / 1000 + is_opposed);
}

/* Makes room. The one goes as far as the two did, so no run of merges keeps a push alive. */
static void merge_two(Impulse *impulse)
{
    int one = 0, other = 1;
    for (int i = 0; i < impulse->count; i++)
        for (int k = i + 1; k < impulse->count; k++)
            if (cost_of_merging(impulse, i, k) < cost_of_merging(impulse, one, other)) {
                one = i;
                other = k;
            }
    double share = speed_of(impulse, other) / (speed_of(impulse, one) + speed_of(impulse, other));
    impulse->across[one] = vec2_add(impulse->across[one], impulse->across[other]);
    impulse->up[one] += impulse->up[other];
    impulse->deflections[one] = (Deflection){0};
    impulse->left[one] += share * (impulse->left[other] - impulse->left[one]);
    impulse->until_ms[one] += share * (impulse->until_ms[other] - impulse->until_ms[one]);
    impulse->phases[one] = impulse->phases[share > 0.5 ? other : one];
    for (impulse->count--; other < impulse->count; other++)
        copy_push(impulse, other, impulse, other + 1);
}

static PushPhase phase_of_newest(const Impulse *impulse)
{
    return impulse->seconds > 0 ? PUSH_TIMED
           : impulse->grace > 0 ? PUSH_LANDED
           : impulse->flown     ? PUSH_FLOWN
                                : PUSH_UNFLOWN;
}

/* Gives its newest push a deadline too. Rows that are held back keep none alive beyond the bank. */
static Impulse superseded(const World *world, const Body *body)
{
    Impulse old = *body->impulse;
    int newest = old.count - 1;
    double oldest_ms = world->now_ms - body->lag_ms - world_patience(world, body->profile);
    for (int i = 0; i < newest && old.shown; i++) {
        old.left[i] = old.until_ms[i] > oldest_ms ? old.left[i] : 0;
        if (old.until_ms[i] + 1000 * MAX_IMPULSE_SECONDS < oldest_ms)
            old.phases[i] = PUSH_TIMED;
    }
    double whole = old.seconds > 0 ? old.seconds : old.grace > 0 ? old.grace : GROUND_PUSH_SECONDS;
    old.phases[newest] = (uint8_t)phase_of_newest(&old);
    old.left[newest] = greater(whole - old.elapsed, 0);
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
    Impulse rest = *impulse;
    for (int i = 0; i < rest.count && ends_flight; i++)
        rest.left[i] = rest.phases[i] == PUSH_TIMED ? rest.left[i] : 0;
    if (rest.count > 0)
        drop_push(&rest, rest.count - 1);
    drop_ended(&rest, rest.count, is_down || ends_flight);
    impulse->over = rest.count == 0;
    if (impulse->over)
        return;
    int newest = rest.count - 1;
    PushPhase phase = rest.phases[newest];
    double left = rest.left[newest];
    rest.velocity.y = 0;
    rest.seconds = phase == PUSH_TIMED ? left + BEGUN : 0;
    rest.elapsed = phase == PUSH_TIMED ? BEGUN : greater(GROUND_PUSH_SECONDS - left, BEGUN);
    rest.grace = phase == PUSH_LANDED ? rest.elapsed + left : 0;
    rest.flown = phase >= PUSH_FLOWN;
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
        double left = i + 1 == impulse->count            ? impulse_remaining(impulse)
                      : impulse->phases[i] == PUSH_FLOWN ? INFINITY
                                                         : impulse->left[i];
        sum = vec2_add(sum, vec2_scale(impulse->across[i], clamp((left - from) / seconds, 0, 1)));
    }
    return sum;
}

bool pushes_are_untimed(const Impulse *impulse)
{
    for (int i = 0; i + 1 < impulse->count; i++)
        if (impulse->phases[i] == PUSH_TIMED)
            return false;
    return impulse->seconds == 0;
}

void pushes_age_earlier(Impulse *impulse, PushedRow row)
{
    for (int i = 0; i + 1 < impulse->count; i++) {
        double *left = &impulse->left[i];
        *left = clamp((impulse->until_ms[i] - row.seen_ms) / 1000, greater(*left - row.seconds, 0),
                      *left);
        if (impulse->phases[i] == PUSH_UNFLOWN && !row.is_down)
            impulse->phases[i] = PUSH_FLOWN;
        if (impulse->phases[i] == PUSH_FLOWN && row.is_down) {
            impulse->phases[i] = PUSH_LANDED;
            /* A claim's landing may be none, or come before its player felt the push. */
            *left = row.seen_ms < INFINITY ? greater(*left, row.grace) : 0;
            if (*left > 0)
                impulse->until_ms[i] =
                    greater(impulse->until_ms[i], row.seen_ms + 1000 * row.grace);
        }
    }
    drop_ended(impulse, impulse->count - 1, row.is_down);
}

void impulse_play(Impulse *impulse, double seconds, bool is_down)
{
    pushes_age_earlier(impulse, (PushedRow){seconds, INFINITY, 0, is_down});
    impulse->elapsed += seconds;
    if ((impulse->flown && impulse->seconds == 0 && is_down) || impulse_remaining(impulse) < 1e-9)
        pushes_end_newest(impulse, is_down);
}
