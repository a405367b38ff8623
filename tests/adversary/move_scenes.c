/* The scenes of docs/moves.md, and of roofs. */
#include "base/array.h"
#include "tests/adversary/scene.h"

static const Traits WATER = {.medium = FOOTING_MEDIUM_WATER},
                    LADDER = {.medium = FOOTING_MEDIUM_LADDER}, ONE_WAY = {.one_way = true};

static Part *platform(Scene *scene, Area plan, double top, Course course)
{
    Part *slab = scene_object(scene, plan, top - 0.2, top, (Traits){.carries = true});
    slab->course = course;
    return slab;
}

static void pad(Scene *scene, Area plan, Vec3 launch)
{
    scene_object(scene, plan, 0, 0.1, (Traits){.launch = launch});
}

/* Two sealed rooms, with a gap between them that has no floor. */
static Part *sealed_house(Scene *scene)
{
    Part *house = scene_part(scene, PART_BUILDING, vec3(0, 0, 0), 0);
    part_room(house, (Area){1, -4, 4, -1}, 0, 2.6, "wwww");
    part_room(house, (Area){1, 1, 4, 4}, 0, 2.2, "wwww");
    return house;
}

static void cottage(Scene *scene)
{
    part_block(scene_begin(scene, "cottage", 0), (Area){-1, 1, 0.9, 3}, 0, 1);
    sealed_house(scene);
    scene_player(scene, vec3(0, 0, -1));
}

static void rooftop(Scene *scene)
{
    part_block(scene_begin(scene, "rooftop", 0), (Area){-2, 1, 0.5, 3}, 0, 4);
    part_room(sealed_house(scene), (Area){4, -4, 7, 4}, 0, 0, "wdww");
    pad(scene, (Area){-2, -3, 0, -1}, vec3(2, 10, 0));
    scene_player(scene, vec3(-1, 4, 2));
}

static void slab(Scene *scene)
{
    Part *level = scene_begin(scene, "slab", 0);
    part_room(level, (Area){14, 2.1, 40, 6}, 0, 12, "wwww");
    part_block(level, (Area){20, -3, 20.1, 0}, 0.8, 12);
    platform(scene, (Area){-2, -2, 2, 2}, 0.5, (Course){.velocity = {7, 0, 0}});
    scene_player(scene, vec3(0, 0.5, 0));
}

static void bystander(Scene *scene)
{
    scene_begin(scene, "bystander", 0);
    platform(scene, (Area){-60, -2, 2, 2}, 3.5, (Course){.velocity = {7, 0, 0}});
    platform(scene, (Area){-2, 4, 2, 6}, 2.5, (Course){.velocity = {0, 1, 0}});
    scene_player(scene, vec3(0, 0, 3));
}

/* The slab slides under a sealed pen, whose walls scrape its rider off. */
static void shuttle(Scene *scene)
{
    Part *level = scene_begin(scene, "shuttle", 0);
    part_room(level, (Area){3, -1, 6, 4}, 0.7, 12, "wwww");
    part_block(level, (Area){-4.1, -4, -4, 1}, 0.7, 12);
    platform(scene, (Area){-1.5, -1.5, 1.5, 1.5}, 0.5, (Course){.swing = {7, 0, 0}, .period = 7});
    scene_player(scene, vec3(0, 0, -3));
}

static void hoist(Scene *scene)
{
    Part *level = scene_begin(scene, "hoist", 0);
    part_room(level, (Area){0, -3, 4, 3}, 5, 12, "wwww");
    part_block(level, (Area){-2.2, -3, -2.1, 3}, 0, 14);
    platform(scene, (Area){-2, -1, 2, 1}, 2.5, (Course){.swing = {0, 2.2, 0}, .period = 5});
    scene_player(scene, vec3(-1, 2.5, 0));
}

static void relay(Scene *scene)
{
    scene_begin(scene, "relay", 0);
    scene_boat(scene, (Course){.swing = {4, 0, 0}, .period = 6});
    platform(scene, (Area){-2, -5, 1, -2.2}, 0.5, (Course){.swing = {-5, 0, 0}, .period = 5});
    platform(scene, (Area){-2, -8, 1, -5.2}, 1.6, (Course){.swing = {3, 1.2, 0}, .period = 4});
    scene_player(scene, vec3(0, 0.5, -3));
}

static void tandem(Scene *scene)
{
    part_block(scene_begin(scene, "tandem", 0), (Area){4, -3, 4.1, 3}, 1.6, 9);
    platform(scene, (Area){-2, -1, 2, 1}, 1, (Course){.swing = {4, 0.5, 0}, .period = 5});
    scene_player(scene, vec3(-0.5, 1, 0));
    scene_player(scene, vec3(0.5, 1, 0));
}

