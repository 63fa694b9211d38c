#include "cli/command.h"

static void print_help(FILE *out)
{
    static const char *const headings[GROUP_COUNT] = {
        [GROUP_TUNING] = "Tune a kernel",
        [GROUP_RESULTS] = "Use the results",
        [GROUP_STORES] = "Look after stores",
        [GROUP_FARM] = "Work with a farm",
    };
    fputs("usage: tune COMMAND [ARGUMENT]...\n\n"
          "Finds the fastest correct configuration of a kernel, and hands it to your build.\n",
          out);
    for (enum command_group group = 0; group < GROUP_COUNT; group++) {
        fprintf(out, "\n%s:\n", headings[group]);
        for (const struct command *const *command = commands; *command; command++) {
            if ((*command)->group == group) {
                fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->usage.summary);
            }
        }
    }
    fputs("\n`tune COMMAND --help` tells more.\n\n"
          "Example:\n  tune init kernel.c && tune run kernel.json && tune best kernel.json\n",
          out);
}

static int dispatch(const char *name, char *const *argv)
{
    struct suggestion suggestion = {.typed = name};
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            char program[64];
            snprintf(program, sizeof program, "tune %s", name);
            return program_run(program, &(*command)->usage, argv, (*command)->run);
        }
        suggestion_offer(&suggestion, (*command)->name);
    }
    fprintf(stderr, "tune: unknown command '%s'%s\n", name,
            suggestion.best ? suggestion_text(&suggestion).text : "; `tune --help` lists them");
    return ERROR_INPUT;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return ERROR_INPUT;
    }
    if (strcmp(argv[1], "--version") == 0) {
        puts("tune " TUNE_VERSION);
        return 0;
    }
    if (strcmp(argv[1], "help") == 0 && argc > 2) {
        return dispatch(argv[2], (char *[]){"--help", NULL});
    }
    if (strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 ||
        strcmp(argv[1], "-h") == 0) {
        print_help(stdout);
        return 0;
    }
    return dispatch(argv[1], argv + 2);
}
