#include "tests/support/siege.h"

#include <stdio.h>
#include <stdlib.h>

Vec3 siege_scatter(Random *dice, double across, double low, double high)
{
    double x = random_between(dice, -across, across), y = random_between(dice, low, high);
    return vec3(x, y, random_between(dice, -across, across));
}

void siege_choose_body(Random *dice)
{
    static const double jumps[] = {5, 5, 15, 60};
    stage.settings.jump_speed = jumps[random_below(dice, COUNT_OF(jumps))];
    stage.settings.fly = random_below(dice, 8) == 0;
    stage.settings.radius = random_between(dice, 0.25, 0.5);
    stage.settings.height = random_between(dice, 1, 2);
}

void siege_report(const char *name, size_t rows, size_t crossings, size_t stopped)
{
    if (getenv("FOOTING_HOSTILE_ROWS"))
        printf("%-34s %zu rows, %zu crossings; %zu stopped by a wall\n", name, rows, crossings,
               stopped);
    fflush(stdout);
    cr_expect_eq(crossings, 0, "%zu rows crossed a wall", crossings);
    cr_expect_geq(stopped * 10, rows, "only %zu rows were stopped by a wall", stopped);
}
