/* An OpenGEX file, through the bake. */
#include "tests/fuzz/targets.h"
#include "tests/fuzz/tour.h"

void fuzz_opengex(const uint8_t *bytes, size_t size)
{
    tour_mesh("ogex", bytes, size);
}