static void pads(Scene *scene)
{
    Part *level = scene_begin(scene, "pads", 0);
    part_block(level, (Area){-3, 4, 3, 4.1}, 0, 20);
    part_block(level, (Area){2, 0, 4, 4}, 3.9, 4);
    pad(scene, (Area){-1, -1, 1, 1}, vec3(0, 10, 4));
    pad(scene, (Area){-5, -1, -4, 1}, vec3(-12, 3, 0));
    scene_object(scene, (Area){-1, -5, 1, -3}, 12, 12.1, (Traits){.launch = {0, 10, 0}});
    scene_impulse(scene, vec3(0, 6, 0));
    scene_player(scene, vec3(-2, 0, 0));
}

static void winds(Scene *scene)
{
    part_slope(scene_begin(scene, "winds", 0), 4, -6, 6, 70, 14);
    scene_object(scene, (Area){-4, -1, -2, 1}, 0, 4,
                 (Traits){.launch = {0, 7, 0}, .is_volume = true});
    scene_object(scene, (Area){1, -3, 6, 0}, 0, 5, (Traits){.flow = {0, 3, 0}, .is_volume = true});
    scene_object(scene, (Area){-6, 2, 3, 5}, 0, 3, (Traits){.flow = {-8, 0, 0}, .is_volume = true});
    scene_player(scene, vec3(0, 0, 0));
}

static void belts(Scene *scene)
{
    part_room(scene_begin(scene, "belts", 0), (Area){6, 1, 9, 4}, 0, 12, "wwww");
    scene_object(scene, (Area){-6, -3, 6, -1}, 0, 0.2, (Traits){.flow = {8, 0, 0}});
    scene_object(scene, (Area){-6, 1, 6, 3}, 0, 0.2, (Traits){.flow = {4, 0, 0}});
    scene_object(scene, (Area){-9, -3, -7, 3}, 0, 3, (Traits){.flow = {0, 0, 9}});
    scene_player(scene, vec3(0, 0, 0));
}

static void shelves(Scene *scene)
{
    scene_begin(scene, "shelves", 0);
    scene_object(scene, (Area){-3, -3, 3, 3}, 1, 1.2, ONE_WAY);
    scene_object(scene, (Area){-2, -2, 2, 2}, 1.4, 2.4, ONE_WAY);
    scene_object(scene, (Area){-2, -2, 2, 2}, 3, 9, ONE_WAY);
    scene_object(scene, (Area){3, -1, 5, 1}, 1.4, 1.5, (Traits){.one_way = true, .carries = true})
        ->course = (Course){.swing = {0, 1.2, 2}, .period = 4};
    scene_player(scene, vec3(0, 0, 0));
}

static void pool(Scene *scene)
{
    Part *level = scene_begin(scene, "pool", 0);
    part_slope(level, 2, -9, 9, 30, 6.5);
    part_block(level, (Area){-4, 2, -1, 4}, 0, 18);
    part_block(level, (Area){-4, -6, -1, -4}, 0, 7);
    scene_object(scene, (Area){-30, -30, 14, 30}, -1, 6, WATER);
    scene_player(scene, vec3(-2, 7, -4.5));
}

static void river(Scene *scene)
{
    part_block(scene_begin(scene, "river", 0), (Area){-3, -7, 3, -6}, 0, 14);
    scene_boat(scene, (Course){.swing = {4, 0.2, 0}, .period = 7})->position.y = 3.3;
    scene_object(scene, (Area){-20, -6, 20, 6}, -1, 3,
                 (Traits){.medium = FOOTING_MEDIUM_WATER, .flow = {3, 0, 0}});
    scene_object(scene, (Area){-1, -6, 0, -5.8}, 2, 7, LADDER);
    scene_impulse(scene, vec3(0, 6, 6));
    scene_player(scene, vec3(5, 0, -7));
}

static void puddles(Scene *scene)
{
    part_block(scene_begin(scene, "puddles", 0), (Area){2, -3, 3, 3}, 0, 25);
    scene_object(scene, (Area){-4, -3, 0, 0}, -1, 0.3, WATER);
    scene_object(scene, (Area){0, 1, 2, 3}, -1, 5, WATER);
    scene_object(scene, (Area){-4, 1, -1, 3}, 14, 17, WATER);
    scene_player(scene, vec3(1, 0, -1));
}

static void rungs(Scene *scene)
{
    part_block(scene_begin(scene, "rungs", 0), (Area){2, -4, 4, 4}, 0, 20);
    scene_object(scene, (Area){1.8, -0.5, 2, 0.5}, 0, 6, LADDER);
    scene_object(scene, (Area){1.8, 2, 2, 3}, 15, 20, LADDER);
    scene_object(scene, (Area){-3, -0.5, -2.9, 0.5}, 0, 5,
                 (Traits){.medium = FOOTING_MEDIUM_LADDER, .flow = {0, 1, 0}});
    scene_player(scene, vec3(0, 0, 0));
}

