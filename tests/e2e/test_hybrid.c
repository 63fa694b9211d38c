#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "base/machine/topology.h"
#include "tests/support/machine.h"
#include "tests/support/shell.h"
#include "worker/helper/measurer.h"

// The kernel is wrong unless it runs on `cpu`.
static void write_kernel(int cpu)
{
    write_file("k.c", until_test_ends(xformat(
                          "int sched_getcpu(void);\n"
                          "void k(int *y, const int *x) { *y = *x + (sched_getcpu() != %d); }\n",
                          cpu)));
    write_file("copy.c", "void k(int *y, const int *x) { *y = *x; }\n");
    write_json("k.json", "{'source': 'k.c', 'reference': 'copy.c',"
                         " 'args': ["
                         "{'name': 'y', 'type': 'i32', 'size': 1, 'role': 'out'},"
                         "{'name': 'x', 'type': 'i32', 'size': 1}]}");
}

// Only `quick` is no efficiency core.
static void make_hybrid(int quick, int last)
{
    machine_write("/sys/devices/system/cpu/online",
                  until_test_ends(xformat("%d,%d", quick, last == quick ? last + 1 : last)));
    machine_write("/sys/devices/cpu_atom/cpus", until_test_ends(xformat("%d-1023", quick + 1)));
}

static cpu_set_t own_cpus(void)
{
    cpu_set_t cpus;
    ck_assert(sched_getaffinity(0, sizeof cpus, &cpus) == 0);
    return cpus;
}

START_TEST(a_run_times_on_a_performance_core_and_any_core_finds_its_result)
{
    const cpu_set_t cpus = own_cpus();
    int first = 0;
    while (!CPU_ISSET(first, &cpus)) {
        first++;
    }
    int last = topology_last_cpu(&cpus);
    make_hybrid(first, last);
    write_kernel(first);
    shell_expect(0, "tune run k.json");
    assert_contains(shell_expect(0, "tune best k.json --json").out, " P-cores ");
    assert_contains(shell_expect(0, "taskset -c %d tune best k.json --json", last).out,
                    " P-cores ");
}
END_TEST

START_TEST(results_from_before_kinds_were_named_need_to_be_asked_for)
{
    const cpu_set_t cpus = own_cpus();
    int last = topology_last_cpu(&cpus);
    machine_write("/sys/devices/system/cpu/online", "0");
    write_kernel(last);
    shell_expect(0, "tune run k.json");
    const char *plain =
        text_at(json_line(shell_expect(0, "tune best k.json --json").out, 0), "device");
    assert_lacks(plain, "-cores");

    make_hybrid(last, last);
    struct ran missed = shell("tune best k.json");
    ck_assert_int_ne(missed.status, 0);
    assert_contains(missed.err, plain);
    shell_expect(0, "tune best k.json --device '%s'", plain);
}
END_TEST

#if defined(__x86_64__)
// Few processors have AMX, so this has Linux report the request itself.
START_TEST(a_worker_asks_for_amx)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_arch_prctl, 0, 5),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[0])),
        BPF_JUMP(BPF_JMP | BPF_JEQ, 0x1023, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
        BPF_JUMP(BPF_JMP | BPF_JEQ, 18, 0, 1),
        BPF_STMT(BPF_RET, SECCOMP_RET_TRAP),
        BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog filter = {COUNT_OF(steps), steps};
    ck_assert(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    ck_assert(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter) == 0);
    measurer_free(measurer_new(&(struct measurer_limits){0}, &(struct error){0}));
}
END_TEST
#endif

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_run_times_on_a_performance_core_and_any_core_finds_its_result);
    tcase_add_test(tests, results_from_before_kinds_were_named_need_to_be_asked_for);
#if defined(__x86_64__)
    tcase_add_test_raise_signal(tests, a_worker_asks_for_amx, SIGSYS);
#endif
}
