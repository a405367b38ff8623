/* The scenes. Each is small, so that the search spends its rows where features meet. */
#include "base/array.h"
#include "tests/adversary/scene.h"

static void yard(Scene *scene)
{
    Part *level = scene_begin(scene, "yard", 20);
    part_block(level, (Area){2, -3, 2.1, 3}, 0, 4);
    part_block(level, (Area){-3, 3, 2.1, 3.1}, 0, 4);
    part_block(level, (Area){-3, 0, 0, 3}, 2.6, 2.7);
    part_block(level, (Area){0, -3, 2, -2}, 0, 1);
    part_slope(level, -8, -6, -4, 40, 3);
    scene_player(scene, vec3(0, 0, 0));
}

static void cellar(Scene *scene)
{
    Part *level = scene_begin(scene, "cellar", 0);
    part_block(level, (Area){-9, -9, 9, 9}, 2.9, 3);
    scene_player(scene, vec3(0, 0, 0));
}

static void tower(Scene *scene)
{
    Part *level = scene_begin(scene, "tower", 0);
    part_block(level, (Area){-1, -1, 1, 1}, 0, 30);
    part_block(level, (Area){9, -2, 12, 2}, 19.9, 20);
    scene_player(scene, vec3(0, 30, 0));
}

static void cliff(Scene *scene, const char *name, double degrees)
{
    Part *level = scene_begin(scene, name, degrees);
    part_slope(level, 1, -6, 6, degrees, 12);
    part_block(level, (Area){0, 6, 14, 6.2}, 0, 12);
    scene_player(scene, vec3(0, 0, 0));
}

static void cliff48(Scene *scene)
{
    cliff(scene, "cliff48", 48);
}

static void cliff52(Scene *scene)
{
    cliff(scene, "cliff52", 52);
}

static void cliff70(Scene *scene)
{
    cliff(scene, "cliff70", 70);
}

static void cliff85(Scene *scene)
{
    cliff(scene, "cliff85", 85);
}

static void slide(Scene *scene)
{
    Part *level = scene_begin(scene, "slide", 0);
    part_slope(level, -10, -4, 4, 50, 12);
    scene_player(scene, vec3(1, 12, 0));
}

static void trims(Scene *scene)
{
    Part *level = scene_begin(scene, "trims", 0);
    part_block(level, (Area){1, -4, 2, 4}, 0, 12);
    for (int i = 1; i <= 6; i++) {
        part_block(level, (Area){0.96, -4, 1, 0}, 1.5 * i - 0.1, 1.5 * i);
        part_block(level, (Area){0.945, 0, 1, 4}, 1.2 * i - 0.1, 1.2 * i);
    }
    scene_player(scene, vec3(0, 0, 0));
}

static void ladder(Scene *scene)
{
    scene_begin(scene, "ladder", 0);
    Part *barn = scene_part(scene, PART_BUILDING, vec3(0, 0, 0), 0);
    part_room(barn, (Area){0, -3, 6, 3}, 0, 0, "d.ww");
    part_room(barn, (Area){6, -3, 9, 3}, 12, 0, ".www");
    part_ladder(barn, 6, 0, 0, 12);
    scene_player(scene, vec3(1, 0, 0));
}

static void storeys(Part *house)
{
    for (int y = 0; y <= 6; y += 3) {
        part_room(house, (Area){0, 0, 4, 4}, y, 2.8, y == 0 ? "d.ww" : "w.ww");
        part_room(house, (Area){4, 2, 6, 4}, y, 2.8, ".w.w");
    }
    part_room(house, (Area){0, 4, 6, 6}, 0, 2.8, "wwww");
}

static void elevator(Scene *scene)
{
    scene_begin(scene, "elevator", 0);
    storeys(scene_part(scene, PART_BUILDING, vec3(0, 0, 0), 0));
    scene_elevator(scene, (Area){4, 0, 6, 2}, 1.5);
    scene_player(scene, vec3(2, 0, 1));
}

static void shaft(Scene *scene)
{
    scene_begin(scene, "shaft", 0);
    storeys(scene_part(scene, PART_BUILDING, vec3(0, 0, 0), 30));
    scene_elevator(scene, (Area){4, 0, 6, 2}, 3);
    scene_player(scene, vec3(3, 0, -5));
}

static void ferry(Scene *scene)
{
    scene_begin(scene, "ferry", 0);
    scene_boat(scene, (Course){.velocity = {2, 0, 0}});
    scene_player(scene, vec3(2, 0, 4));
}

