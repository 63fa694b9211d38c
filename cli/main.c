#include "cli/command.h"
#include "schema/store/lock_wait.h"

static void print_help(FILE *out)
{
    const struct usage *usage = &cli_program.usage;
    fprintf(out, "usage: tune %s\n\n%s\n", usage->operands, usage->summary);
    for (int group = 0; group < GROUP_COUNT; group++) {
        fprintf(out, "\n%s:\n", cli_program.headings[group]);
        for (const struct command *const *command = commands; *command; command++) {
            if ((*command)->group == group) {
                fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->usage.summary);
            }
        }
    }
    fprintf(out, "\n%s\n\nExample:\n  %s\n", usage->details, usage->example);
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
    lock_wait_report_to(stderr);
    return dispatch(argv[1], argv + 2);
}
