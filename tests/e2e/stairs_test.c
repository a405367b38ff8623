#include <stdio.h>

#include "tests/support/wire.h"

TestSuite(stairs, .fini = daemon_finish);

#define HOUSE "'world': 'house'"

/* A hall, a flight that rises 2 m in 2.5 m under a 2 m ceiling, and a loft. Points are z, y. */
static void serve_flight(int steps)
{
    double profile[32][2] = {{0, 0}, {3, 0}};
    int count = 2;
    for (int i = 0; i < 2 * steps; i++, count++) {
        profile[count][0] = profile[count - 1][0] + (i % 2 ? 2.5 / steps : 0);
        profile[count][1] = profile[count - 1][1] + (i % 2 ? 0 : 2.0 / steps);
    }
    if (steps == 0)
        memcpy(profile[count++], (double[]){5.5, 2}, sizeof *profile);
    memcpy(profile[count++], (double[]){9, 2}, sizeof *profile);
    FILE *file = fopen(daemon_file("flight.obj", NULL), "w");
    cr_assert_not_null(file);
    for (int i = 0; i < count; i++) {
        fprintf(file, "v -2 %g %g\nv 2 %g %g\n", profile[i][1], profile[i][0], profile[i][1],
                profile[i][0]);
        if (i > 0)
            fprintf(file, "usemtl M[%s]\nf -4 -2 -1 -3\n",
                    i == 1 || i == count - 1 ? "ceiling=2.6" : "walkway=stairs,ceiling=2");
    }
    fclose(file);
    SERVE(daemon_file("house.json",
                      "{\"models\": {\"m\": {\"file\": \"flight.obj\"}}, \"buildings\":"
                      " [{\"id\": 9, \"model\": \"m\", \"position\": [0, 0, 0]}]}"),
          "--clock", "manual");
}

static void walk_up_and_down(void)
{
    Wire *wire = wire_open(served.rpc);
    wire_call(wire, "body.spawn", "{" HOUSE ", 'id': 1, 'position': [0, 0, 1]}");
    for (int seq = 1; seq <= 120; seq++) {
        wire_call(wire, "world.step", "{" HOUSE "}");
        wire_call(wire, "walk", "{" HOUSE ", 'rows': [[1, %d, 0, 50, 0, 0, %d]]}", seq,
                  seq <= 60 ? 3 : -3);
        if (seq % 60 == 0)
            cr_expect_float_eq(
                json_number(wire_call(wire, "body.get", "{" HOUSE ", 'id': 1}"), "position.2"),
                seq == 60 ? 8.6 : 0.4, 0.01);
    }
}

Test(stairs, a_body_fits_under_a_two_metre_ceiling_over_steps)
{
    serve_flight(10);
    walk_up_and_down();
}

Test(stairs, a_body_fits_under_a_two_metre_ceiling_over_a_ramp)
{
    serve_flight(0);
    walk_up_and_down();
}
