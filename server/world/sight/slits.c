#include "world/sight/slits.h"

/* In metres: above a face's rounding, and no wider than a crack. */
#define STAND_OFF 0.001
/* The cosine within which two sides of a gap run the same way. */
#define PARALLEL 0.9

static bool meets_plane(const Reach *reach, Vec3 point, Vec3 normal)
{
    const Leeway *leeway = &reach->leeway;
    double across = vec2_length(vec2_of(normal)) * leeway->radius,
           apart = vec3_dot(normal, vec3_sub(vec2_at(leeway->centre, reach->eye.y), point));
    if (fabs(apart) > across + fabs(normal.y) * (leeway->high - leeway->low))
        return false;
    Span span = reach_span(reach, normal, point);
    return span.enter < 0 && span.leave > 0;
}

static bool is_known(const Slits *slits, Vec3 point, Vec3 normal)
{
    for (const Slit *slit = slits->items; slit < slits->items + slits->count; slit++)
        if (fabs(vec3_dot(slit->normal, normal)) > PARALLEL &&
            fabs(fabs(vec3_dot(slit->normal, vec3_sub(point, slit->point))) - slit->width / 2) <=
                STAND_OFF)
            return true;
    return false;
}

void slits_notice(Slits *slits, CoverSearch *search, Vec3 point, Vec3 front)
{
    const Reach *first = slits->reaches[0], *second = slits->reaches[1];
    if (slits->count > MAX_SLITS || !meets_plane(first, point, front) ||
        !meets_plane(second, point, front) || is_known(slits, point, front))
        return;
    /* A gap that is wider than the eyes are apart has one of them before it. */
    double widest = lesser(first->leeway.radius, second->leeway.radius);
    CoverRay ray = {vec3_add(point, vec3_scale(front, STAND_OFF)), vec3_scale(front, widest),
                    .wants_first = true};
    Cover other;
    double width = cover_find(search, &ray, &other) * widest + STAND_OFF;
    if (width > widest || fabs(vec3_dot(other.face.normal, front)) < PARALLEL)
        return;
    if (slits->count < MAX_SLITS)
        slits->items[slits->count] =
            (Slit){vec3_add(point, vec3_scale(front, width / 2)), front, width};
    slits->count++;
}

bool slit_eye(const Slit *slit, CoverSearch *search, const Reach *reach, Vec3 *eye)
{
    Span span = reach_span(reach, slit->normal, slit->point);
    double apart = vec3_dot(slit->normal, vec3_sub(reach->eye, slit->point));
    Vec3 step = vec3_scale(slit->normal, clamp(0, span.enter, span.leave) - apart);
    Cover cover;
    *eye = vec3_add(reach->eye, step);
    return cover_find(search, &(CoverRay){.from = reach->eye, .delta = step}, &cover) > 1;
}
