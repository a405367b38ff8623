/* Follows docs/authoring.md with the page's own files and commands, and visits the demo town. */
#include <stdio.h>
#include <string.h>

#include "tests/support/wire.h"

#define VILLAGE "'world': 'village'"
#define DEMO "'world': 'demo'"

TestSuite(authoring, .fini = daemon_finish);

static void run_script(const char *script)
{
    char *binary = realpath(getenv("FOOTING_BINARY"), NULL), command[4096];
    snprintf(command, sizeof command,
             "set -e; cd '%s'; exec >>log 2>&1; footing() { '%s' \"$@\"; }\n%s",
             daemon_file(".", NULL), binary, script);
    free(binary);
    cr_assert_eq(system(command), 0, "%s",
                 script); /* NOLINT(cert-env33-c): the page is for a shell */
}

/* Saves each block that names a file, and runs each shell block but the one that serves. */
static void follow_the_page(void)
{
    for (char *fence = file_text("docs/authoring.md"); (fence = strstr(fence, "\n```"));) {
        char *info = fence + 4, *body = strchr(info, '\n') + 1, *end = strstr(body, "```\n");
        body[-1] = *end = '\0';
        if (strchr(info, ' '))
            daemon_file(strchr(info, ' ') + 1, body);
        else if (strcmp(info, "sh") == 0 && !strstr(body, "footing serve"))
            run_script(body);
        fence = end + 1;
    }
}

/* Walks body 1 for so many tenths of a second, and says where it ends. */
static const cJSON *walk(Wire *wire, const char *world, int tenths, const char *velocity)
{
    static int seq;
    for (int i = 0; i < tenths; i++) {
        wire_call(wire, "world.step", "{%s, 'ticks': 2}", world);
        wire_call(wire, "walk", "{%s, 'rows': [[1, %d, 0, 100, %s]]}", world, ++seq, velocity);
    }
    return wire_call(wire, "body.get", "{%s, 'id': 1}", world);
}

Test(authoring, the_page_leads_to_a_served_house_and_a_placed_one)
{
    follow_the_page();
    cr_expect(strstr(daemon_log(), "junction"));
    cr_expect(strstr(file_text(daemon_file("house.svg", NULL)), ">bedroom</text>"));
    const char *map = file_text(daemon_file("village.svg", NULL));
    cr_expect(strstr(map, ">plot</text>") && strstr(map, ">house 100</text>") &&
              strstr(map, ">2.2 m</text>"));

    SERVE(daemon_file("village.footing", NULL), "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    wire_call(wire, "body.spawn", "{" VILLAGE ", 'id': 1, 'position': [-17.75, 0, 2]}");
    ASSERT_JSON(walk(wire, VILLAGE, 14, "0, 0, -5"),
                "{'room': 'kitchen', 'position': [-17.75, 0, -4.6]}");
    wire_call(wire, "building.place",
              "{" VILLAGE ", 'id': 101, 'model': 'house', 'position': [12, 0, 4], 'yaw': 90}");
    ASSERT_JSON(wire_call(wire, "body.spawn", "{" VILLAGE ", 'id': 2, 'position': [14, 0, -2]}"),
                "{'room': 'bedroom', 'user': 'creaks'}");
    wire_call(wire, "building.remove", "{" VILLAGE ", 'id': 101}");
}

Test(authoring, the_demo_town_has_no_defect)
{
    const char *plan = daemon_file("town.svg", NULL);
    cr_assert_eq(FOOTING("inspect", "configs/demo.json", "--json", "--svg", plan), 0);
    cr_expect(daemon_logged("\"defects\":[]") && !daemon_logged("\"defects\":[{"));
    cr_expect(strstr(file_text(plan), ">sail loft</text>"));
}

Test(authoring, a_guest_climbs_from_the_street_to_the_loft_of_the_demos_inn)
{
    SERVE("configs/demo.json", "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    /* Parked, so that the landings at the heads of the stairs stay shut. */
    const cJSON *lifts = wire_call(wire, "elevator.list", "{" DEMO ", 'owner': 9001}");
    wire_call(wire, "elevator.set", "{" DEMO ", 'id': %.0f, 'mode': 'call'}",
              json_number(lifts, "elevators.0.id"));
    wire_call(wire, "body.spawn", "{" DEMO ", 'id': 1, 'position': [18.5, 0, 6]}");
    ASSERT_JSON(walk(wire, DEMO, 6, "5, 0, 0"), "{'room': 'hall'}");
    for (int storey = 1; storey <= 2; storey++) {
        walk(wire, DEMO, 4, "0, 0, -5");
        ASSERT_JSON(walk(wire, DEMO, 40, "5, 0, 0"), "{'position': [30.6, %d, 4]}", 3 * storey);
        walk(wire, DEMO, 4, "0, 0, 5");
        walk(wire, DEMO, 25, "-5, 0, 0");
    }
    walk(wire, DEMO, 8, "4.5, 0, 0");
    ASSERT_JSON(walk(wire, DEMO, 8, "0, 0, 5"), "{'room': 'dormitory'}");
    walk(wire, DEMO, 10, "5, 0, 0");
    walk(wire, DEMO, 19, "1, 1.5, 0");
    ASSERT_JSON(walk(wire, DEMO, 10, "2, 0, 0"), "{'room': 'loft', 'position': ['*', 8.5, 10]}");
}
