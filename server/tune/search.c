#include "tune/search.h"

#include <stdlib.h>

/* One correction in this many claims is put down to chance. */
#define CLAIMS_PER_ACCIDENT 500
/* Play without a fault shows, at odds of 19 to 1, a rate under 100 in a million if it is this long.
 */
#define TELLING_CLAIMS 30000
/* In less, a single correction is already over that rate. */
#define THIN_CLAIMS 10000
/* A knack is believed of more than this share of the players, and at least this many. */
#define KNACK_SHARE 0.125
#define KNACK_QUORUM 3
/* A player with fewer has no vote, unless nobody has more. */
#define VOTING_CLAIMS 20
/* The game's own value is kept if it is enough, and at most this many times what was found. */
#define SAME_VALUE 1.3
/* A run of half a second stands at this many times `speed`, by the reserve. */
#define RESERVE_GAIN 1.5

typedef struct {
    bool votes;
    size_t corrected, accidents; /* with the setting at its loosest, and how many more are chance */
    long low, high;              /* its need is from one notch to the other */
} Voter;

typedef struct {
    Playtest *playtest;
    Trial trial;
    Tuning *tuning;
    Voter *voters;  /* one for each player */
    double *ballot; /* as many */
    Error *error;

    /* The setting in hand. */
    const Tunable *tunable;
    Choice *choice;
    Range range;
} Search;

static size_t accidents_of(const Player *player)
{
    return player->claims / CLAIMS_PER_ACCIDENT + 1;
}

bool player_is_outlier(const Player *player)
{
    return player->corrected > accidents_of(player);
}

static bool judge_all(Search *search, Tally *tally)
{
    Playtest *playtest = search->playtest;
    search->trial.probed = NULL;
    for (size_t i = 0; i < playtest->players.count; i++)
        playtest->players.items[i].excused = false;
    if (!playtest_judge(playtest, &search->trial, search->error))
        return false;
    *tally = (Tally){.corrected = playtest->mistakes.count};
    for (size_t i = 0; i < playtest->players.count; i++)
        tally->claims += playtest->players.items[i].claims;
    return true;
}

/* Whoever is corrected again and again with this setting at its loosest has no say in it. */
static bool register_voters(Search *search)
{
    if (!judge_all(search, &search->tuning->tally_after))
        return false;
    const Player *players = search->playtest->players.items;
    size_t count = search->playtest->players.count, enough = 1;
    for (size_t i = 0; i < count; i++)
        enough = players[i].claims >= VOTING_CLAIMS ? VOTING_CLAIMS : enough;
    for (size_t i = 0; i < count; i++)
        search->voters[i] =
            (Voter){.votes = players[i].claims >= enough && !player_is_outlier(&players[i]),
                    .corrected = players[i].corrected,
                    .accidents = accidents_of(&players[i])};
    return true;
}

/* To six places, so that it prints as it would be typed. */
static double value_at(const Search *search, long notch)
{
    double value = round((double)notch * search->tunable->notch * 1e6) / 1e6;
    return clamp(value, search->range.least, search->range.most);
}

static long notch_above(const Search *search, double value)
{
    return lround(ceil(value / search->tunable->notch - 1e-6));
}

/* Most settings are needed by nobody, so the first try is the least. */
static long next_try(const Voter *voter, bool is_first)
{
    return is_first ? voter->low : (voter->low + voter->high) / 2;
}

/* Short runs stand at a `speed` that a long one would not, so the pace that they held counts. One
 * that the reserve can't have paid for came from a platform, a flow or a push. */
static void heed_paces(Search *search)
{
    for (size_t i = 0; i < search->playtest->players.count; i++) {
        Voter *voter = &search->voters[i];
        double pace = search->playtest->players.items[i].top_pace / SPEED_SLACK,
               need = value_at(search, voter->high);
        if (pace > need && pace <= RESERVE_GAIN * need)
            voter->high = notch_above(search, pace);
    }
}

