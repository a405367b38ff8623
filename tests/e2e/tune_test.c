/* `footing tune`, on play in the yard whose true speeds are known. */
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "geometry/vec.h"
#include "tests/support/level_files.h"
#include "tests/support/wire.h"

#define PLAYGROUND "tests/fixtures/traces/playground.obj"
#define TICKS 300
#define TICK 0.05
#define PLAIN_ROW "%d,%d,%.4f,%.4f,%.4f,%d\n"

TestSuite(tune, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

/* It runs round a circle, and jumps every three seconds. */
typedef struct {
    double speed, jump_speed;
    double climb;     /* m/s at which it rises from nothing */
    double centre_x;  /* from -30; at 35 the wall is across its way */
    int teleports_at; /* the tick from which it is 8 m further on, or 0 */
    int rests_after;  /* the ticks for which it runs and stands by turns, or 0 */
} Runner;

static const Runner HONEST = {.speed = 5, .jump_speed = 5};

static Vec3 feet_of(Runner runner, int body, int tick)
{
    int spell = runner.rests_after ? runner.rests_after : TICKS, spells = tick / (2 * spell);
    double run = (spells * spell + fmin(tick % (2 * spell), spell)) * TICK;
    double time = tick * TICK, since_jump = fmod(time + 1.2, 3), angle = runner.speed * run / 8;
    double jump = greater(runner.jump_speed * since_jump - 9.81 / 2 * since_jump * since_jump, 0);
    double leap = runner.teleports_at && tick >= runner.teleports_at ? 8 : 0;
    return vec3(runner.centre_x - 30 + 8 * cos(angle + body),
                (time > 1 ? jump : 0) + runner.climb * time, 8 * sin(angle + body) + leap);
}

/* The first `others` bodies move as `other`, and the rest as `most`. */
static const char *write_trace(int bodies, Runner most, int others, Runner other)
{
    const char *path = daemon_file("play.csv", NULL);
    FILE *file = fopen(path, "w");
    cr_assert(file);
    fputs("body,tick,x,y,z,grounded\n", file);
    for (int tick = 0; tick < TICKS; tick++)
        for (int body = 1; body <= bodies; body++) {
            Runner runner = body <= others ? other : most;
            Vec3 feet = feet_of(runner, body, tick);
            fprintf(file, PLAIN_ROW, body, tick, feet.x, feet.y, feet.z,
                    feet.y == 0 || runner.climb > 0);
        }
    fclose(file);
    return path;
}

#define TUNE(status, ...) run_tune(status, (const char *[]){"tune", __VA_ARGS__, NULL})
static const char *run_tune(int status, const char *const *arguments)
{
    daemon_file("log", "");
    cr_assert_eq(daemon_run(arguments), status, "%s", daemon_log());
    return daemon_log();
}

static const cJSON *parsed(const char *text)
{
    static cJSON *report;
    cJSON_Delete(report);
    report = cJSON_Parse(text);
    cr_assert(report, "%s", text);
    return report;
}

static const cJSON *tune_in_yard(const char *trace)
{
    return parsed(TUNE(0, "--json", "--level", daemon_yard(), trace));
}

static void expect_near(const cJSON *report, const char *path, double truth)
{
    double found = json_number(report, path);
    cr_expect(found >= truth * 0.98 && found <= truth * 1.08, "%s is %g, not about %g", path, found,
              truth);
}

static void expect_defaults(const cJSON *report)
{
    const cJSON *setting;
    cJSON_ArrayForEach(setting, json_at(report, "settings"))
        cr_expect(strstr("jump_speed", setting->string) && setting->valuedouble == 5, "%s is %g",
                  setting->string, setting->valuedouble);
    cr_expect_eq(json_number(report, "choices.0.chosen"), 5);
}

Test(tune, it_finds_the_speeds_of_a_faster_game_and_of_a_slower_one)
{
    static const Runner games[] = {{.speed = 8, .jump_speed = 7},
                                   {.speed = 2.5, .jump_speed = 3.5}};
    for (size_t i = 0; i < 2; i++) {
        const cJSON *report = tune_in_yard(write_trace(6, games[i], 0, HONEST));
        expect_near(report, "settings.speed", games[i].speed);
        expect_near(report, "settings.jump_speed", games[i].jump_speed);
        cr_expect_eq(cJSON_GetArraySize(json_at(report, "settings")), 2);
        ASSERT_JSON(report, "{'claims': 1794, 'corrected': 0, 'outliers': [], 'places': []}");
        cr_expect_eq(json_number(report, "corrected_before") > 0, i == 0);
        cr_expect_eq(json_number(report, "choices.0.bound") >
                         json_number(report, "choices.0.bound_before"),
                     i == 0);
    }
}

Test(tune, short_runs_give_the_speed_that_long_ones_need)
{
    Runner dasher = {.speed = 8, .jump_speed = 5, .rests_after = 16};
    expect_near(tune_in_yard(write_trace(4, dasher, 0, HONEST)), "settings.speed", 8);
}

Test(tune, a_setting_that_the_play_never_uses_is_left_alone)
{
    const cJSON *report = tune_in_yard(write_trace(4, (Runner){.speed = 5}, 0, HONEST));
    ASSERT_JSON(json_at(report, "choices.1"),
                "{'setting': 'jump_speed', 'source': 'unused', 'chosen': 5}");
}

Test(tune, cheaters_loosen_nothing_and_are_named)
{
    static const Runner cheats[] = {
        {.speed = 6.5, .jump_speed = 5},
        {.speed = 15, .jump_speed = 5},
        {.speed = 5, .jump_speed = 8},
        {.speed = 5, .climb = 2},
        {.speed = 5, .jump_speed = 5, .centre_x = 35},
    };
    for (size_t i = 0; i < sizeof cheats / sizeof *cheats; i++) {
        const cJSON *report = tune_in_yard(write_trace(10, HONEST, 2, cheats[i]));
        expect_defaults(report);
        ASSERT_JSON(report, "{'outliers': [{'body': '1'}, {'body': '2'}]}");
        expect_defaults(tune_in_yard(write_trace(2, HONEST, 1, cheats[i])));
    }
}

Test(tune, nor_does_one_leap_of_a_lone_player)
{
    const cJSON *report = tune_in_yard(
        write_trace(1, (Runner){.speed = 5, .jump_speed = 5, .teleports_at = 130}, 0, HONEST));
    expect_defaults(report);
    ASSERT_JSON(report, "{'corrected': 1, 'places': [{'body': '1', 'tick': 130}]}");
}

Test(tune, a_wall_that_the_game_lacks_is_given_as_places)
{
    const char *trace = write_trace(8, HONEST, 3, (Runner){.speed = 5, .centre_x = 35});
    const cJSON *report = tune_in_yard(trace);
    expect_defaults(report);
    ASSERT_JSON(report,
                "{'places': [{'rule': 'wall', 'bodies': 3}, {'rule': 'wall', 'bodies': 3}]}");
    cr_expect_float_eq(json_number(report, "places.0.position.0"), 5, 0.5);
    cr_expect_float_eq(fabs(json_number(report, "places.0.position.2")), 8, 0.1);
    const char *text = TUNE(0, "--level", daemon_yard(), trace);
    cr_expect(strstr(text, "\n  {\"speed\":5,\"jump_speed\":5}\n") &&
                  strstr(text, "Places that still correct") && strstr(text, "run at 5.07 m/s"),
              "%s", text);
}

Test(tune, what_the_user_sets_is_kept)
{
    const char *trace = write_trace(4, HONEST, 1, (Runner){.speed = 9, .jump_speed = 5});
    ASSERT_JSON(json_at(tune_in_yard(trace), "choices.0"), "{'outvoted': 1, 'neediest': '1'}");
    ASSERT_JSON(parsed(TUNE(0, "--json", "--set", "speed=9", "--set", "radius=0.3", "--level",
                            daemon_yard(), trace)),
                "{'settings': {'speed': 9, 'radius': 0.3}, 'corrected': 0}");
}

Test(tune, play_that_nothing_safe_allows_gets_no_settings)
{
    const char *trace = write_trace(4, (Runner){.speed = 200}, 0, HONEST);
    cr_expect(strstr(TUNE(1, "--level", daemon_yard(), trace), "no safe settings"));
}

/* The rows of every other body, from the first or from the second. */
static const char *half_of(const char *path, int half)
{
    const char *copy = daemon_file(half ? "second.csv" : "first.csv", NULL);
    FILE *file = fopen(copy, "w");
    char *rest = file_text(path);
    fprintf(file, "%s\n", strsep(&rest, "\n"));
    long last = -1, bodies = -1;
    for (const char *line; (line = strsep(&rest, "\n")) && *line;) {
        long body = strtol(line, NULL, 10);
        bodies += body != last;
        last = body;
        if (bodies % 2 == half)
            fprintf(file, "%s\n", line);
    }
    fclose(file);
    return copy;
}

static void expect_half_to_hold_the_other(const char *level, const char *trace)
{
    const cJSON *report = parsed(TUNE(0, "--json", "--level", level, half_of(trace, 0))), *setting;
    cr_expect(json_number(report, "corrected_before") > 0 && json_number(report, "corrected") == 0,
              "%s", trace);
    const char *arguments[32] = {"tune", "--json", "--level", level, half_of(trace, 1)};
    char flags[16][64];
    int count = 0;
    cJSON_ArrayForEach(setting, json_at(report, "settings"))
    {
        snprintf(flags[count], sizeof *flags, "--set=%s=%g", setting->string,
                 cJSON_IsTrue(setting) ? 1 : setting->valuedouble);
        arguments[5 + count] = flags[count];
        count++;
    }
    cr_expect_eq(json_number(parsed(run_tune(0, arguments)), "corrected_before"), 0, "%s", trace);
}

Test(tune, what_half_of_an_engines_play_needs_holds_the_other_half)
{
    expect_half_to_hold_the_other(PLAYGROUND, "tests/fixtures/traces/rapier-playground.csv");
    expect_half_to_hold_the_other(PLAYGROUND, "tests/fixtures/traces/godot-playground.csv");
}

Test(tune, and_so_on_the_sample_levels)
{
    if (access("../shared/traces", R_OK))
        cr_skip_test("../shared/traces is absent");
    expect_half_to_hold_the_other("../shared/levels/nav_test.obj",
                                  "../shared/traces/engines/quake-nav_test.csv");
    expect_half_to_hold_the_other("../shared/levels/nav_test.obj",
                                  "../shared/traces/engines/three-nav_test.csv");
}

Test(tune, an_engine_that_is_named_decides_its_own_settings)
{
    const cJSON *report = parsed(TUNE(0, "--json", "--set", "engine=jolt", "--level", PLAYGROUND,
                                      "tests/fixtures/traces/rapier-playground.csv"));
    ASSERT_JSON(report, "{'settings': {'engine': 'jolt'}}");
    cr_expect(!json_at(report, "settings.loose_jumps") && json_number(report, "corrected") > 0);
    cr_expect(strstr(TUNE(2, "--set", "engine=jolly", "a.recording"), "no engine \"jolly\""));
}

typedef struct {
    const char *head, *row, *tail;
    bool decimal_commas, utf16;
} Saving;

static const char *save_as(Saving saving)
{
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    fputs(saving.head, file);
    for (int body = 3; body >= 1; body--)
        for (int tick = 0; tick < TICKS; tick++) {
            Vec3 feet =
                feet_of((Runner){.speed = 7, .jump_speed = 6, .teleports_at = 30}, body, tick);
            char row[128];
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
            snprintf(row, sizeof row, saving.row, body, tick, feet.x, feet.y, feet.z, feet.y == 0);
            for (const char *at = row; *at; at++)
                fputc(saving.decimal_commas && *at == '.' ? ',' : *at, file);
        }
    fputs(saving.tail, file);
    fclose(file);
    char *wide = calloc(size + 1, 2);
    wide[0] = '\xff';
    wide[1] = '\xfe';
    for (size_t i = 0; i < size; i++)
        wide[2 + 2 * i] = text[i];
    const char *path = saving.utf16 ? level_bytes("Übung.CSV", wide, 2 + 2 * size)
                                    : level_bytes("Übung.CSV", text, size);
    free(wide);
    free(text);
    return path;
}

Test(tune, a_trace_as_a_spreadsheet_saves_it_gives_the_same)
{
    static const Saving savings[] = {
        {"body,tick,x,y,z,grounded\n", PLAIN_ROW, "", false, false},
        {"", PLAIN_ROW, "", false, false},
        {"\uFEFFbody,tick,x,y,z,grounded\n", PLAIN_ROW, "", false, false},
        {"Caf\xe9\nbody,tick,x,y,z,grounded\n", PLAIN_ROW, "", false, false},
        {"BODY\tTICK\tX\tY\tZ\tGROUNDED\r\n", "%d\t%d\t%.4f\t%.4f\t%.4f\t%d\r\n", "", true, true},
        {"body,tick,x,y,z,grounded\r", "%d,%d,%.4f,%.4f,%.4f,%d\r", "", false, false},
        {"sep=;\r\nPlaytest, 3 May;;;;;\r\n;;;;;\r\nBody;Tick;X;Y;Z;Grounded\r\n",
         "%d;%d;%.4f;%.4f;%.4f;%d\r\n;;;;;\r\n", "\r\n\r\n", true, false},
        {"\"body\",\"tick\",\"x\",\"y\",\"z\",\"grounded\",\"note\"\n",
         "\"%d\",\"%d\",\"%.4f\",\"%.4f\",\"%.4f\",\"%d\",\"a \"\"b\"\",\nc\"\n", "", true, false},
        {"Z , grounded, TICK, y, x, body\n", " %5$.4f , %6$d, %2$d.0, %4$.4f, %3$.4f, %1$d\n", "",
         false, false},
    };
    const char *first = TUNE(0, "--level", daemon_yard(), save_as(savings[0]));
    cr_assert(strstr(first, "tick 30"), "%s", first);
    for (size_t i = 1; i < sizeof savings / sizeof *savings; i++)
        cr_expect_str_eq(TUNE(0, "--level", daemon_yard(), save_as(savings[i])), first,
                         "saving %zu", i);
}

Test(tune, a_bad_trace_is_refused_with_its_line)
{
    static const char *const bad[][2] = {
        {"body,tick,x,z\n1,0,0,0\n", "line 1: the header has no column named y"},
        {"body,tick,x,y,z,X\n", "line 1: the header has two columns named x"},
        {"a,b\n1,2\n", "is a header with the columns body, tick, x, y and z"},
        {"body,tick,x,y,z\n", "no rows under its header"},
        {"body,tick,x,y,z\n1,0,0,0,0\n\n1,1,nan,0,0\n", "line 4: x must be a number, not \"nan\""},
        {"body,tick,x,y,z\n1,0,0,0\n", "line 2: z must be a number"},
        {"body,tick,x,y,z\n1,0,0,5,0,0,0\n", "a number with a decimal comma needs quotes"},
        {"body;tick;x;y;z\n1;1.000;0;0;0\n", "line 2: tick must be a whole number"},
        {"body,tick,x,y,z,grounded\n1,0,0,0,0,maybe\n", "line 2: grounded must be"},
        {"body,tick,x,y,z\n1,0,0,0,0\n1,0,1,0,0\n", "lines 2 and 3 both have body 1 at tick 0"},
        {"body,tick,x,y,z\n'1,0,0,0,0\n", "line 2: a quote is never closed"},
        {"body,tick,x,y,z\n1,0,5,0,0\n1,1,5,0,0\n", "no body has a row on the ground with room"},
    };
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        const char *said = TUNE(1, "--level", daemon_yard(), daemon_file("bad.csv", bad[i][0]));
        cr_expect(strstr(said, "bad.csv: ") && strstr(said, bad[i][1]), "%s", said);
    }
    cr_expect(strstr(TUNE(2, "bad.csv"), "a trace needs --level"));
    cr_expect(strstr(TUNE(2, "--set", "sped=1", "a.recording"), "no setting \"sped\""));
    cr_expect(strstr(TUNE(2, "--set", "radius=34", "a.recording"), "radius must be"));
    cr_expect(strstr(TUNE(1, daemon_yard()), "yard.obj"));
}

