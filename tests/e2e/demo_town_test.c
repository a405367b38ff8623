/* Inspects the demo town, and walks through it. */
#include <string.h>

#include "tests/support/wire.h"

#define DEMO "'world': 'demo'"

TestSuite(demo_town, .fini = daemon_finish);

/* Walks body 1 for so many tenths of a second, and says where it ends. */
static const cJSON *walk(Wire *wire, int tenths, const char *velocity)
{
    static int seq;
    for (int i = 0; i < tenths; i++) {
        wire_call(wire, "world.step", "{" DEMO ", 'ticks': 2}");
        wire_call(wire, "walk", "{" DEMO ", 'rows': [[1, %d, 0, 100, %s]]}", ++seq, velocity);
    }
    return wire_call(wire, "body.get", "{" DEMO ", 'id': 1}");
}

Test(demo_town, the_demo_town_has_no_defect)
{
    const char *plan = daemon_file("town.svg", NULL);
    cr_assert_eq(FOOTING("inspect", "configs/demo.json", "--json", "--svg", plan), 0);
    cr_expect(daemon_logged("\"defects\":[]") && !daemon_logged("\"defects\":[{"));
    cr_expect(strstr(file_text(plan), ">sail loft</text>"));
}

Test(demo_town, a_guest_climbs_from_the_street_to_the_loft_of_the_demos_inn)
{
    SERVE("configs/demo.json", "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    /* Parked, so that the landings at the heads of the stairs stay shut. */
    const cJSON *lifts = wire_call(wire, "elevator.list", "{" DEMO ", 'owner': 9001}");
    wire_call(wire, "elevator.set", "{" DEMO ", 'id': %.0f, 'mode': 'call'}",
              json_number(lifts, "elevators.0.id"));
    wire_call(wire, "body.spawn", "{" DEMO ", 'id': 1, 'position': [18.5, 0, 6]}");
    ASSERT_JSON(walk(wire, 6, "5, 0, 0"), "{'room': 'hall'}");
    for (int storey = 1; storey <= 2; storey++) {
        walk(wire, 4, "0, 0, -5");
        ASSERT_JSON(walk(wire, 40, "5, 0, 0"), "{'position': [30.6, %d, 4]}", 3 * storey);
        walk(wire, 4, "0, 0, 5");
        walk(wire, 25, "-5, 0, 0");
    }
    walk(wire, 8, "4.5, 0, 0");
    ASSERT_JSON(walk(wire, 8, "0, 0, 5"), "{'room': 'dormitory'}");
    walk(wire, 10, "5, 0, 0");
    walk(wire, 19, "1, 1.5, 0");
    ASSERT_JSON(walk(wire, 10, "2, 0, 0"), "{'room': 'loft', 'position': ['*', 8.5, 10]}");
}
