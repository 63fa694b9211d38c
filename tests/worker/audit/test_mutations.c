// Plants faults in right kernels, and has tune judge every variant as a user would. The kernels are
// in kernels/, whose variants.h says how they are named. TUNE_MUTATION_SEEDS=N runs N seeds.
#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "base/machine/cores.h"
#include "tests/support/shell.h"

static const char *const fault_kinds[] = {"state", "range",  "align", "bounds", "scratch",
                                          "size",  "thread", "term",  "vacuous"};

struct tally {
    size_t right;
    size_t rejected; // Right variants that were called wrong.
    size_t planted[COUNT_OF(fault_kinds)];
    size_t missed;       // Faults that passed `tune try`.
    size_t won;          // Runs that a fault won, or that ended without a winner.
    struct text details; // For each mistake, the command that shows it.
};

static bool is_right(const char *variant)
{
    return text_starts_with(variant, "right_");
}

static size_t kind_of(const char *variant)
{
    size_t kind = 0;
    while (!text_starts_with(variant, fault_kinds[kind])) {
        kind++;
        ck_assert_msg(kind < COUNT_OF(fault_kinds), "%s is of no known kind", variant);
    }
    return kind;
}

// A race is no fault where threads never run at once.
static bool can_show(const char *variant)
{
    struct error err;
    struct cores *cores = cores_new(&err);
    assert_ok(cores, err);
    bool shows = cores_count(cores) > 1 || !text_starts_with(variant, "thread_");
    cores_free(cores);
    return shows;
}

static void try_variant(struct tally *tally, const char *spec, const char *variant, int seed)
{
    const char *command =
        until_test_ends(xformat("tune try '%s' VARIANT=%s --shape SEED=%d", spec, variant, seed));
    struct ran ran = shell("%s", command);
    const char *verdict = strstr(ran.out, until_test_ends(xformat("\nVARIANT=%s: ", variant)));
    ck_assert_msg(verdict, "`%s` gave no verdict:\n%.2000s", command, ran.err);
    const char *status = strchr(verdict, ' ') + 1;
    bool is_mistaken;
    if (is_right(variant)) {
        tally->right++;
        tally->rejected += is_mistaken = ran.status != 0;
    } else {
        tally->planted[kind_of(variant)]++;
        bool is_caught = text_starts_with(status, "wrong") || text_starts_with(status, "crash");
        tally->missed += is_mistaken = ran.status != 1 || !is_caught;
    }
    if (is_mistaken) {
        text_format(&tally->details, "%s\n    %.400s", command, status);
    }
}

// The right variants are delayed, so every fault that is not caught at once is a contender.
static void run_kernel(struct tally *tally, const char *spec, int seed)
{
    const char *command = until_test_ends(xformat(
        "tune run '%s' --shape SEED=%d,DELAY=500000 --strategy exhaustive --seed %d --fresh", spec,
        seed, seed));
    struct ran ran = shell("%s --json", command);
    if (ran.status != 0) {
        tally->won++;
        text_format(&tally->details, "%s\n    exited with %d: %.400s\n", command, ran.status,
                    ran.err);
        return;
    }
    const cJSON *result = json_line(ran.out, 0);
    const char *winner = text_at(result, "best.config.VARIANT");
    if (!is_right(winner) && can_show(winner)) {
        tally->won++;
        text_format(&tally->details, "%s\n    %s won\n", command, winner);
    }
    const cJSON *trial;
    cJSON_ArrayForEach(trial, json_at(result, "trials")) {
        const char *variant = text_at(trial, "config.VARIANT");
        if (is_right(variant) && !cJSON_HasObjectItem(trial, "time_ns")) {
            tally->rejected++;
            text_format(&tally->details, "%s\n    %s: %.400s\n", command, variant,
                        text_at(trial, "message"));
        }
    }
}

static void judge_kernel(struct tally *tally, const char *spec, int seed)
{
    const char *text = read_file(spec);
    struct error err;
    cJSON *root = json_parse(text, strlen(text), &err);
    assert_ok(root, err);
    const cJSON *variant;
    cJSON_ArrayForEach(variant, json_at(root, "knobs.VARIANT")) {
        if (can_show(variant->valuestring)) {
            try_variant(tally, spec, variant->valuestring, seed);
        }
    }
    cJSON_Delete(root);
    run_kernel(tally, spec, seed);
}

static void print_tally(const struct tally *tally, int seed, size_t kernels)
{
    size_t planted = 0;
    printf("seed %d, %zu kernels, faults by kind:", seed, kernels);
    for (size_t i = 0; i < COUNT_OF(fault_kinds); i++) {
        printf(" %s %zu", fault_kinds[i], tally->planted[i]);
        planted += tally->planted[i];
    }
    printf("\n%zu planted faults: %zu passed `tune try`, and %zu runs lacked a right winner\n",
           planted, tally->missed, tally->won);
    printf("%zu right variants: %zu called wrong\n%s", tally->right, tally->rejected,
           tally->details.length ? tally->details.data : "");
    fflush(stdout);
}

START_TEST(no_planted_fault_passes_and_no_right_variant_is_called_wrong)
{
    glob_t specs;
    ck_assert(symlink(SOURCE_DIR "/tests/worker/audit/kernels", "kernels") == 0);
    ck_assert(glob("kernels/*.json", 0, NULL, &specs) == 0);
    struct tally tally = {0};
    for (size_t i = 0; i < specs.gl_pathc; i++) {
        judge_kernel(&tally, specs.gl_pathv[i], _i);
    }
    print_tally(&tally, _i, specs.gl_pathc);
    globfree(&specs);
    text_clear(&tally.details);
    ck_assert_uint_eq(tally.missed + tally.won, 0);
    ck_assert_uint_eq(tally.rejected, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    const char *seeds = getenv("TUNE_MUTATION_SEEDS");
    int count = seeds ? (int)strtol(seeds, NULL, 10) : 1;
    tcase_add_loop_test(tests, no_planted_fault_passes_and_no_right_variant_is_called_wrong, 1,
                        1 + count);
}