static Wire *start_recording(void)
{
    SERVE(daemon_yard(), "--clock", "manual", "--record", daemon_file("kept", NULL));
    return wire_open(served.rpc);
}

static const char *finish_recording(void)
{
    static glob_t found;
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    cr_assert_eq(glob(daemon_file("kept/*.recording", NULL), 0, NULL, &found), 0);
    return found.gl_pathv[0];
}

/* Each body runs straight on from wherever the daemon says that it is. */
static void run_bodies(Wire *wire, int bodies, int first_seq, int ticks, double speed)
{
    for (int seq = first_seq; seq < first_seq + ticks; seq++) {
        yard_step(wire);
        for (int id = 1; id <= bodies; id++) {
            const cJSON *body = wire_call(wire, "body.get", "{" YARD ", 'id': %d}", id);
            wire_call(wire, "move", "{" YARD ", 'rows': [[%d, %d, %g, 50, %d, 0, %.6f]]}", id, seq,
                      json_number(body, "epoch"), -5 * id,
                      json_number(body, "position.2") + speed * TICK);
        }
        wire_forget();
    }
}

static Wire *start_playtest(int bodies, bool observes)
{
    Wire *wire = start_recording();
    wire_call(wire, "world.set", "{" YARD ", 'observe': %s}", observes ? "true" : "false");
    for (int id = 1; id <= bodies; id++)
        yard_spawn(wire, id, -5 * id, -90);
    return wire;
}

