#include "schema/store/farm.h"
#include "tests/schema/store/fixture.h"

static struct store *store;
static struct error err;

static void set_up(void)
{
    store = open_store("tune.db", STORE_WRITE);
}

START_TEST(reopens_a_task_unless_it_is_fresh)
{
    set_up();
    int64_t first = open_task(store, "a", false);
    open_task(store, "b", false);
    ck_assert_int_eq(open_task(store, "a", false), first);
    ck_assert_str_eq(list_tasks(store, NULL), "a/0 b/0 ");
    int64_t fresh = open_task(store, "a", true);
    ck_assert_int_ne(fresh, first);
    ck_assert_int_eq(open_task(store, "a", false), fresh);
    ck_assert_str_eq(list_tasks(store, &(struct task_filter){.kernel = "a"}), "a/1 a/0 ");
    ck_assert_str_eq(list_tasks(store, &(struct task_filter){.id = first}), "a/0 ");
    ck_assert_str_eq(list_tasks(store, &(struct task_filter){.device = "other"}), "");
    store_close(store);
}
END_TEST

START_TEST(remembers_the_verdict_on_a_reference_candidate)
{
    set_up();
    assert_ok(store_task_judge(store, open_task(store, "a", false), "x", true, &err), err);
    for (int fresh = 0; fresh < 2; fresh++) {
        struct task_record task = sample_task("a");
        char *reference_candidate;
        assert_ok(store_task_open(store, &task, fresh, &reference_candidate, &err), err);
        ck_assert_pstr_eq(reference_candidate, fresh ? NULL : "x");
        ck_assert(task.doubted == !fresh);
        free(reference_candidate);
    }
    store_close(store);
}
END_TEST

static bool expect_equal(void *context, const struct trial_record *got)
{
    struct trial_record *put = context;
    ck_assert_int_eq(got->outcome.status, put->outcome.status);
    ck_assert(got->outcome.time_ns == put->outcome.time_ns && got->outcome.wall_ms == 4);
    ck_assert_uint_eq(got->outcome.sample_count, 2);
    ck_assert(got->outcome.samples[1] == put->outcome.samples[1]);
    ck_assert_str_eq(got->outcome.message, put->outcome.message);
    ck_assert_str_eq(got->incumbent, put->incumbent);
    ck_assert_str_eq(got->worker, put->worker);
    ck_assert(!got->launch && got->confirmed && got->build_ms == 5 && got->measured_at == 6);
    put->task = 0;
    return true;
}

START_TEST(gives_a_trial_back_exactly)
{
    set_up();
    struct trial_record trial = {
        .task = open_task(store, "a", false),
        .config = "x",
        .outcome = {OUTCOME_SLOW, 0.1 + 0.2, {1, 1.0 / 3}, 2, "it's; slow", .wall_ms = 4},
        .confirmed = true,
        .incumbent = "y",
        .worker = "w",
        .build_ms = 5,
        .measured_at = 6,
    };
    assert_ok(store_trial_put(store, &trial, &err), err);
    assert_ok(store_each_trial(store, trial.task, TRIALS_BY_ARRIVAL, expect_equal, &trial, &err),
              err);
    ck_assert_int_eq(trial.task, 0);
    store_close(store);
}
END_TEST

START_TEST(replaces_a_trial_in_its_old_place_and_ranks_any_cost)
{
    set_up();
    int64_t task = open_task(store, "a", false);
    put_trial(store, task, "x", OUTCOME_TIMEOUT, 0);
    put_trial(store, task, "y", OUTCOME_OK, 0);
    put_trial(store, task, "z", OUTCOME_OK, -2);
    put_trial(store, task, "s", OUTCOME_SLOW, -9);
    put_trial(store, task, "x", OUTCOME_OK, 3);
    ck_assert_str_eq(list_trials(store, task, TRIALS_BY_ARRIVAL), "x y z s ");
    ck_assert_str_eq(list_trials(store, task, TRIALS_BY_RANK), "z y x ");
    store_close(store);
}
END_TEST

static bool expect_metrics(void *context, const struct trial_record *trial)
{
    const struct trial_record *put = context;
    ck_assert(trial->outcome.time_ns == put->outcome.time_ns);
    ck_assert(metrics_get(trial->outcome.metrics, "size") == 0.1 + 0.2);
    ck_assert(metrics_get(trial->outcome.metrics, "gain") == 7);
    return false;
}

