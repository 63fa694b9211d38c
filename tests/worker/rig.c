#include "tests/worker/rig.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/file.h"
#include "tests/support/shell.h"

struct rig *rig_new(void)
{
    struct error err;
    struct measurer *measurer =
        measurer_new(&(struct measurer_limits){.memory_bytes = 256 << 20}, &err);
    assert_ok(measurer, err);
    struct rig *rig = xcalloc(1, sizeof *rig);
    rig->measurer = measurer;
    rig->order.workload = (struct workload){.backend = xstrdup("cpu"), .timeout_s = 60};
    return rig;
}

void rig_free(struct rig *rig)
{
    measurer_free(rig->measurer);
    order_clear(&rig->order);
    report_clear(&rig->report);
    free(rig);
}

struct digest rig_file(const void *bytes, size_t size)
{
    struct error err;
    struct digest digest = digest_of(bytes, size);
    assert_ok(file_write(digest_hex(&digest).text, bytes, size, 0644, &err), err);
    return digest;
}

static struct digest adopt(const char *path)
{
    struct error err;
    struct text bytes = {0};
    assert_ok(file_read(path, 1 << 24, &bytes, &err), err);
    struct digest digest = rig_file(bytes.data, bytes.length);
    text_clear(&bytes);
    return digest;
}

struct digest rig_kernel(const char *body, const char *flags)
{
    write_file("kernel.c", until_test_ends(xformat("void tune_call(void **args) { %s }\n", body)));
    shell_expect(0, "cc -O1 -shared -fPIC kernel.c -o kernel.so %s", flags);
    return adopt("kernel.so");
}

struct workload_arg *rig_add_arg(struct rig *rig, const char *name, enum element_type type,
                                 enum arg_role role, uint64_t count)
{
    struct workload_arg *arg = ARRAY_PUSH(rig->order.workload.args, rig->order.workload.arg_count);
    *arg = (struct workload_arg){xstrdup(name), type, role, count, .rtol = -1, .atol = -1};
    return arg;
}

struct launch rig_launch(const struct rig *rig, struct digest artifact)
{
    size_t count = rig->order.workload.arg_count;
    return (struct launch){artifact, 1, xcalloc(count, sizeof(struct arg_value)),
                           .value_count = count};
}

struct launch zoo_launch(const struct rig *rig, enum habit habit, int amount)
{
    struct launch launch = rig_launch(rig, rig->order.workload.reference.artifact);
    launch.values[ZOO_WORK].integer = ZOO_SCRATCH_ELEMENTS;
    launch.values[ZOO_COUNT].integer = (int64_t)rig->order.workload.args[ZOO_C].count;
    launch.values[ZOO_HABIT].integer = habit;
    launch.values[ZOO_AMOUNT].integer = amount;
    return launch;
}

struct rig *rig_new_zoo(void)
{
    // The folder above lasts for all of a program's tests.
    shell_expect(0,
                 "test -f ../zoo.so || cc -O1 -shared -fPIC -D_GNU_SOURCE -I'%s' "
                 "'%s/tests/worker/kernels/zoo.c' -o ../zoo.so -lm -pthread",
                 SOURCE_DIR, SOURCE_DIR);
    struct rig *rig = rig_new();
    rig_add_arg(rig, "c", ELEMENT_FLOAT, ARG_OUT, ZOO_ELEMENTS);
    rig_add_arg(rig, "a", ELEMENT_FLOAT, ARG_IN, ZOO_ELEMENTS);
    rig_add_arg(rig, "work", ELEMENT_FLOAT, ARG_SCRATCH, 0);
    rig_add_arg(rig, "count", ELEMENT_INT32, ARG_SCALAR, 0);
    rig_add_arg(rig, "habit", ELEMENT_INT32, ARG_SCALAR, 0);
    rig_add_arg(rig, "amount", ELEMENT_INT32, ARG_SCALAR, 0);
    rig->order.workload.reference.artifact = adopt("../zoo.so");
    rig->order.workload.reference = zoo_launch(rig, BEHAVES, 0);
    return rig;
}

static int open_file(void *context, const struct digest *file, struct error *err)
{
    (void)context;
    int fd = open(digest_hex(file).text, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        error_set_errno(err, ERROR_FAILED, "fetch a file");
    }
    return fd;
}

static bool note_progress(void *context, bool waiting)
{
    struct rig *rig = context;
    rig->waits += waiting;
    return !rig->is_impatient && !(waiting && rig->waits == rig->most_waits);
}

const struct report *rig_run(struct rig *rig, const struct launch *launches, size_t count)
{
    struct order order = rig->order;
    order.launches = xmemdup(launches, count * sizeof *launches);
    order.launch_count = count;
    report_clear(&rig->report);
    measurer_run(rig->measurer, &order, &(struct measurer_host){rig, open_file, note_progress},
                 &rig->report);
    order.workload = (struct workload){0};
    order_clear(&order);
    return &rig->report;
}

const struct outcome *rig_trial(struct rig *rig, struct launch launch)
{
    const struct report *report = rig_run(rig, &launch, 1);
    ck_assert_msg(report->kind == REPORT_MEASURED, "%s", report->message);
    ck_assert_uint_eq(report->outcome_count, 1);
    return &report->outcomes[0];
}

const char *rig_refusal(struct rig *rig, struct launch launch, enum report_kind kind)
{
    const struct report *report = rig_run(rig, &launch, 1);
    ck_assert_int_eq(report->kind, kind);
    ck_assert_uint_eq(report->outcome_count, 0);
    return report->message;
}

void rig_change_workload(struct rig *rig)
{
    rig->order.workload_id.bytes[0]++;
}

size_t zoo_take_runs(void)
{
    struct stat status;
    size_t runs = stat("runs", &status) == 0 ? (size_t)status.st_size : 0;
    remove("runs");
    return runs;
}

void check_status(const struct outcome *found, enum outcome_status wanted, const char *file,
                  int line)
{
    ck_assert_msg(found->status == wanted, "%s:%d: %s, not %s: %s", file, line,
                  outcome_status_name(found->status), outcome_status_name(wanted),
                  found->message ? found->message : "no message");
}
