#include <unistd.h>

#include "tests/support/wire.h"

#define TOWN "../shared/levels/town_model.gltf"
#define IN_TOWN "'world': 'town_model'"

TestSuite(engine_levels, .fini = daemon_finish);

Test(engine_levels, a_body_walks_on_the_godot_towns_box_of_ground)
{
    if (access(TOWN, R_OK))
        cr_skip_test("%s is absent", TOWN);
    SERVE(TOWN, "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    wire_call(wire, "body.spawn", "{" IN_TOWN ", 'id': 1, 'position': [300, 0.5, 300]}");
    for (int seq = 1; seq <= 40; seq++) {
        wire_call(wire, "world.step", "{" IN_TOWN "}");
        wire_call(wire, "walk", "{" IN_TOWN ", 'rows': [[1, %d, 0, 50, 3, 0, 0]]}", seq);
    }
    ASSERT_JSON(wire_call(wire, "body.get", "{" IN_TOWN ", 'id': 1}"),
                "{'position': [306, 0, 300]}");
}
