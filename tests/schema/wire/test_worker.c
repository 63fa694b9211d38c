// The real tune-worker, with the test in the server's place.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/schema/wire/mock_server.h"
#include "tests/support/gate.h"
#include "tests/support/shell.h"

static struct mock_server *server;
static struct process worker;
static struct text artifact;
static const char input[4] = {1, 2, 3, 4};
static struct error err;

// The kernel runs `statement`, and then copies its input.
static void start_with(const char *statement, const char *options)
{
    write_file("k.c", until_test_ends(xformat("#include <unistd.h>\n"
                                              "void tune_call(void **args) {\n"
                                              "    %s\n"
                                              "    *(int *)args[0] = *(int *)args[1];\n"
                                              "}\n",
                                              statement)));
    shell_expect(0, "cc -shared -fPIC k.c -o k.so");
    assert_ok(file_read("k.so", 1 << 20, &artifact, &err), err);
    server = mock_start("127.0.0.1:0", 0);
    worker = background_start("log", "tune-worker --join mock.token --log-level debug %s %s",
                              gate_grant(), options);
}

static void start(const char *options)
{
    start_with("", options);
}

static void stop(void)
{
    process_stop(&worker);
    assert_lacks(read_file("log"), server->token.secret);
    mock_stop(server);
    text_clear(&artifact);
}

// Each lease has a workload of its own, with the same input file.
static void grant(struct call *poll, uint64_t lease)
{
    const struct arg_data data = {.file = digest_of(input, sizeof input)};
    struct workload_arg args[] = {
        {"y", ELEMENT_INT32, ARG_OUT, .count = 1, .expected = data, .rtol = -1, .atol = -1},
        {"x", ELEMENT_INT32, ARG_IN, .count = 1, .input = data},
    };
    struct launch launch = {digest_of(artifact.data, artifact.length), .threads = 1,
                            .values = (struct arg_value[2]){{0}}, .value_count = 2};
    const struct order order = {
        .workload_id = digest_of(&lease, sizeof lease),
        .workload = {"cpu", .args = args, .arg_count = 2, .timeout_s = PATIENCE_MS},
        .launches = &launch,
        .launch_count = 1};
    call_reply(poll, &(struct reply){.lease = lease, .order = order, .payload = artifact});
}

static size_t fetches;

// Serves files and heartbeats until a request of this kind comes.
static struct call *next(enum request_kind kind)
{
    struct call *call;
    while (call_request(call = mock_next_call(server))->kind != kind) {
        struct reply reply = {.lease = call_request(call)->lease, .file_size = sizeof input};
        ck_assert_int_ne(call_request(call)->kind, REQUEST_POLL);
        if (call_request(call)->kind == REQUEST_FETCH) {
            reply.payload = (struct text){(char *)input, sizeof input, 0};
            fetches++;
        }
        call_reply(call, &reply);
    }
    return call;
}

static struct call *next_with_result(uint64_t lease)
{
    struct call *poll = next(REQUEST_POLL);
    const struct report *report = &call_request(poll)->report;
    ck_assert_uint_eq(call_request(poll)->lease, lease);
    ck_assert_msg(report->outcome_count == 1, "%s", report->message);
    ck_assert_int_eq(report->outcomes[0].status, OUTCOME_OK);
    return poll;
}

static struct call *start_long_order(void)
{
    start_with(gate_close("1"), "");
    grant(next(REQUEST_POLL), 1);
    struct call *heartbeat = next(REQUEST_HEARTBEAT);
    while (call_request(heartbeat)->waiting || !gate_is_reached()) {
        call_reply(heartbeat, &(struct reply){.lease = 1});
        heartbeat = next(REQUEST_HEARTBEAT);
    }
    return heartbeat;
}

static void restart_server(void)
{
    mock_stop(server);
    server = mock_start("127.0.0.1:0", 0);
}

START_TEST(says_who_it_is_and_fetches_an_input_once)
{
    start("--name rack7 --label cooled");
    struct call *poll = next(REQUEST_POLL);
    ck_assert_str_eq(call_request(poll)->secret, server->token.secret);
    ck_assert_str_eq(call_request(poll)->worker.name, "rack7");
    ck_assert_str_eq(call_request(poll)->worker.device.label, "cooled");
    for (uint64_t lease = 1; lease <= 3; lease++) {
        grant(poll, lease);
        poll = next_with_result(lease);
    }
    ck_assert_uint_eq(fetches, 1);
    stop();
}
END_TEST

START_TEST(repeats_a_report_until_it_is_answered_wherever_the_server_moves)
{
    start("");
    grant(next(REQUEST_POLL), 1);
    call_reply(next_with_result(1), &(struct reply){.error = "the disk is full"});
    next_with_result(1);
    restart_server();
    call_reply(next_with_result(1), &(struct reply){0});
    ck_assert_uint_eq(call_request(next(REQUEST_POLL))->lease, 0);
    assert_contains(read_file("log"), "the disk is full");
    stop();
}
END_TEST

