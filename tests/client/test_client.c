// Tunes, cancels and reads results through the library alone.
#include <pthread.h>
#include <signal.h>

#include "base/clock.h"
#include "client/results.h"
#include "tests/support/farm.h"

static struct client *client;
static struct submission *submission;
static struct error err;
static size_t event_counts[CLIENT_FOLLOWED + 1];

static void count_event(void *context, const struct client_event *event)
{
    ((size_t *)context)[event->kind]++;
}

static void prepare(const char *token, const char *store)
{
    const struct client_options options = {token, store, BUILD_DIR "/bin", count_event,
                                           event_counts};
    assert_ok(client = client_new(&options, &err), err);
    submission = client_prepare(client, (char *[]){"k.json"}, 1, &(struct spec_options){0}, &err);
    assert_ok(submission, err);
}

static int64_t submit(void)
{
    int64_t job = 0;
    const struct job_request options = {.no_cutoff = true};
    assert_ok(client_submit(client, submission, &options, &job, &err), err);
    return job;
}

static void finish(struct job_status *status)
{
    job_status_clear(status);
    submission_free(submission);
    client_free(client);
}

START_TEST(tunes_and_reads_the_results)
{
    farm_write_spec(3, "if (X == 2) return");
    prepare(NULL, _i ? "kept.db" : NULL);
    struct job_status status;
    struct job_results results;
    assert_ok(client_follow(client, submit(), &status, &err), err);
    assert_ok(job_succeeded(&status, &err), err);
    assert_ok(client_results(client, submission, &status, &results, &err), err);

    ck_assert_uint_eq(results.count, 1);
    const struct task_result *task = &results.tasks[0];
    ck_assert_uint_eq(task->trial_count, 3);
    for (size_t i = 0; i < task->trial_count; i++) {
        bool is_wrong = strcmp(task->trials[i].config, "{\"X\":2}") == 0;
        ck_assert_int_eq(task->trials[i].outcome.status, is_wrong ? OUTCOME_WRONG : OUTCOME_OK);
    }
    ck_assert_int_eq(task->winner->outcome.status, OUTCOME_OK);
    ck_assert_str_eq(until_test_ends(task_result_words(task, task->baseline)), "X=0");
    ck_assert_uint_gt(event_counts[CLIENT_PROGRESS], 0);
    ck_assert_uint_eq(event_counts[CLIENT_FOLLOWING], 1);
    ck_assert_uint_eq(event_counts[CLIENT_FOLLOWED], 1);
    job_results_clear(&results);
    finish(&status);
    ck_assert_str_eq(shell("ls | grep '[.]db'").out, _i ? "kept.db\n" : "");
}
END_TEST

static void on_signal(int number)
{
    (void)number;
    client_interrupt(client);
}

static void *interrupt_at_gate(void *by_signal)
{
    while (!gate_is_reached()) {
        clock_sleep_ms(5);
    }
    if (*(bool *)by_signal) {
        raise(SIGUSR1);
    } else {
        client_interrupt(client);
    }
    return NULL;
}

START_TEST(an_interruption_cancels_the_job_and_keeps_its_trials)
{
    farm_write_gated_spec(4);
    prepare(NULL, NULL);
    int64_t job = submit();
    bool by_signal = _i;
    pthread_t thread;
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal}, NULL);
    pthread_create(&thread, NULL, interrupt_at_gate, &by_signal);
    struct job_status status;
    struct job_results results;
    assert_ok(client_follow(client, job, &status, &err), err);
    pthread_join(thread, NULL);

    ck_assert_int_eq(status.state, JOB_CANCELLED);
    ck_assert_uint_eq(event_counts[CLIENT_CANCELLING], 1);
    assert_ok(client_results(client, submission, &status, &results, &err), err);
    ck_assert_uint_eq(results.tasks[0].trial_count, 1);
    ck_assert_str_eq(results.tasks[0].trials[0].config, "{\"X\":0}");
    job_results_clear(&results);
    finish(&status);
}
END_TEST

START_TEST(cancels_a_job_on_a_server)
{
    struct process server = farm_start_server("");
    farm_write_spec(2, "");
    prepare("state/admin.token", NULL);
    int64_t job = submit();
    struct job_status status;
    assert_ok(client_cancel(client, job, &err) && client_follow(client, job, &status, &err), err);
    ck_assert_int_eq(status.state, JOB_CANCELLED);
    ck_assert(!job_succeeded(&status, &err));
    finish(&status);
    process_stop(&server);
}
END_TEST

static enum outcome_status try_with(const char *flag)
{
    const struct strings flags = {(char **)&flag, 1};
    const struct try_options options = {.knobs = {(char *[]){"X=1"}, 1},
                                        .flags = flag ? &flags : NULL};
    struct job_status status;
    assert_ok(client_try(client, submission, &options, &status, &err), err);
    ck_assert_int_eq(status.task_count, 1);
    enum outcome_status outcome = status.outcome.status;
    job_status_clear(&status);
    return outcome;
}

START_TEST(an_interruption_or_a_flag_affects_one_try_only)
{
    farm_write_spec(2, "\n#ifdef BROKEN\nif (X == 1) return;\n#endif\n");
    prepare(NULL, NULL);
    struct job_status status;
    client_interrupt(client);
    ck_assert(!client_try(client, submission, &(struct try_options){0}, &status, &err));
    ck_assert_str_eq(err.message, "interrupted");
    ck_assert_int_eq(try_with("-DBROKEN"), OUTCOME_WRONG);
    ck_assert_int_eq(try_with(NULL), OUTCOME_OK);
    finish(&status);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, tunes_and_reads_the_results, 0, 2);
    tcase_add_loop_test(tests, an_interruption_cancels_the_job_and_keeps_its_trials, 0, 2);
    tcase_add_test(tests, cancels_a_job_on_a_server);
    tcase_add_test(tests, an_interruption_or_a_flag_affects_one_try_only);
}
