/* The commands of `footing`. Each takes its own name as argv[0], reads its flags with getopt_long,
 * and returns the exit status. */
#ifndef FOOTING_CLI_COMMANDS_H
#define FOOTING_CLI_COMMANDS_H

#define DEFAULT_LISTEN "127.0.0.1:7400"
#define DEFAULT_ADMIN "127.0.0.1:7401"

enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
};

int serve_main(int argc, char **argv);
int bake_main(int argc, char **argv);
int inspect_main(int argc, char **argv);
int load_main(int argc, char **argv);
int replay_main(int argc, char **argv);
int tune_main(int argc, char **argv);

#endif
