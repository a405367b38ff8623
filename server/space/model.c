#include "space/model.h"

#include <stdlib.h>

void model_free(Model *model)
{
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