/* Bisects for every voter at once, and leaves each one's need in `high`. */
static bool find_needs(Search *search, bool forgives_accidents)
{
    Player *players = search->playtest->players.items;
    size_t count = search->playtest->players.count;
    Voter *voters = search->voters;
    for (size_t i = 0; i < count; i++) {
        voters[i].high = notch_above(search, search->range.most);
        voters[i].low = voters[i].votes
                            ? lround(floor(search->range.least / search->tunable->notch))
                            : voters[i].high;
    }
    search->trial.probed = search->choice->setting;
    for (bool is_first = true;; is_first = false) {
        size_t open = 0;
        for (size_t i = 0; i < count; i++) {
            players[i].excused = voters[i].low == voters[i].high;
            players[i].probe = value_at(search, next_try(&voters[i], is_first));
            open += !players[i].excused;
        }
        if (open == 0)
            break;
        if (!playtest_judge(search->playtest, &search->trial, search->error))
            return false;
        for (Voter *voter = voters; voter < voters + count; voter++) {
            const Player *player = &players[voter - voters];
            if (player->corrected <= voter->corrected + (forgives_accidents ? voter->accidents : 0))
                voter->high = next_try(voter, is_first);
            else if (!player->excused)
                voter->low = next_try(voter, is_first) + 1;
        }
    }
    if (search->choice->setting == setting_named("speed"))
        heed_paces(search);
    return true;
}

static int compare_descending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* The greatest need, up to `reach`, that more than this share of the voters have, and at least
 * `quorum` of them if there are so many. */
static double vote(const Search *search, double share, size_t quorum, double reach)
{
    size_t voters = 0, count = 0;
    for (size_t i = 0; i < search->playtest->players.count; i++) {
        const Voter *voter = &search->voters[i];
        double need = value_at(search, voter->high);
        voters += voter->votes;
        /* Only one who is never corrected otherwise is believed alone. */
        if (voter->votes && need <= reach && (quorum > 1 || voter->corrected == 0))
            search->ballot[count++] = need;
    }
    qsort(search->ballot, count, sizeof *search->ballot, compare_descending);
    size_t rank =
        (size_t)greater((double)voters * share, (double)(quorum < voters ? quorum : voters) - 1);
    return rank < count ? search->ballot[rank] : search->range.least;
}

static double with_margin(const Search *search, double need)
{
    double more = search->tunable->with_margin(need, search->playtest->gravity);
    return value_at(search, notch_above(search, more));
}

static double choose_games_value(const Search *search, double given)
{
    Choice *choice = search->choice;
    if (choice->needed == search->range.least) {
        choice->kind = CHOICE_UNUSED;
        return given;
    }
    double value = with_margin(search, choice->needed);
    return given >= choice->needed && given <= value * SAME_VALUE ? given : value;
}

/* The shorter the playtest, the less of the rare play it holds, and so the wider the margin. */
static double choose_allowance(const Search *search, double given)
{
    BodySettings defaults = settings_default();
    size_t claims = search->tuning->tally_after.claims;
    double needed = search->choice->needed, value = needed,
           usual = lesser(given, setting_get(&defaults, search->choice->setting));
    if (claims < TELLING_CLAIMS && needed <= usual)
        return usual;
    int margins = 1 + (claims < TELLING_CLAIMS) + (claims < THIN_CLAIMS);
    for (int i = 0; i < margins && needed > search->range.least; i++)
        value = with_margin(search, value);
    return needed <= search->range.safe ? lesser(value, search->range.safe) : value;
}

static void note_outvoted(const Search *search, double value)
{
    Choice *choice = search->choice;
    for (size_t i = 0; i < search->playtest->players.count; i++) {
        double need = value_at(search, search->voters[i].high);
        if (!search->voters[i].votes || need <= value)
            continue;
        choice->outvoted++;
        if (need > choice->most_needed) {
            choice->neediest = i;
            choice->most_needed = need;
        }
    }
}

static void put(Search *search, double value)
{
    trial_put(&search->trial, search->choice->setting, value);
    setting_put(&search->tuning->after, search->choice->setting, value, search->error);
}

