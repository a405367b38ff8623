#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/daemon.h"
#include "tests/support/level_files.h"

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
    const char *old = level_text("old.footing", "precious");
    cr_expect_eq(RUN("bake", level_text("bad.glb", "rubbish"), "-o", old), 1);
    cr_expect(strstr(printed, "bad.glb"), "%s", printed);
    cr_expect_str_eq(file_text(old), "precious");
    const char *level = level_text("a.json", "{}");
    cr_expect_eq(RUN("bake", level, "-o", level), 1);
    cr_expect_str_eq(file_text(level), "{}");
    cr_expect_eq(RUN("bake", PORCH, "-o", level_path("absent/a.footing")), 1);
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
