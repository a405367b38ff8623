#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/sketch.h"

#define PORCH "tests/fixtures/porch.obj"
#define RUN(...) run((const char *[]){__VA_ARGS__, NULL})

static const char *printed; /* standard output and error of the last run */

TestSuite(level_commands, .fini = level_files_remove);

static int run(const char **arguments)
{
    level_text("log", "");
    int status = daemon_run(arguments);
    printed = daemon_log();
    return status;
}

Test(level_commands, a_baked_file_is_inspected_as_its_source_is)
{
    const char *baked = level_path("porch.footing");
    cr_assert_eq(RUN("bake", PORCH, "--scale", "2", "--up", "z", "-o", baked), 0, "%s", printed);
    cr_assert_eq(RUN("inspect", PORCH, "--scale", "2", "--up", "z", "--json"), 0);
    cr_expect(strstr(printed, "{\"source\":{\"triangles\":8,\"bounds\":{\"min\":[0,0,0],"
                              "\"max\":[6,4,4]}},\"physics\":[],"),
              "%s", printed);
    const char *of_source = printed;
    cr_assert_eq(RUN("inspect", "--json", baked), 0);
    cr_expect_str_eq(printed, of_source);
}

Test(level_commands, no_triangles_give_null_bounds_and_a_blank_plan)
{
    const char *plan = level_path("plan.svg");
    cr_assert_eq(RUN("inspect", level_text("a.json", "{}"), "--json", "--svg", plan), 0);
    cr_expect(strstr(printed, "{\"triangles\":0,\"bounds\":null}"), "%s", printed);
    cr_expect(strstr(file_text(plan), "</svg>") && !strstr(file_text(plan), "nan"));
}

Test(level_commands, defects_are_placed_in_the_report_and_on_the_plan)
{
    const char *level = level_text("<b>&.obj", file_text(PORCH)), *plan = level_path("plan.svg");
    cr_assert_eq(RUN("inspect", level, "--svg", plan), 0);
    cr_expect(strstr(printed, "at (0.667, 0.000, 1.333)"), "%s", printed);
    cr_expect(strstr(file_text(plan), "duplicate at 0.667, 0.000, 1.333"));
    cr_expect(strstr(file_text(plan), "&#60;b&#62;&#38;.obj"));
}

Test(level_commands, a_failure_exits_with_1_and_loses_no_file)
{
    const char *old = level_text("old.footing", "\211FOOTING, and precious");
    cr_expect_eq(RUN("bake", level_text("bad.glb", "rubbish"), "-o", old), 1);
    cr_expect(strstr(printed, "bad.glb"), "%s", printed);
    cr_expect_str_eq(file_text(old), "\211FOOTING, and precious");
    const char *level = level_text("a.json", "{}");
    cr_expect_eq(RUN("bake", level, "-o", level), 1);
    cr_expect_str_eq(file_text(level), "{}");
    cr_expect_eq(RUN("bake", PORCH, "-o", level_path("absent/a.footing")), 1);
}

Test(level_commands, an_output_replaces_only_a_file_of_its_own_kind)
{
    const char *mesh = level_text("land.obj", file_text(PORCH)), *plan = level_path("plan.svg");
    const char *world = level_json("a.json", "{'level': [{'file': 'land.obj'}]}");
    const char *baked = level_text("empty.footing", ""), *link = level_path("link.footing");
    cr_assert_eq(symlink(mesh, link), 0);
    for (int again = 0; again < 2; again++) {
        cr_expect_eq(RUN("bake", world, "-o", baked), 0, "%s", printed);
        cr_expect_eq(RUN("inspect", "--svg", plan, world), 0, "%s", printed);
    }
    const char *others[][3] = {{"bake", "-o", mesh},
                               {"bake", "-o", link},
                               {"bake", "-o", plan},
                               {"inspect", "--svg", mesh},
                               {"inspect", "--svg", baked}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        const char *before = file_text(others[i][2]);
        cr_expect_eq(RUN(others[i][0], others[i][1], others[i][2], world), 1);
        cr_expect(strstr(printed, others[i][2]) && strstr(printed, "exists and is not"), "%s",
                  printed);
        cr_expect_str_eq(file_text(others[i][2]), before);
    }
    level_text("plan.svg", "<?xml version='1.0'?>\n<!-- touched up -->\n<svg/>");
    cr_expect_eq(RUN("inspect", "--svg", plan, world), 0, "%s", printed);
}

