#include "tests/support/shipping.h"

#include <unistd.h>

#include "base/file.h"
#include "results/ship/kernel_ref.h"
#include "space/spec/audit.h"
#include "toolchain/toolchain.h"

void write_step_kernel(const char *members)
{
    write_file("k.c", "int calls;\n"
                      "int fill(int *out, int n) {\n"
                      "  for (int i = 0; i < n / STEP * STEP; i++) out[i] = 3 * i + 1;\n"
                      "  return calls++, STEP;\n"
                      "}\n"
                      "int k(int *out, int n) { return fill(out, n); }\n");
    write_file("plain.c",
               "void k(int *out, int n) { for (int i = 0; i < n; i++) out[i] = 3 * i + 1; }\n");
    write_json("k.json",
               until_test_ends(
                   xformat("{'source': 'k.c', 'shape': {'n': 64}, 'knobs': {'STEP': [1, 2, 4, 8]},"
                           "'args': [{'name': 'out', 'type': 'int', 'size': 'n', 'role': 'out'},"
                           "{'name': 'n', 'type': 'int', 'value': 'n'}]%s%s}",
                           *members ? ", " : "", members)));
}

static void record(const struct device *device, const char *shape, const char *config,
                   double time_ns, bool audited)
{
    struct error err;
    struct device here;
    struct kernel_ref kernel;
    struct shape sizes = {0};
    device_probe_cpu(&here);
    device = device ? device : &here;
    assert_ok(kernel_ref_read(&kernel, "k.json", NULL, &err), err);
    assert_ok(shape_parse(&sizes, shape, &err), err);
    struct task_record task = {
        .kernel = kernel.name,
        .version = kernel.version.text,
        .shape = until_test_ends(shape_json(&sizes)),
        .device = until_test_ends(device_kind(device)),
        .compiler = until_test_ends(compiler_identify(kernel.spec, device, &err)),
        .device_json = until_test_ends(device_json(device)),
        .backend = "cpu",
    };
    struct store *store = store_open("tune.db", STORE_WRITE, &err);
    char *reference_candidate = NULL;
    assert_ok(store && store_task_open(store, &task, false, &reference_candidate, &err), err);
    const struct trial_record trial = {task.id, config, {.time_ns = time_ns}, .confirmed = true};
    assert_ok(store_trial_put(store, &trial, &err), err);
    struct space *space = spec_space(kernel.spec, &sizes, &err);
    const struct digest_hex terms = spec_audit_terms(kernel.spec, space);
    assert_ok(!audited || store_trial_audit(store, task.id, config, terms.text, NULL, &err), err);
    space_free(space);
    free(reference_candidate);
    store_close(store);
    shape_clear(&sizes);
    kernel_ref_clear(&kernel);
    device_clear(&here);
}

void record_trial(const struct device *device, const char *shape, const char *config,
                  double time_ns)
{
    record(device, shape, config, time_ns, true);
}

void record_unaudited(const struct device *device, const char *shape, const char *config,
                      double time_ns)
{
    record(device, shape, config, time_ns, false);
}

void write_caller(void)
{
    write_file("main.c",
               "#include <stdio.h>\n#include <stdlib.h>\n#include \"k.h\"\n"
               "static int out[100000];\n"
               "int main(int argc, char **argv) {\n"
               "  for (int i = 1; i < argc; i++) {\n"
               "    int n = abs(atoi(argv[i])), right = 1;\n"
               "    if (*argv[i] != '-' && !k_variant(n)) { printf(\"none \"); continue; }\n"
               "    for (int j = 0; j < n; j++) out[j] = 0;\n"
               "    int step = k(out, n);\n"
               "    for (int j = 0; j < n; j++) right &= out[j] == 3 * j + 1;\n"
               "    printf(right ? \"%d \" : \"wrong \", step);\n"
               "  }\n"
               "}\n");
}

struct ran build_caller(const char *options)
{
    write_caller();
    struct ran built = shell_expect(
        0, "tune build k.json --output libk.a --header k.h --link-flags k.link %s", options);
    shell_expect(0, "cc -Wall -Werror main.c libk.a @k.link -o main");
    return built;
}
