#include "bake/props/polytope.h"

#include <libqhull_r/libqhull_r.h>
#include <stdlib.h>
#include <string.h>

/* In metres. */
#define FLAT_HALF_THICKNESS 0.0005

void polytope_free(Polytope *polytope)
{
    free(polytope->points.items);
    free(polytope->facets.items);
    memset(polytope, 0, sizeof *polytope);
}

static bool copy_result(qhT *qh, const Points *points, Polytope *out)
{
    uint32_t *numbers = calloc(points->count, sizeof *numbers);
    bool ok = numbers != NULL;
    for (vertexT *vertex = qh->vertex_list; ok && vertex->next; vertex = vertex->next) {
        int source = qh_pointid(qh, vertex->point);
        numbers[source] = (uint32_t)out->points.count;
        ok = ARRAY_PUSH(&out->points, points->items[source]);
    }
    for (facetT *facet = qh->facet_list; ok && facet->next; facet = facet->next) {
        Facet own = {.normal = {facet->normal[0], facet->normal[1], facet->normal[2]}};
        for (int i = 0; i < 3; i++)
            own.corners[i] = numbers[qh_pointid(qh, ((vertexT *)facet->vertices->e[i].p)->point)];
        ok = ARRAY_PUSH(&out->facets, own);
    }
    free(numbers);
    return ok;
}

/* Replaces `out`. False, too, for points that have no volume. */
static bool run_qhull(const Points *points, Polytope *out)
{
    polytope_free(out);
    char options[] = "qhull Qt Pp Q12", complaints[256];
    FILE *unheard = points->count >= 4 ? fmemopen(complaints, sizeof complaints, "w") : NULL;
    if (!unheard)
        return false;
    qhT qh;
    qh_zero(&qh, unheard);
    bool ok = qh_new_qhull(&qh, 3, (int)points->count, (coordT *)points->items, False, options,
                           NULL, unheard) == 0 &&
              copy_result(&qh, points, out);
    qh_freeqhull(&qh, !qh_ALL);
    qh_memfreeshort(&qh, &(int){0}, &(int){0});
    fclose(unheard);
    return ok;
}

bool polytope_wrap(const Points *points, Polytope *out)
{
    if (run_qhull(points, out))
        return true;
    Points thick = {0};
    bool ok = ARRAY_RESERVE(&thick, 6 * points->count);
    for (; ok && thick.count < 6 * points->count; thick.count++)
        thick.items[thick.count] =
            vec3_add(points->items[thick.count / 6],
                     vec3_scale(axis_direction((int)(thick.count % 6)), FLAT_HALF_THICKNESS));
    ok = ok && run_qhull(&thick, out);
    free(thick.items);
    return ok;
}