static void swell(Scene *scene)
{
    scene_begin(scene, "swell", 0);
    scene_boat(scene, (Course){.swing = {0, 0.2, 0}, .period = 2});
    scene_player(scene, vec3(0, 0, 4));
}

static void harbour(Scene *scene)
{
    Part *level = scene_begin(scene, "harbour", 0);
    part_block(level, (Area){-2, -8, -1.9, -2.6}, 0, 5);
    part_block(level, (Area){2, -6, 5, -3.5}, 0, 5);
    scene_boat(scene, (Course){.swing = {5, 0.1, 0}, .period = 8});
    scene_player(scene, vec3(0, 0, -4));
}

static void quay(Scene *scene)
{
    Part *level = scene_begin(scene, "quay", 0);
    part_room(level, (Area){1, -6, 5, -2.1}, 0, 12, "wwww");
    part_room(level, (Area){-6, -7, -3, -3}, 0, 12, "wwww");
    scene_boat(scene, (Course){.swing = {10, 0, 0}, .period = 6, .held_s = 0.3});
    scene_player(scene, vec3(-1, 0, -3));
}

static void pen(Scene *scene)
{
    Part *level = scene_begin(scene, "pen", 0);
    for (int i = 0; i < 7; i++)
        part_block(level, (Area){1, -2.4 - 0.5 * i, 1.1, -2.1 - 0.5 * i}, 0, 12);
    part_room(level, (Area){1, -5.3, 6, -2.2}, 0, 12, ".www");
    part_seal(level, (Area){1.1, -5.3, 6, -2.2}, 12);
    scene_boat(scene, (Course){.swing = {8, 0, 0}, .period = 8});
    scene_player(scene, vec3(-1, 0, -3));
}

static void liner(Scene *scene)
{
    scene_begin(scene, "liner", 0);
    Part *hull = scene_part(scene, PART_VEHICLE, vec3(0, 0.3, 0), 0);
    storeys(hull);
    hull->course = (Course){.velocity = {0, 0, 2}, .swing = {0, 0.2, 0}, .period = 3};
    scene_elevator(scene, (Area){4, 0, 6, 2}, 2);
    scene_player(scene, vec3(-1, 0, 4));
}

static void carousel(Scene *scene)
{
    scene_begin(scene, "carousel", 0);
    scene_boat(scene, (Course){.turn = 30});
    scene_player(scene, vec3(0, 0, -6));
}

static void airship(Scene *scene)
{
    scene_begin(scene, "airship", 0);
    scene_boat(scene, (Course){.swing = {0, -3, 0}, .period = 8})->position.y = 3.3;
    scene_player(scene, vec3(0, 0, -4));
}

static void convoy(Scene *scene)
{
    scene_begin(scene, "convoy", 0);
    scene_boat(scene, (Course){.velocity = {3, 0, 0}, .held_s = 0.8});
    scene_boat(scene, (Course){.velocity = {3, 0, 0}, .swing = {4, 0, 0}, .period = 6})
        ->position.z = -6;
    scene_player(scene, vec3(0, 0, -3));
}

static void galleon(Scene *scene)
{
    scene_begin(scene, "galleon", 0);
    Part *hull = scene_part(scene, PART_VEHICLE, vec3(0, 0.3, 0), 0);
    part_room(hull, (Area){-3, -2, 2, 2}, 0, 0, "o.oo");
    part_room(hull, (Area){2, -2, 4, 2}, 6, 0, ".ooo");
    part_ladder(hull, 2, 0, 0, 6);
    hull->course = (Course){.velocity = {2, 0, 0}, .swing = {0, 0.2, 0}, .period = 3};
    scene_impulse(scene, vec3(0, 4, 8));
    scene_player(scene, vec3(0, 0, -4));
}

static void platforms(Scene *scene)
{
    Part *level = scene_begin(scene, "platforms", 0);
    part_block(level, (Area){-1, 3, 1, 5}, 4, 4.1);
    scene_box(scene, PART_OBJECT, vec3(0, 0.5, -2), vec3(1, 0.1, 1))->course =
        (Course){.swing = {4, 0, 0}, .period = 5};
    scene_box(scene, PART_OBJECT, vec3(0, 1.7, 3), vec3(1, 0.1, 1))->course =
        (Course){.swing = {0, -1.5, 0}, .period = 6};
    scene_player(scene, vec3(0, 0, 0));
}

