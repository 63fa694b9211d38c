#include "tests/e2e/kernel.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static const char source[] = "#include <signal.h>\n"
                             "#include <unistd.h>\n"
                             "void k(float *y, const float *x)\n"
                             "{\n"
                             "    for (int i = 0; i < N; i++) y[i] = 2 * x[i];\n"
                             "    %s\n"
                             "}\n";

static void install_counting_compiler(void)
{
    char *folder = until_test_ends(getcwd(NULL, 0));
    write_file("bin/counting-cc",
               until_test_ends(xformat("#!/bin/sh\n"
                                       "case \"$*\" in *-DX=*k.c*) echo >>'%s/compiles';; esac\n"
                                       "exec cc \"$@\"\n",
                                       folder)));
    chmod("bin/counting-cc", 0755);
    setenv("PATH", until_test_ends(xformat("%s/bin:%s", folder, getenv("PATH"))), true);
}

void kernel_write(const char *statement, const char *keys)
{
    if (strstr(keys, COUNTING_COMPILER)) {
        install_counting_compiler();
    }
    write_file("k.c", until_test_ends(xformat(source, statement)));
    write_file("reference.c", until_test_ends(xformat(source, "")));
    write_json("k.json",
               until_test_ends(xformat("{'source': 'k.c', 'shape': {'N': 64}, %s, 'args': ["
                                       "{'name': 'y', 'type': 'float', 'size': 'N', 'role': 'out'},"
                                       "{'name': 'x', 'type': 'float', 'size': 'N'}]}",
                                       keys)));
}

const cJSON *kernel_run(int status, const char *options)
{
    return json_line(shell_expect(status, "tune run k.json --json %s", options).out, 0);
}

size_t trial_count(const cJSON *result)
{
    return cJSON_GetArraySize(json_at(result, "trials"));
}

const cJSON *trial_with(const cJSON *result, int x)
{
    const cJSON *trials = json_at(result, "trials");
    const cJSON *trial = trials->child;
    while (trial && number_at(trial, "config.X") != x) {
        trial = trial->next;
    }
    ck_assert_msg(trial, "no trial has X=%d", x);
    return trial;
}

size_t compile_count(void)
{
    return file_exists("compiles") ? count_lines(read_file("compiles")) : 0;
}
