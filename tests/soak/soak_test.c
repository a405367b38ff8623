/* The soak's schedule; docs/testing.md says what it checks. It runs for FOOTING_SOAK_MINUTES, or
 * else for a few seconds. */
#include <signal.h>
#include <unistd.h>

#include "tests/soak/soak.h"

/* A run has this many stretches, each with a lull at its end, where the process is measured. */
#define LONG_STRETCHES 20
#define BRIEF_STRETCHES 2
#define BRIEF_ROUNDS 30L /* in each */
#define WARM_STRETCHES 5
#define READINGS 5 /* that are compared, after the warm-up and at the end */
#define MAX_RESIDENT_GROWTH_KIB 1024
/* Small freed blocks that glibc caches for each thread count as in use, and build up slowly. */
#define MAX_HEAP_GROWTH_KIB 512
#define MAX_MINUTES 10080

#define AUDIT_ROUNDS (2 * ROUNDS_PER_SECOND)
#define INSTANCE_ROUNDS (20 * ROUNDS_PER_SECOND)

Soak soak;

TestSuite(soak, .fini = daemon_finish);

static double setting(const char *name, double otherwise, double most)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return otherwise;
    char *end;
    double value = strtod(text, &end);
    cr_assert(!*end && value >= 1 && value <= most, "%s must be from 1 to %.0f", name, most);
    return value;
}

/* The backlogs are small, so that those who don't read reach them. */
static void serve(void)
{
    char config[256];
    snprintf(config, sizeof config,
             "{'listen': ['127.0.0.1:0', 'unix:" SOAK_SOCKET "'], 'data_dir': 'data', "
             "'limits': {'stream_backlog_bytes': %d, 'reply_backlog_bytes': %d}}",
             STREAM_BACKLOG_BYTES, 2 * STREAM_BACKLOG_BYTES);
    SERVE(DEMO, "--worlds-dir", "configs", "--config", daemon_file("footing.json", config));
}

static void restart(void)
{
    cr_assert_eq(daemon_signal(SIGTERM), 0, "the daemon didn't stop cleanly");
    serve();
}

static Realm *any_realm(size_t first)
{
    return &soak.realms[first + random_below(&soak.random, REALMS - first)];
}

static void replace_an_instance(void)
{
    Realm *realm = any_realm(1);
    realm_remove(realm, one_in(2));
    realm_create(realm);
}

/* A late round is not made up for, so honest players are never ahead of the clock. */
static void play_round(void)
{
    double began = soak_seconds();
    soak.round++;
    for (Realm *realm = soak.realms; realm < soak.realms + REALMS; realm++) {
        players_move(realm);
        things_stir(realm);
        watchers_stir(realm);
    }
    visitors_stir();
    if (soak.round % ROUNDS_PER_SECOND == 0)
        operator_look(any_realm(0));
    if (soak.round % AUDIT_ROUNDS == 0)
        audit_realm(any_realm(0));
    if (soak.round % INSTANCE_ROUNDS == 0)
        replace_an_instance();
    wire_forget();
    usleep((useconds_t)fmax(0, ROUND_MS * 1e3 - (soak_seconds() - began) * 1e6));
}

static void close_watchers(size_t first)
{
    for (size_t realm = 0; realm < REALMS; realm++)
        for (size_t i = first; i < WATCHERS; i++)
            watcher_close(&soak.realms[realm].watchers[i]);
}

static void expect_descriptors(int count)
{
    for (double since = soak_seconds(); vitals_descriptors() != count;)
        soak_wait(since, "the daemon to close its descriptors");
}

/* Leaves only the games' connections. */
static void lull(int idle_descriptors)
{
    operator_load_guest();
    replace_an_instance();
    for (size_t i = 0; i < REALMS; i++)
        audit_realm(&soak.realms[i]);
    visitors_dismiss();
    close_watchers(1);
    expect_descriptors(idle_descriptors + REALMS);
}

static void play_briefly(int idle_descriptors)
{
    for (int stretch = 0; stretch < BRIEF_STRETCHES; stretch++) {
        for (long i = 0; i < BRIEF_ROUNDS; i++)
            play_round();
        lull(idle_descriptors);
    }
}

static int compare_sizes(const void *a, const void *b)
{
    return (*(const long *)a > *(const long *)b) - (*(const long *)a < *(const long *)b);
}

/* One reading swings with what the allocator happens to hold. This sorts them. */
static long median(long readings[READINGS])
{
    qsort(readings, READINGS, sizeof *readings, compare_sizes);
    return readings[READINGS / 2];
}

static void expect_flat(const char *name, long readings[LONG_STRETCHES], long bound)
{
    long growth = median(readings + LONG_STRETCHES - READINGS) - median(readings + WARM_STRETCHES);
    printf("The %s grew by %ld KiB after the warm-up; the bound is %ld.\n", name, growth, bound);
    cr_expect_leq(growth, bound, "the daemon's %s is not flat", name);
}