static void doors(Scene *scene)
{
    Part *level = scene_begin(scene, "doors", 0);
    part_block(level, (Area){1, -6, 1.2, -1}, 0, 4);
    part_block(level, (Area){1, 1, 1.2, 6}, 0, 4);
    scene_box(scene, PART_OBJECT, vec3(1.1, 2, 0), vec3(0.05, 2, 1))->course =
        (Course){.there_s = 1, .gone_s = 0.5};
    scene_box(scene, PART_OBJECT, vec3(-2, 2, 0), vec3(0.05, 2, 1))->course =
        (Course){.swing = {0, 0, 2}, .period = 3};
    scene_player(scene, vec3(0, 0, 0));
}

static void blocks(Scene *scene)
{
    scene_begin(scene, "blocks", 0);
    for (int i = 0; i < 3; i++)
        scene_box(scene, PART_OBJECT, vec3(1.5 * (i + 1), 1 + 1.5 * i, 0), vec3(0.6, 0.25, 0.6))
            ->course = (Course){.there_s = 2 + 0.5 * i, .gone_s = 4};
    scene_player(scene, vec3(0, 0, 0));
}

/* A room of objects at rest, whose walls, roof and step come and go at their own times. */
static void base(Scene *scene)
{
    scene_begin(scene, "base", 0);
    scene_box(scene, PART_OBJECT, vec3(7.9, 1.5, 0), vec3(0.1, 1.5, 2))->course =
        (Course){.there_s = 3, .gone_s = 1};
    scene_box(scene, PART_OBJECT, vec3(6.5, 1.5, 2), vec3(1.5, 1.5, 0.1))->course =
        (Course){.there_s = 5, .gone_s = 0.2};
    scene_box(scene, PART_OBJECT, vec3(7, 3.05, 0), vec3(2, 0.05, 2))->course =
        (Course){.there_s = 4, .gone_s = 2};
    scene_box(scene, PART_OBJECT, vec3(4, 0.75, -1), vec3(1, 0.75, 1))->course =
        (Course){.there_s = 7, .gone_s = 1.5};
    scene_player(scene, vec3(6.5, 0, 0));
}

static void crates(Scene *scene)
{
    Part *level = scene_begin(scene, "crates", 0);
    part_block(level, (Area){4, -4, 4.1, 4}, 0, 6);
    scene_box(scene, PART_CRATE, vec3(2, 0.5, 0), vec3(0.5, 0.5, 0.5));
    scene_box(scene, PART_CRATE, vec3(2, 0.9, 2), vec3(0.4, 0.9, 0.4));
    scene_player(scene, vec3(0, 0, 0));
}

static void impulses(Scene *scene)
{
    Part *level = scene_begin(scene, "impulses", 0);
    part_block(level, (Area){6, 2, 6.1, 8}, 0, 15);
    scene_impulse(scene, vec3(12, 8, 0));
    scene_impulse(scene, vec3(0, 0, 14));
    scene_impulse(scene, vec3(0, 7, 0));
    scene_player(scene, vec3(0, 0, 0));
}

static void pair(Scene *scene)
{
    scene_begin(scene, "pair", 0);
    scene_player(scene, vec3(0, 0, 0));
    scene_player(scene, vec3(1, 0, 0));
}

static void huddle(Scene *scene)
{
    Part *level = scene_begin(scene, "huddle", 0);
    part_block(level, (Area){1, -3, 1.1, 3}, 0, 9);
    part_block(level, (Area){-3, 1, 1, 1.1}, 0, 9);
    scene_player(scene, vec3(0.5, 0, 0.5));
    scene_player(scene, vec3(-0.4, 0, 0.5));
}

bool scene_build(size_t number, Scene *scene)
{
    static SceneBuilder *const builders[] = {
        yard,   cellar, tower,    cliff48,  cliff52, cliff70, cliff85,   slide,
        trims,  ladder, elevator, shaft,    ferry,   swell,   harbour,   quay,
        pen,    liner,  carousel, airship,  convoy,  galleon, platforms, doors,
        blocks, base,   crates,   impulses, pair,    huddle};
    if (number >= COUNT_OF(builders) + MOVE_SCENE_COUNT)
        return false;
    (number < COUNT_OF(builders) ? builders[number]
                                 : MOVE_SCENES[number - COUNT_OF(builders)])(scene);
    scene_end(scene);
    return true;
}
