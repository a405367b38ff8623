/* Holds a source tree's includes to the table of layers in its docs/architecture.md. */
#ifndef FOOTING_TESTS_LAYERS_H
#define FOOTING_TESTS_LAYERS_H

/* A line for each fault in the tree at `root`, or "". The caller frees it. */
char *layers_faults(const char *root);

#endif