static void play_for(double minutes, int idle_descriptors)
{
    double began = soak_seconds();
    long resident[LONG_STRETCHES], heap[LONG_STRETCHES];
    printf("minute  resident KiB  heap KiB        rows\n");
    for (int stretch = 1; stretch <= LONG_STRETCHES; stretch++) {
        while (soak_seconds() - began < minutes * 60 * stretch / LONG_STRETCHES)
            play_round();
        lull(idle_descriptors);
        resident[stretch - 1] = vitals_resident_kib();
        heap[stretch - 1] = vitals_heap_kib();
        printf("%6.1f  %12ld  %8ld  %10ld\n", (soak_seconds() - began) / 60, resident[stretch - 1],
               heap[stretch - 1], soak.tally.rows);
        fflush(stdout);
    }
    expect_flat("resident size", resident, MAX_RESIDENT_GROWTH_KIB);
    expect_flat("heap in use", heap, MAX_HEAP_GROWTH_KIB);
    double percent = 100 / (soak_seconds() - began);
    printf("The daemon used %.1f%% of a core, and the soak %.1f%%.\n",
           vitals_processor_seconds(served.pid) * percent,
           vitals_processor_seconds(getpid()) * percent);
}

/* A run that never came to one of these has not checked it. */
static void report(bool is_long)
{
    const SoakTally *tally = &soak.tally;
    const long *added = tally->added;
    const struct {
        const char *name;
        long count;
        bool takes_long;
    } lines[] = {
        {"rows", tally->rows, false},
        {"honest claims", tally->honest_claims, false},
        {"of them aboard", tally->claims_aboard, true},
        {"cheats' claims corrected", tally->corrections, false},
        {"moves traced by the oracle", tally->moves_traced, false},
        {"bodies", added[ROLE_WALKER] + added[ROLE_GUIDE] + added[ROLE_HONEST] + added[ROLE_CHEAT],
         false},
        {"objects", added[ROLE_OBSTACLE] + added[ROLE_CRATE] + added[ROLE_SENSOR], false},
        {"buildings", added[ROLE_HOUSE], false},
        {"vehicles", added[ROLE_FERRY], false},
        {"instances", tally->worlds, false},
        {"subscriptions", tally->subscriptions, false},
        {"views compared", tally->views_compared, false},
        {"events", tally->events, false},
        {"events lost to naps", tally->events_lost, true},
        {"enters paired with leaves", tally->stays, false},
        {"misbehaving connections", tally->visits, false},
        {"admin requests", tally->admin_requests, false},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        if (is_long)
            printf("%10ld %s\n", lines[i].count, lines[i].name);
        cr_expect(lines[i].count > 0 || (lines[i].takes_long && !is_long), "no %s", lines[i].name);
    }
    fflush(stdout);
}

static void expect_a_restart_to_keep_everything(void)
{
    cJSON *contents = contents_take();
    close_watchers(0);
    restart();
    contents_expect(contents);
    cJSON_Delete(contents);
}

/* The stays that a restart finds have no enter events, so nothing is heard of the removals. */
static void expect_everything_to_go(int idle_descriptors)
{
    for (Realm *realm = soak.realms; realm < soak.realms + REALMS; realm++) {
        realm->watchers[0] = (Watcher){.realm = realm, .wire = wire_open(served.rpc)};
        things_remove_all(realm);
        if (realm != soak.realms)
            REALM_CALL(realm, "world.remove", NO_KEYS);
    }
    close_watchers(0);
    expect_descriptors(idle_descriptors);
    restart();
    /* The demo's own pond and pad stay. */
    ASSERT_JSON(wire_call(wire_open(served.rpc), "world.list", "{}"),
                "{'worlds': [{'bodies': 0, 'objects': 2, 'buildings': 0, 'vehicles': 0}]}");
}

Test(soak, nothing_breaks_or_grows_while_everything_comes_and_goes)
{
    double minutes = setting("FOOTING_SOAK_MINUTES", 0, MAX_MINUTES);
    soak.random.state = (uint64_t)setting("FOOTING_SOAK_SEED", 1, UINT32_MAX);
    soak.last_id = 10000; /* above the manifest's */
    walls_load();
    serve();
    int idle_descriptors = vitals_descriptors();
    realm_open(&soak.realms[0], "demo");
    for (size_t i = 1; i < REALMS; i++)
        realm_create(&soak.realms[i]);
    if (minutes > 0)
        play_for(minutes, idle_descriptors);
    else
        play_briefly(idle_descriptors);
    report(minutes > 0);
    expect_a_restart_to_keep_everything();
    expect_everything_to_go(idle_descriptors);
    walls_free();
}
