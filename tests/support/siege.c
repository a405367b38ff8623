#include "tests/support/siege.h"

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
