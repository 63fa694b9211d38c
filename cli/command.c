#include "cli/command.h"

#define COMMAND(name) extern const struct command command_##name;
#include "cli/commands.inc"
#undef COMMAND

const struct command *const commands[] = {
#define COMMAND(name) &command_##name,
#include "cli/commands.inc"
    NULL,
};

static const char *const headings[GROUP_COUNT + 1] = {
    [GROUP_TUNING] = "Tune a kernel",
    [GROUP_RESULTS] = "Use the results",
    [GROUP_STORES] = "Look after stores",
    [GROUP_FARM] = "Work with a farm",
};

const struct program cli_program = {
    .name = "tune",
    .usage =
        {
            .operands = "COMMAND [ARGUMENT]...",
            .summary =
                "Finds the fastest correct configuration of a kernel, and hands it to your build.",
            .details = "`tune COMMAND --help` tells more.",
            .example = "tune init kernel.c && tune run kernel.json && tune best kernel.json",
        },
    .commands = commands,
    .headings = headings,
};
