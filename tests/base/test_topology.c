#include <math.h>

#include "base/machine/cgroup.h"
#include "base/machine/cores.h"
#include "base/machine/topology.h"
#include "base/text.h"
#include "tests/support/machine.h"
#include "tests/support/suite.h"

#define SIBLINGS "topology/thread_siblings_list"
#define FREQUENCY "cpufreq/cpuinfo_max_freq"
#define HIGHEST "cpufreq/amd_pstate_highest_perf"
#define IDENTITY "regs/identification/midr_el1"
#define A55 "0x00000000412fd050 "
#define A76 "0x00000000414fd0b0"
#define X1 "0x00000000411fd440"

static struct cores *cores_of(const char *allowed)
{
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (const char *digit = allowed; *digit; digit++) {
        CPU_SET(*digit - '0', &cpus);
    }
    setenv("TUNE_CORES_LOCK", "cores.lock", true);
    struct error err;
    struct cores *cores = cores_new_among(&cpus, &err);
    assert_ok(cores, err);
    return cores;
}

// Sets of CPUs are spelt as digits.
static const char *timed_on(const char *allowed, size_t threads)
{
    struct cores *cores = cores_of(allowed);
    struct cores_claim claim;
    struct error err;
    assert_ok(cores_claim_timing(cores, threads, false, &claim, &err), err);
    struct text digits = {0};
    for (int cpu = 0; cpu < CPU_SETSIZE; cpu++) {
        if (CPU_ISSET(cpu, &claim.cpus)) {
            text_add_integer(&digits, cpu);
        }
    }
    cores_release(&claim);
    cores_free(cores);
    return until_test_ends(text_take(&digits));
}

static const struct {
    const char *attributes[2][2];
    const char *atoms;
    const char *kinds; // Of each CPU.
    const char *timed; // With two threads.
    const char *name;  // Of the quickest kind.
} processors[] = {
    // Intel: by the kernel's list, even at one clock, and with a favoured core and low-power cores.
    {{{SIBLINGS, "0-1 0-1 2-3 2-3 4 5"}}, "4-5", "000011", "02", "P-cores"},
    {{{FREQUENCY, "4800 4500 3800 3800 2500 2500"}}, "2-5", "001122", "01", "P-cores"},
    // AMD's dense cores, also interleaved and with boost off.
    {{{FREQUENCY, "5100 5100 3300 3300 3300 3300"}}, NULL, "001111", "01", "P-cores"},
    {{{HIGHEST, "208 135 196 135 202 135"}, {FREQUENCY, "2 2 2 2 2 2"}},
     NULL,
     "010101",
     "24",
     "P-cores"},
    // Arm, with the big cores first, in the middle, and of unknown speed.
    {{{"cpu_capacity", "1024 1024 400 400 400 400"},
      {IDENTITY, A76 " " A76 " " A55 A55 A55 "0x411fd050"}},
     NULL,
     "001111",
     "01",
     NULL},
    {{{"cpu_capacity", "300 300 1024 900 900 900"}, {IDENTITY, A55 A55 X1 " " A76 " " A76 " " A76}},
     NULL,
     "220111",
     "25",
     NULL},
    {{{IDENTITY, A55 A55 A55 A55 A76 " " A76}}, NULL, "111100", "45", NULL},
    // Not hybrid: favoured cores, ranked cores, like cores, and only efficiency cores.
    {{{FREQUENCY, "3500 4000 3500 3500 3500 3500"}}, NULL, "000000", "45", NULL},
    {{{HIGHEST, "236 221 206 191 176 166"}}, NULL, "000000", "45", NULL},
    {{{"cpu_capacity", "1024 1024 1024 1024 1024 1024"}}, NULL, "000000", "45", NULL},
    {{{SIBLINGS, "0 1 2 3 4 5"}}, "0-5", "000000", "45", NULL},
};

START_TEST(timing_takes_the_quickest_kind_of_core)
{
    for (size_t i = 0; i < 2 && processors[_i].attributes[i][0]; i++) {
        machine_write_cpus(processors[_i].attributes[i][0], processors[_i].attributes[i][1]);
    }
    if (processors[_i].atoms) {
        machine_write("/sys/devices/cpu_atom/cpus", processors[_i].atoms);
    }
    struct core_kinds kinds;
    core_kinds_read(&kinds);
    for (int cpu = 0; cpu < 6; cpu++) {
        ck_assert_int_eq(core_kinds_find(&kinds, cpu), processors[_i].kinds[cpu] - '0');
    }
    ck_assert_pstr_eq(core_kinds_name(&kinds, 0), processors[_i].name);
    ck_assert_str_eq(timed_on("012345", 2), processors[_i].timed);
}
END_TEST