Test(level_commands, a_level_in_the_wrong_unit_is_warned_of_by_every_command)
{
    const char *level = "tests/fixtures/courtyard.obj", *baked = level_path("small.footing");
    cr_assert_eq(RUN("bake", level, "--scale", "0.01", "-o", baked), 0);
    cr_expect(strstr(printed, "too small") && strstr(printed, "give --scale 1\n"), "%s", printed);
    cr_assert_eq(RUN("inspect", baked), 0);
    cr_expect(strstr(printed, "Warning: the level is 0.420 m wide"), "%s", printed);
    cr_assert_eq(RUN("inspect", level, "--scale", "100", "--json"), 0);
    cr_expect(strstr(printed, "if it is in centimetres, give --scale 1\"}"), "%s", printed);
    cr_assert_eq(RUN("inspect", level, "--json"), 0);
    cr_expect(strstr(printed, "\"warning\":null"), "%s", printed);
    SERVE(baked);
    cr_expect(daemon_logged("give --scale 1"));
    cr_expect_eq(daemon_signal(SIGTERM), 0);
}

/* What follows the heading, in which only the counts of triangles and surfaces may differ. */
static const char *plan_of(const char *level)
{
    cr_assert_eq(RUN("inspect", level, "--svg", level_path("plan.svg")), 0, "%s", printed);
    return strstr(file_text(level_path("plan.svg")), "<clipPath");
}

Test(level_commands, a_sky_of_any_size_or_facing_leaves_the_plan_as_it_is)
{
    sketch_yard();
    sketch_box((Box){{-40, -40, -40}, {40, 40, 40}}, false);
    const char *plan = plan_of(sketch_save("a.obj"));
    cr_expect(strstr(file_text(level_path("plan.svg")), "x -10.0 to 10.0 m"));
    sketch_yard();
    sketch_box((Box){{-900, -900, -900}, {900, 900, 900}}, true);
    cr_expect_str_eq(plan_of(sketch_save("a.obj")), plan);
}

Test(level_commands, bad_usage_exits_with_2)
{
    cr_expect_eq(RUN("bake", PORCH), 2);
    cr_expect_eq(RUN("inspect"), 2);
    cr_expect_eq(RUN("inspect", PORCH, "--colour"), 2);
    cr_expect_eq(RUN("inspect", PORCH, "--scale", "0"), 2);
    cr_expect_eq(RUN("inspect", PORCH, "--up", "x"), 2);
    cr_expect_eq(RUN("inspect", PORCH, "--axes", "x,y"), 2);
    cr_expect_eq(RUN("bake", "--help"), 0);
}

Test(level_commands, help_describes_the_command_that_follows_it)
{
    cr_expect_eq(RUN("help", "bake"), 0);
    cr_expect(strstr(printed, "Usage: footing bake"), "%s", printed);
    cr_expect_eq(RUN("help", "fry"), 2);
}

Test(level_commands, the_rule_that_chose_each_node_is_reported_also_from_a_baked_file)
{
    const char *baked = "tests/fixtures/suffixes.v1.footing";
    const char *files[] = {"tests/fixtures/suffixes.obj", baked};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        cr_assert_eq(RUN("inspect", files[i]), 0, "%s", printed);
        cr_expect(strstr(printed, "suffixes.obj: rule godot, chosen by the file\n    solid: 1\n"
                                  "      -col         \"Floor-col\": mesh, STATIC\n"),
                  "%s", printed);
        cr_assert_eq(RUN("inspect", files[i], "--json"), 0);
        cr_expect(strstr(printed, "{\"source\":{\"triangles\":2,") &&
                      strstr(printed, "{\"name\":\"Grass\",\"rule\":\"unmarked\",\"solid\":false,"),
                  "%s", printed);
    }
}

Test(level_commands, a_file_name_that_is_not_utf8_stays_out_of_the_json)
{
    const char *hut =
        level_text("caf\xe9.obj", "o Hut[room=hall]\nv 0 0 0\nv 0 0 4\nv 4 0 0\nf 1 2 3\n");
    cr_assert_eq(RUN("inspect", hut, "--json"), 0, "%s", printed);
    cr_expect(strstr(printed, "\"models\":[{\"name\":\"caf?.obj\""), "%s", printed);
}