START_TEST(abandons_an_order_that_is_withdrawn)
{
    call_reply(start_long_order(), &(struct reply){.lease = 0});
    ck_assert_int_eq(call_request(next(REQUEST_POLL))->report.kind, REPORT_FAULT);
    stop();
}
END_TEST

START_TEST(finishes_an_order_while_the_server_is_away)
{
    start_long_order();
    restart_server();
    wait_until(strstr(read_file("log"), "heartbeat: "));
    gate_open();
    next_with_result(1);
    stop();
}
END_TEST

START_TEST(reports_the_trial_in_hand_before_it_obeys_sigterm)
{
    call_reply(start_long_order(), &(struct reply){.lease = 1});
    kill(-worker.pid, SIGTERM);
    wait_until(strstr(read_file("log"), "stopping"));
    gate_open();
    struct call *poll = next_with_result(1);
    ck_assert(call_request(poll)->worker.leaving);
    call_reply(poll, &(struct reply){0});
    ck_assert_int_eq(background_wait(&worker), 0);
    stop();
}
END_TEST

START_TEST(leaves_when_it_has_idled_long_enough)
{
    start("--idle-exit 0.3");
    ck_assert_int_eq(background_wait(&worker), 0);
    assert_contains(read_file("log"), "idle");
    stop();
}
END_TEST

START_TEST(exits_when_its_token_is_denied)
{
    start("");
    call_reply(next(REQUEST_POLL), &(struct reply){.error = "it was revoked", .denied = true});
    ck_assert_int_eq(background_wait(&worker), 1);
    assert_contains(read_file("log"), "join with 'mock.token': it was revoked");
    stop();
}
END_TEST

START_TEST(starts_anew_when_its_helper_is_lost)
{
    start("--name phoenix");
    struct call *poll = next(REQUEST_POLL);
    uint64_t session = call_request(poll)->worker.session;
    shell_expect(0, "kill -9 $(cat /proc/%d/task/%d/children)", worker.pid, worker.pid);
    grant(poll, 1);
    while (call_request(poll = next(REQUEST_POLL))->worker.session == session) {
        ck_assert_int_eq(call_request(poll)->report.kind, REPORT_FAULT);
        call_reply(poll, &(struct reply){0});
    }
    ck_assert_str_eq(call_request(poll)->worker.name, "phoenix");
    grant(poll, 2);
    next_with_result(2);
    stop();
}
END_TEST

// Leaves out vast reservations, such as a sanitizer's.
static bool memory_holds(long pid, const char *text)
{
    FILE *maps = fopen(until_test_ends(xformat("/proc/%ld/maps", pid)), "r");
    int memory = open(until_test_ends(xformat("/proc/%ld/mem", pid)), O_RDONLY);
    ck_assert(maps && memory >= 0);
    bool found = false;
    for (char line[4096], *dash; !found && fgets(line, sizeof line, maps);) {
        uint64_t start = strtoull(line, &dash, 16);
        uint64_t size = strtoull(dash + 1, NULL, 16) - start;
        if (size <= 16 << 20) {
            char *bytes = xcalloc(size, 1);
            found = pread(memory, bytes, size, (off_t)start) > 0 &&
                    memmem(bytes, size, text, strlen(text));
            free(bytes);
        }
    }
    fclose(maps);
    close(memory);
    return found;
}

START_TEST(the_process_that_candidates_are_forked_from_never_sees_the_secret)
{
    start("");
    grant(next(REQUEST_POLL), 1);
    next_with_result(1);
    const char *children =
        read_file(until_test_ends(xformat("/proc/%d/task/%d/children", worker.pid, worker.pid)));
    long helper = strtol(children, NULL, 10);
    ck_assert(memory_holds(helper, "mock.token"));
    ck_assert(!memory_holds(helper, server->token.secret));
    stop();
}
END_TEST

START_TEST(explains_bad_usage_and_lists_its_devices)
{
    assert_contains(shell_expect(2, "tune-worker").err, "--join FILE is needed");
    assert_contains(shell_expect(2, "tune-worker --join none").err, "read 'none'");
    assert_contains(shell_expect(0, "tune-worker --devices --label quiet").out, "quiet");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, says_who_it_is_and_fetches_an_input_once);
    tcase_add_test(tests, repeats_a_report_until_it_is_answered_wherever_the_server_moves);
    tcase_add_test(tests, abandons_an_order_that_is_withdrawn);
    tcase_add_test(tests, finishes_an_order_while_the_server_is_away);
    tcase_add_test(tests, reports_the_trial_in_hand_before_it_obeys_sigterm);
    tcase_add_test(tests, leaves_when_it_has_idled_long_enough);
    tcase_add_test(tests, exits_when_its_token_is_denied);
    tcase_add_test(tests, starts_anew_when_its_helper_is_lost);
    tcase_add_test(tests, the_process_that_candidates_are_forked_from_never_sees_the_secret);
    tcase_add_test(tests, explains_bad_usage_and_lists_its_devices);
}
