#include "tests/worker/command/commands.h"

#include <sys/stat.h>

#include "base/alloc.h"

void command_write(const char *keys)
{
    write_json("c.json",
               until_test_ends(xformat("{'name': 'c', 'language': 'command', %s}", keys)));
}

void script_write(const char *path, const char *body)
{
    write_file(path, until_test_ends(xformat("#!/bin/sh\n%s\n", body)));
    chmod(path, 0700);
}

const cJSON *command_tune(int status, const char *options)
{
    return json_line(shell_expect(status, "tune run c.json --json %s", options).out, 0);
}

const cJSON *command_trial(const cJSON *result, int x)
{
    const cJSON *trial;
    cJSON_ArrayForEach(trial, json_at(result, "trials")) {
        if (number_at(trial, "config.X") == x) {
            return trial;
        }
    }
    ck_abort_msg("no trial has X=%d", x);
    return NULL;
}
