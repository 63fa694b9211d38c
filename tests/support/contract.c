#include "tests/support/contract.h"

// `salt` keeps the right candidates from being twins, which would be measured only once.
#define KERNEL                                                                                \
    "'entry': 'twice', 'reference': 'plain.c', 'args': ["                                     \
    "{'name': 'out', 'type': 'float', 'size': 256, 'role': 'out'},"                           \
    "{'name': 'in', 'type': 'float', 'size': 256}, {'name': 'salt', 'type': 'int', 'value': " \
    "'CASE'}]"
#define GPU_KERNEL KERNEL ", 'global': [256], 'local': [32]"

const struct contract contracts[] = {
    {"C", "'source': 'twice.c', " KERNEL, .is_light = true},
    {"C with clang", "'source': 'twice.c', 'compiler': 'clang', " KERNEL, .is_light = false},
    {"C++", "'source': 'twice.cc', " KERNEL, .is_light = false},
    {"Fortran", "'source': 'twice.f90', " KERNEL, .is_light = false},
    {"OpenCL", "'source': 'twice.cl', " GPU_KERNEL, .is_light = false},
    {"CUDA", "'source': 'twice.cu', " GPU_KERNEL, .needs_cuda = true},
    {"a command",
     "'language': 'command', 'build': ['test', '{CASE}', '!=', '3'], "
     "'run': ['sh', 'twice.sh', '{CASE}'], 'check': ['grep', '-qx', '42']",
     .is_light = true},
};

const int contract_count = COUNT_OF(contracts);

void contract_check(const struct contract *backend)
{
    static const char *const statuses[] = {"ok",    "wrong", "ok",      "build_error", "ok",
                                           "crash", "ok",    "timeout", "ok"};
    shell_expect(0, "cp '" SOURCE_DIR "'/tests/support/contract/* .");
    write_json("k.json", until_test_ends(xformat(
                             "{'name': 'k', 'knobs': {'CASE': 'list(range(9))'}, 'timeout': 3, %s}",
                             backend->members)));
    struct ran ran = shell_expect(0, "tune run k.json --strategy exhaustive --no-cutoff --json %s",
                                  backend->options ? backend->options : "");
    const cJSON *trials = json_at(json_line(ran.out, 0), "trials");
    const cJSON *trial;
    ck_assert_int_eq(cJSON_GetArraySize(trials), COUNT_OF(statuses));
    cJSON_ArrayForEach(trial, trials) {
        int number = (int)number_at(trial, "config.CASE");
        ck_assert_msg(strcmp(text_at(trial, "status"), statuses[number]) == 0,
                      "%s: case %d is not %s:\n%s", backend->name, number, statuses[number],
                      ran.out);
    }
    const cJSON *best = json_line(shell_expect(0, "tune best k.json --exact --json").out, 0);
    ck_assert_int_eq((int)number_at(best, "config.CASE") % 2, 0);
}
