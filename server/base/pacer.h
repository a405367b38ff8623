/* Lets long work make way for other work. Whoever gives the pacer out sees to it that nothing which
 * the long work uses is touched meanwhile, so results don't depend on where it pauses. */
#ifndef FOOTING_BASE_PACER_H
#define FOOTING_BASE_PACER_H

typedef struct Pacer Pacer;
struct Pacer {
    void (*pause)(Pacer *pacer); /* NULL while nothing could run instead */
};

/* For each round of a loop that may be long. It usually returns at once. `pacer` may be NULL. */
static inline void pacer_pause(Pacer *pacer)
{
    if (pacer && pacer->pause)
        pacer->pause(pacer);
}

#endif