static void expect_speed_from_recording(bool observes)
{
    run_bodies(start_playtest(3, observes), 3, 1, 300, 8);
    const cJSON *report = parsed(TUNE(0, "--json", finish_recording()));
    expect_near(report, "settings.speed", 8);
    ASSERT_JSON(report, "{'bodies': 3, 'corrected': 0}");
    cr_expect_gt(json_number(report, "corrected_before"), 0);
}

Test(tune, a_recording_in_observe_mode_gives_the_games_speed)
{
    expect_speed_from_recording(true);
}

Test(tune, so_does_one_in_which_the_players_were_corrected)
{
    expect_speed_from_recording(false);
}

Test(tune, a_recordings_impulses_teleports_and_changes_count)
{
    Wire *wire = start_playtest(2, false);
    for (int round = 0; round < 4; round++) {
        run_bodies(wire, 2, 100 * round + 1, 60, 5);
        for (int id = 1; id <= 2; id++) {
            yard_teleport(wire, id, -5 * id, -90);
            wire_call(wire, "body.impulse",
                      "{" YARD ", 'id': %d, 'velocity': [0, 0, 15], 'duration_ms': 1000}", id);
        }
        run_bodies(wire, 2, 100 * round + 61, 18, 19);
    }
    wire_call(wire, "body.set", "{" YARD ", 'id': 1, 'jump_speed': 9}");
    run_bodies(wire, 2, 500, 5, 5);
    ASSERT_JSON(parsed(TUNE(0, "--json", finish_recording())),
                "{'settings': {'speed': 5}, 'corrected_before': 0, 'corrected': 0}");
    ASSERT_JSON(json_at(parsed(daemon_log()), "choices.1"), "{'source': 'varies'}");
}

Test(tune, fast_swimmers_raise_only_the_speed_in_water)
{
    Wire *wire = start_playtest(3, true);
    wire_call(wire, "object.add",
              "{" YARD ", 'id': 30, 'position': [-10, 0, -10], 'medium': 'water',"
              " 'shapes': [{'type': 'box', 'half_extents': [9, 5, 30]}]}");
    run_bodies(wire, 3, 1, 200, 5);
    run_bodies(wire, 3, 201, 280, 4);
    const cJSON *report = parsed(TUNE(0, "--json", finish_recording()));
    expect_near(report, "settings.swim_speed", 4);
    ASSERT_JSON(report, "{'settings': {'speed': 5}, 'corrected': 0}");
}

Test(tune, a_recording_without_claims_is_refused)
{
    start_playtest(1, true);
    cr_expect(strstr(TUNE(1, finish_recording()), "has no claims"));
}

Test(tune, a_recording_of_the_first_release_is_read)
{
    cr_expect_gt(
        json_number(parsed(TUNE(0, "--json", "tests/fixtures/yard.v1.recording")), "claims"), 0);
}