START_TEST(keeps_true_metrics_and_ranks_by_the_objective)
{
    static const struct {
        struct objective objective;
        const char *order;
    } rankings[] = {
        {{0}, "quick high low "},
        {{"gain", false}, "low quick high "},
        {{"gain", true}, "high quick low "},
    };
    static const struct {
        const char *config;
        double time_ns;
        double gain;
    } trials[] = {{"high", 20, 7}, {"quick", 10, 0}, {"low", 30, -1}};
    set_up();
    struct trial_record trial = {open_task(store, "a", false), .objective = rankings[_i].objective};
    metrics_set(&trial.outcome.metrics, "size", 0.1 + 0.2);
    for (size_t i = 0; i < COUNT_OF(trials); i++) {
        trial.config = trials[i].config;
        trial.outcome.time_ns = trials[i].time_ns;
        metrics_set(&trial.outcome.metrics, "gain", trials[i].gain);
        assert_ok(store_trial_put(store, &trial, &err), err);
    }
    ck_assert_str_eq(list_trials(store, trial.task, TRIALS_BY_RANK), rankings[_i].order);
    trial.outcome.time_ns = trials[0].time_ns;
    assert_ok(store_each_trial(store, trial.task, TRIALS_BY_ARRIVAL, expect_metrics, &trial, &err),
              err);
    outcome_clear(&trial.outcome);
    store_close(store);
}
END_TEST

START_TEST(ranks_lucky_times_behind_the_final)
{
    set_up();
    int64_t task = open_task(store, "a", false);
    put_trial(store, task, "invalid", OUTCOME_OK, 1);
    put_trial(store, task, "lucky", OUTCOME_OK, 9);
    put_trial(store, task, "next", OUTCOME_OK, 11);
    const struct trial_record final = {task, "final", {.time_ns = 10}, .confirmed = true};
    assert_ok(store_trial_put(store, &final, &err), err);
    assert_ok(store_task_settle(store, task, 8, 10, &err), err);
    ck_assert_str_eq(list_trials(store, task, TRIALS_BY_RANK), "invalid final lucky next ");
    store_close(store);
}
END_TEST

static bool import(const char *record)
{
    struct task_record task = sample_task("a");
    task.origin = "autotvm";
    assert_ok(store_task_import(store, &task, &err), err);
    const struct trial_record trial = {task.id, "x", .record = record,
                                       .record_hash = digest_of(record, strlen(record))};
    bool added;
    assert_ok(store_trial_import(store, &trial, &added, &err), err);
    return added;
}

START_TEST(imports_a_configuration_many_times_but_a_record_once)
{
    set_up();
    ck_assert(import("one") && import("two") && !import("one"));
    ck_assert_str_eq(list_trials(store, 1, TRIALS_BY_ARRIVAL), "x x ");
    ck_assert_int_ne(open_task(store, "a", false), 1);
    store_close(store);
}
END_TEST

static bool count_job(void *context, const struct job_record *job)
{
    ck_assert(job->id == 1 || job->id > 10);
    ++*(int *)context;
    return true;
}

START_TEST(keeps_unfinished_jobs_and_the_last_thousand_finished)
{
    set_up();
    assert_ok(store_begin(store, &err), err);
    for (int id = 1; id <= 1010; id++) {
        assert_ok(store_job_put(store, &(struct job_record){id, "r", "s", id > 1}, &err), err);
    }
    assert_ok(store_commit(store, &err), err);
    int count = 0;
    assert_ok(store_each_job(store, count_job, &count, &err), err);
    ck_assert_int_eq(count, 1001);
    store_close(store);
}
END_TEST

static bool count_token(void *context, const struct token_record *token)
{
    ck_assert_str_eq(token->name, "kept");
    ++*(int *)context;
    return true;
}

START_TEST(extracts_named_kernels_without_tokens)
{
    set_up();
    open_task(store, "a", false);
    int64_t task = open_task(store, "b", false);
    put_trial(store, task, "x", OUTCOME_CRASH, 0);
    assert_ok(store_token_put(store, &(struct token_record){"kept", "admin", "00", 1}, &err), err);
    assert_ok(store_token_put(store, &(struct token_record){"gone", "admin", "01", 2}, &err), err);
    assert_ok(store_token_remove(store, "gone", &err), err);
    assert_ok(store_extract(store, (char *[]){"b", "b"}, 2, "part.db", NULL, &err), err);
    struct store *part = open_store("part.db", STORE_READ);
    ck_assert_str_eq(list_tasks(part, NULL), "b/0 ");
    ck_assert_str_eq(list_trials(part, task, TRIALS_BY_ARRIVAL), "x ");
    int count = 0;
    assert_ok(store_each_token(store, count_token, &count, &err), err);
    assert_ok(store_each_token(part, count_token, &count, &err), err);
    ck_assert_int_eq(count, 1);
    store_close(part);
    store_close(store);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, reopens_a_task_unless_it_is_fresh);
    tcase_add_test(tests, remembers_the_verdict_on_a_reference_candidate);
    tcase_add_test(tests, gives_a_trial_back_exactly);
    tcase_add_test(tests, replaces_a_trial_in_its_old_place_and_ranks_any_cost);
    tcase_add_loop_test(tests, keeps_true_metrics_and_ranks_by_the_objective, 0, 3);
    tcase_add_test(tests, ranks_lucky_times_behind_the_final);
    tcase_add_test(tests, imports_a_configuration_many_times_but_a_record_once);
    tcase_add_test(tests, keeps_unfinished_jobs_and_the_last_thousand_finished);
    tcase_add_test(tests, extracts_named_kernels_without_tokens);
}
