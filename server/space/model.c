#include "space/model.h"

#include <stdlib.h>

const char *const ELEVATOR_MODES[] = {"loop", "call", NULL};
const char *const MEDIUM_NAMES[] = {"none", "water", "ladder", NULL};
const char *const CRUSH_RULES[] = {"stop", "reverse", "continue", NULL};

static void elevator_free(Elevator *elevator)
{
    model_free(&elevator->car);
    space_free(&elevator->cage);
    for (size_t i = 0; i < elevator->stops.count; i++) {
        space_free(&elevator->stops.items[i].gate);
        space_free(&elevator->stops.items[i].sides);
    }
    free(elevator->stops.items);
}

void model_free(Model *model)
{
    for (size_t i = 0; i < model->elevators.count; i++)
        elevator_free(&model->elevators.items[i]);
    free(model->elevators.items);
    free(model->name);
    envelope_free(&model->envelope);
    space_free(&model->space);
    space_free(&model->footprint);
    free(model->outline.items);
    free(model->openings.items);
    free(model->ladders.items);
    free(model->defects.items);
    *model = (Model){0};
}