static void doubles(Scene *scene)
{
    Part *level = scene_begin(scene, "doubles", 0);
    part_slope(level, 2, -6, 0, 70, 14);
    part_block(level, (Area){2, 0, 8, 4}, 0, 14);
    part_block(level, (Area){1.96, 0, 2, 4}, 2.9, 3);
    part_block(level, (Area){-4, -2, -2, 2}, 0, 3);
    scene_impulse(scene, vec3(0, 5, 0));
    scene->settings = "air_jumps=2";
    scene_player(scene, vec3(0, 0, 0));
}

static void tuck(Scene *scene)
{
    Part *level = scene_begin(scene, "tuck", 0);
    part_block(level, (Area){2, -3, 4, 3}, 0, 12);
    part_room(level, (Area){-5, -3, -1, 0}, 2, 12, "wwww");
    scene_object(scene, (Area){-4, 1, -1, 4}, 0.9, 1, ONE_WAY);
    scene->anchors_head = true;
    scene_player(scene, vec3(0, 0, 0));
}

static void knocks(Scene *scene)
{
    part_block(scene_begin(scene, "knocks", 0), (Area){-4, -4, -3.9, 4}, 0, 9);
    scene_impulse(scene, vec3(14, 3, 0));
    scene_impulse(scene, vec3(0, 0, 20));
    scene_impulse(scene, vec3(0, 9, 0));
    scene->enforces = true;
    scene_player(scene, vec3(0, 0, 0));
}

static void volleys(Scene *scene)
{
    scene_begin(scene, "volleys", 0);
    scene_impulse(scene, vec3(6, 0, 0));
    scene_impulse(scene, vec3(4, 1.5, 0));
    scene_impulse(scene, vec3(0, 3, 0));
    scene->stacks_impulses = true;
    scene_player(scene, vec3(-60, 0, 0));
}

/* Each of these comes and goes, or moves. */
static void mirages(Scene *scene)
{
    scene_begin(scene, "mirages", 0);
    scene_object(scene, (Area){1, -1, 3, 1}, 0, 0.1, (Traits){.launch = {3, 9, 0}})->course =
        (Course){.there_s = 1, .gone_s = 5};
    scene_object(scene, (Area){-4, -1, -2, 1}, 0, 9, WATER)->course =
        (Course){.there_s = 3, .gone_s = 5};
    scene_object(scene, (Area){-0.5, 2, 0.5, 2.1}, 0, 12, LADDER)->course =
        (Course){.there_s = 2, .gone_s = 5};
    scene_object(scene, (Area){-2, -5, 2, -2}, 0, 4,
                 (Traits){.flow = {0, 12, 0}, .is_volume = true})
        ->course = (Course){.swing = {6, 0, 0}, .period = 6};
    scene_player(scene, vec3(0, 0, 0));
}

static void arcade(Scene *scene)
{
    part_room(scene_begin(scene, "arcade", 0), (Area){-6, -2, -3, 2}, 0, 12, "wwww");
    scene_object(scene, (Area){-4, -1, -3.5, 1}, 0, 2, (Traits){.launch = {14, 6, 0}});
    scene_object(scene, (Area){2, -1, 2.5, 1}, 0, 2, (Traits){.launch = {-12, 0, 0}});
    scene_object(scene, (Area){-2, 2, 6, 4}, 0, 0.2, (Traits){.flow = {2, 2, 0}});
    scene_player(scene, vec3(0, 0, 0));
}

static void put_aboard(Part *object, size_t vehicle)
{
    object->kind = PART_OBJECT;
    object->parent = vehicle;
}

static void funfair(Scene *scene)
{
    scene_begin(scene, "funfair", 0);
    Part *deck = scene_part(scene, PART_VEHICLE, vec3(0, 0.3, 0), 0);
    part_room(deck, (Area){-4, -3, 4, 3}, 0, 0, "oooo");
    deck->course = (Course){.velocity = {2, 0, 0}};
    put_aboard(scene_object(scene, (Area){-3, -2, -2, -1}, 0, 0.1, (Traits){.launch = {0, 8, 0}}),
               1);
    put_aboard(scene_object(scene, (Area){-3, 1, 3, 2}, 0, 0.1, (Traits){.flow = {4, 0, 0}}), 1);
    scene_impulse(scene, vec3(0, 3, 12));
    scene->settings = "air_jumps=1";
    scene->anchors_head = scene->enforces = true;
    scene_player(scene, vec3(2, 0, -4));
}

SceneBuilder *const MOVE_SCENES[] = {cottage, rooftop, slab,    bystander, shuttle, hoist,
                                     relay,   tandem,  pads,    winds,     belts,   shelves,
                                     pool,    river,   puddles, rungs,     doubles, tuck,
                                     knocks,  funfair, volleys, mirages,   arcade};
const size_t MOVE_SCENE_COUNT = COUNT_OF(MOVE_SCENES);