START_TEST(slower_cores_are_timed_on_only_when_the_quick_ones_are_too_few)
{
    machine_write_cpus(SIBLINGS, "0-1 0-1 2-3 2-3 4 5");
    machine_write("/sys/devices/cpu_atom/cpus", "4,5");
    ck_assert_str_eq(timed_on("012345", 1), "2");
    ck_assert_str_eq(timed_on("012345", 3), "025");
    ck_assert_str_eq(timed_on("145", 1), "1");
    ck_assert_str_eq(timed_on("45", 1), "5");
}
END_TEST

#define V2 "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate"
#define V1(root)                                                                         \
    "31 25 0:27 / /sys/fs/cgroup/cpuset rw - cgroup cgroup rw,cpuset\n"                  \
    "32 25 0:28 " root " /sys/fs/cgroup/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n" \
    "33 25 0:29 / /sys/fs/cgroup/unified rw - cgroup2 cgroup2 rw"

static const struct {
    const char *mounts;
    const char *groups;
    const char *files[4][2]; // Under /sys/fs/cgroup.
    double quota;
} hierarchies[] = {
    {V2, "0::/", {{"cpu.max", "250000 100000"}}, 2.5},
    {V2, "0::/a/b", {{"a/b/cpu.max", "max 100000"}, {"c/cpu.max", "1000 100000"}}, INFINITY},
    {V2, "0::/a/b:c", {{"a/b:c/cpu.max", "50000 50000"}, {"a/cpu.max", "300000 100000"}}, 1},
    {V2, "0::/a/b/c", {{"a/b/c/cpu.max", "800000 100000"}, {"a/cpu.max", "300000 100000"}}, 3},
    {V1("/"),
     "4:cpuset:/other\n3:cpu,cpuacct:/a/b\n0::/",
     {{"cpu,cpuacct/a/b/cpu.cfs_quota_us", "-1"},
      {"cpu,cpuacct/a/b/cpu.cfs_period_us", "100000"},
      {"cpu,cpuacct/a/cpu.cfs_quota_us", "100000"},
      {"cpu,cpuacct/a/cpu.cfs_period_us", "50000"}},
     2},
    {V1("/docker/7f"),
     "3:cpu,cpuacct:/docker/7f",
     {{"cpu,cpuacct/cpu.cfs_quota_us", "50000"}, {"cpu,cpuacct/cpu.cfs_period_us", "100000"}},
     0.5},
    {V1("/docker/7f"),
     "3:cpu,cpuacct:/docker/7f/job",
     {{"cpu,cpuacct/job/cpu.cfs_quota_us", "400000"},
      {"cpu,cpuacct/job/cpu.cfs_period_us", "100000"}},
     4},
    {" - cgroup2 \ncut short", "", {{"cpu.max", "junk"}}, INFINITY},
};

START_TEST(the_quota_is_the_least_among_our_group_and_its_ancestors)
{
    machine_write("/proc/self/mountinfo", hierarchies[_i].mounts);
    machine_write("/proc/self/cgroup", hierarchies[_i].groups);
    for (size_t i = 0; i < 4 && hierarchies[_i].files[i][0]; i++) {
        machine_write(until_test_ends(xformat("/sys/fs/cgroup/%s", hierarchies[_i].files[i][0])),
                      hierarchies[_i].files[i][1]);
    }
    ck_assert_double_eq(cgroup_cpu_quota(), hierarchies[_i].quota);
}
END_TEST

START_TEST(no_more_cpus_are_used_than_the_quota_covers)
{
    static const char *const used[][2] = {{"50000 100000", "2"},
                                          {"250000 100000", "02"},
                                          {"500000 100000", "0245"},
                                          {"600000 100000", "012345"}};
    machine_write_cpus(SIBLINGS, "0-1 0-1 2-3 2-3 4 5");
    machine_write("/sys/devices/cpu_atom/cpus", "4-5");
    machine_write("/proc/self/mountinfo", V2);
    machine_write("/proc/self/cgroup", "0::/");
    for (size_t i = 0; i < COUNT_OF(used); i++) {
        machine_write("/sys/fs/cgroup/cpu.max", used[i][0]);
        ck_assert_str_eq(timed_on("012345", SIZE_MAX), used[i][1]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, timing_takes_the_quickest_kind_of_core, 0, COUNT_OF(processors));
    tcase_add_test(tests, slower_cores_are_timed_on_only_when_the_quick_ones_are_too_few);
    tcase_add_loop_test(tests, the_quota_is_the_least_among_our_group_and_its_ancestors, 0,
                        COUNT_OF(hierarchies));
    tcase_add_test(tests, no_more_cpus_are_used_than_the_quota_covers);
}
