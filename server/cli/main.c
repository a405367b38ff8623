/* Finds the command that the first argument names. */
#include <stdio.h>

#include "cli/commands.h"
#include "service/service.h"

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *job;
} COMMANDS[] = {
    {"serve", serve_main, "Serve levels as worlds"},
    {"bake", bake_main, "Precompute a world into one file that opens quickly"},
    {"inspect", inspect_main, "Report what a level holds, and each defect with its place"},
    {"load", load_main, "Run bots against a daemon, and report speed and verdicts"},
    {"replay", replay_main, "Run recorded calls again, and compare the results"},
    {"tune", tune_main, "Find the settings under which a playtest stands"},
};

static void print_help(FILE *out)
{
    fputs("Usage: footing COMMAND [ARGUMENT...]\n\n"
          "A collision authority for multiplayer games.\n\n",
          out);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(out, "  %-9s%s\n", COMMANDS[i].name, COMMANDS[i].job);
    fputs("\n`footing COMMAND --help` describes one, and `footing --version` prints the version.\n",
          out);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return STATUS_USAGE;
    }
    const char *word = argv[1];
    /* `footing help COMMAND` is `footing COMMAND --help`. */
    if (argc == 3 && strcmp(word, "help") == 0) {
        word = argv[1] = argv[2];
        argv[2] = "--help";
    }
    if (strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0) {
        print_help(stdout);
        return STATUS_DONE;
    }
    if (strcmp(word, "--version") == 0) {
        puts("footing " FOOTING_VERSION);
        return STATUS_DONE;
    }
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        if (strcmp(word, COMMANDS[i].name) == 0)
            return COMMANDS[i].run(argc - 1, argv + 1);
    fprintf(stderr, "footing: unknown command \"%s\"; `footing --help` lists them\n", word);
    return STATUS_USAGE;
}