static void take_up(Search *search, size_t index)
{
    search->tunable = &TUNABLES[index];
    search->choice = &search->tuning->choices[index];
    search->range = search->tunable->range(&search->tuning->before);
    search->range.most = lesser(search->range.most, search->choice->setting->most);
}

/* What is common decides how far the rarer needs are believed. */
static bool tighten(Search *search)
{
    NeedKind kind = search->tunable->kind;
    if (!register_voters(search) || !find_needs(search, true))
        return false;
    double common = vote(search, 0.25, 2, INFINITY);
    if (!find_needs(search, false))
        return false;
    if (kind == NEED_KNACK)
        common = greater(common, vote(search, KNACK_SHARE, KNACK_QUORUM, INFINITY));
    double reach = common > search->range.least ? common * search->tunable->spread : common;
    double needed = greater(common, vote(search, 0, 2, greater(reach, search->range.safe)));
    if (kind == NEED_QUIRK && search->tuning->tally_after.claims < TELLING_CLAIMS)
        needed = greater(needed, vote(search, 0, 1, search->range.safe));
    search->choice->needed = needed;
    double given = setting_get(&search->tuning->before, search->choice->setting);
    double value = search->tunable->kind == NEED_GAME ? choose_games_value(search, given)
                                                      : choose_allowance(search, given);
    note_outvoted(search, value);
    put(search, value);
    return true;
}

static bool loosen(Search *search, size_t index)
{
    take_up(search, index);
    if (search->choice->kind == CHOICE_UNUSED)
        search->choice->kind = CHOICE_FOUND;
    if (search->choice->kind == CHOICE_FOUND)
        put(search, search->range.most);
    return search->choice->kind == CHOICE_FOUND;
}

static bool decide(Search *search, size_t index)
{
    if (!loosen(search, index))
        return true;
    search->choice->outvoted = 0;
    search->choice->most_needed = 0;
    return tighten(search);
}

/* A loose `air_speed` would hide the speed of players who jump often. So `speed`, which comes
 * first, is decided without it, and again with it only if many are faster than the rest. */
static bool decide_all(Search *search)
{
    for (size_t i = 0; i < TUNABLE_COUNT; i++)
        if (TUNABLES[i].kind != NEED_KNACK)
            loosen(search, i);
    if (!decide(search, 0))
        return false;
    size_t faster = search->choice->outvoted;
    bool again = faster >= KNACK_QUORUM &&
                 (double)faster > KNACK_SHARE * (double)search->playtest->players.count;
    for (size_t i = 0; i < TUNABLE_COUNT; i++)
        if (TUNABLES[i].kind == NEED_KNACK)
            loosen(search, i);
    for (size_t i = again ? 0 : 1; i < TUNABLE_COUNT; i++)
        if (!decide(search, i))
            return false;
    return true;
}

static bool run(Search *search)
{
    Tuning *tuning = search->tuning;
    for (size_t i = 0; i < TUNABLE_COUNT; i++) {
        Choice *choice = &tuning->choices[i];
        choice->setting = setting_named(TUNABLES[i].name);
        SettingSet bit = setting_bit(choice->setting);
        if (search->trial.changed & bit)
            choice->kind = CHOICE_FIXED;
        else if (TUNABLES[i].kind == NEED_GAME && search->playtest->varied & bit)
            choice->kind = CHOICE_VARIED;
    }
    return judge_all(search, &tuning->tally_before) && decide_all(search) &&
           judge_all(search, &tuning->tally_after);
}

bool search_settings(Playtest *playtest, const Trial *fixed, Tuning *tuning, Error *error)
{
    BodySettings given = trial_settings(fixed, NULL, playtest->given);
    *tuning = (Tuning){.before = given, .after = given};
    if (!settings_check(&given, error))
        return false;
    Search search = {.playtest = playtest,
                     .trial = *fixed,
                     .tuning = tuning,
                     .voters = calloc(playtest->players.count, sizeof *search.voters),
                     .ballot = calloc(playtest->players.count, sizeof *search.ballot),
                     .error = error};
    bool ok = search.voters && search.ballot ? run(&search) : FAIL_MEMORY(error);
    free(search.voters);
    free(search.ballot);
    return ok;
}
