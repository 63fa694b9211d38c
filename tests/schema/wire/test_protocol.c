#include <math.h>

#include "base/rng.h"
#include "schema/wire/protocol.h"
#include "tests/support/suite.h"

static void encode_order(struct text *bytes)
{
    struct arg_value values[] = {{.integer = INT64_MIN}, {.real = -INFINITY}, {.real = -0.0}, {0}};
    struct launch launch = {digest_of("so", 2), .threads = 8, .values = values, .value_count = 4};
    struct workload_arg arg = {.name = "a\"\n\xc3\xa9",
                               .type = ELEMENT_DOUBLE,
                               .role = ARG_INOUT,
                               .count = UINT64_MAX,
                               .rtol = 0.1 + 0.2,
                               .input = {.file = digest_of("in", 2), .offset = 128}};
    const struct reply reply = {
        .lease = (UINT64_C(1) << 53) + 1,
        .order = {.kind = ORDER_FINAL,
                  .workload = {.backend = "cpu", .args = &arg, .arg_count = 1, .timeout_s = 10},
                  .launches = &launch,
                  .launch_count = 1},
        .payload = {.data = "\0\n\xff", .length = 3}};
    reply_encode(&reply, bytes);
}

START_TEST(an_order_arrives_bit_for_bit)
{
    struct text bytes = {0};
    struct reply reply;
    struct error err;
    encode_order(&bytes);
    assert_ok(reply_decode(bytes.data, bytes.length, &reply, &err), err);

    const struct workload_arg *arg = reply.order.workload.args;
    const struct launch *launch = reply.order.launches;
    ck_assert_uint_eq(reply.lease, (UINT64_C(1) << 53) + 1);
    ck_assert_int_eq(reply.order.kind, ORDER_FINAL);
    ck_assert_str_eq(arg->name, "a\"\n\xc3\xa9");
    ck_assert(arg->count == UINT64_MAX && arg->rtol == 0.1 + 0.2 && arg->input.offset == 128);
    ck_assert(digest_is_set(&arg->input.file) && !digest_is_set(&arg->expected.file));
    ck_assert(launch->threads == 8 && launch->value_count == 4);
    ck_assert(launch->values[0].integer == INT64_MIN && launch->values[1].real == -INFINITY);
    ck_assert(signbit(launch->values[2].real));
    ck_assert_uint_eq(reply.payload.length, 3);
    ck_assert_mem_eq(reply.payload.data, "\0\n\xff", 3);
    reply_clear(&reply);
    text_clear(&bytes);
}
END_TEST

START_TEST(defaults_are_left_out)
{
    struct text bytes = {0};
    reply_encode(&(struct reply){.lease = 7}, &bytes);
    ck_assert_str_eq(bytes.data, "tune/2 {\"lease\":7}\n");
    text_clear(&bytes);
}
END_TEST

START_TEST(a_jobs_status_survives_the_store)
{
    struct task_status task = {.kernel = "sgemm", .counts = {[OUTCOME_BUILD_ERROR] = 3}};
    struct job_status status = {.id = 4,
                                .state = JOB_FAILED,
                                .notes = {(char *[]){"one", "", NULL}, 2},
                                .tasks = &task,
                                .task_count = 1,
                                .outcome = {.samples = {0, 2.5}, .sample_count = 2}};
    struct error err;
    assert_ok(job_status_parse(until_test_ends(job_status_json(&status)), &status, &err), err);
    ck_assert_str_eq(job_state_name(status.state), "failed");
    ck_assert_str_eq(status.notes.items[1], "");
    ck_assert_uint_eq(status.tasks[0].counts[OUTCOME_BUILD_ERROR], 3);
    ck_assert(status.outcome.sample_count == 2 && status.outcome.samples[1] == 2.5);
    ck_assert_ptr_null(status.error);
    job_status_clear(&status);
}
END_TEST

static const char *const malformed[][2] = {
    {"", "no head"},
    {"GET / HTTP/1.1\r\n", "no head"},
    {"tune/2 {}", "no head"},
    {"tune/2 {\n", "not valid JSON"},
    {"tune/2 []\n", "expected an object"},
    {"tune/2 {}\n", "needs a worker's name and device"},
    {"tune/2 {\"kind\":99}\n", "kind: out of range"},
    {"tune/2 {\"kind\":-1}\n", "kind: out of range"},
    {"tune/2 {\"kind\":4}\n", "needs a spec"},
    {"tune/2 {\"kind\":10,\"names\":[\"a\"]}\n", "needs a name, a role"},
    {"tune/2 {\"kind\":11}\n", "needs a name"},
    {"tune/2 {\"offset\":-1}\n", "offset: negative"},
    {"tune/2 {\"offset\":\"-1\"}\n", "offset: not a number"},
    {"tune/2 {\"offset\":\"18446744073709551616\"}\n", "offset: not a number"},
    {"tune/2 {\"file\":\"../../key\"}\n", "file: not a digest"},
    {"tune/2 {\"secret\":7}\n", "secret: expected a string"},
    {"tune/2 {\"worker\":{\"device\":{\"backend\":\"cpu\"}}}\n", "device.model: this is required"},
    {"tune/2 {\"job\":{\"specs\":[\"/etc/a.json\"]}}\n", "not among the job's files"},
    {"tune/2 {\"job\":{\"time_s\":\"nan\"}}\n", "time limit"},
    {"tune/2 {\"report\":{\"outcomes\":[{\"time_ns\":\"inf\"}]}}\n", "not finite"},
    {"tune/2 {\"report\":{\"outcomes\":[{\"metrics\":\"[1]\"}]}}\n", "finite numbers"},
    {"tune/2 {\"report\":{\"outcomes\":[{\"metrics\":\"{\\\"n\\\":1e999}\"}]}}\n",
     "finite numbers"},
    {"tune/2 {\"report\":{\"outcomes\":[{\"samples\":[1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,"
     "1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1]}]}}\n",
     "more than 32"},
    {"tune/1 whatever comes next", "server speaks protocol version 2, and this program version 1"},
};

START_TEST(a_malformed_request_is_refused_with_its_fault)
{
    struct request request;
    struct error err;
    ck_assert(!request_decode(malformed[_i][0], strlen(malformed[_i][0]), &request, &err));
    assert_contains(err.message, malformed[_i][1]);
    request_clear(&request);
}
END_TEST

static bool accepts_paths(char *first, char *second)
{
    struct job_file files[] = {{first, digest_of("", 0), false}, {second, digest_of("", 0), true}};
    struct job_request job = {.files = files, .file_count = 2};
    struct error err;
    bool ok = job_request_parse(until_test_ends(job_request_json(&job)), &job, &err);
    job_request_clear(&job);
    return ok;
}

START_TEST(a_jobs_files_cannot_leave_its_folder)
{
    char *const bad[] = {"", "/a", "..", "../a", "a/../../b", "a/..", "./a", "a//b", "a/", "k.c"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        ck_assert_msg(!accepts_paths("k.c", bad[i]), "accepted '%s'", bad[i]);
    }
    ck_assert(accepts_paths("..a/b..", "d\xc3\xa9j\xc3\xa0 vu/.h"));
}
END_TEST

START_TEST(a_damaged_message_is_refused_or_means_something_definite)
{
    struct rng rng = {1};
    size_t accepted = 0;
    for (int round = 0; round < 5000; round++) {
        struct text bytes = {0};
        struct reply reply;
        struct error err;
        encode_order(&bytes);
        bytes.data[rng_below(&rng, bytes.length)] = "0-\"{}[],:e\n"[rng_below(&rng, 12)];
        if (reply_decode(bytes.data, bytes.length, &reply, &err)) {
            bytes.length = 0;
            reply_encode(&reply, &bytes);
            reply_clear(&reply);
            assert_ok(reply_decode(bytes.data, bytes.length, &reply, &err), err);
            accepted++;
        }
        reply_clear(&reply);
        text_clear(&bytes);
    }
    ck_assert(accepted > 0 && accepted < 5000);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_order_arrives_bit_for_bit);
    tcase_add_test(tests, defaults_are_left_out);
    tcase_add_test(tests, a_jobs_status_survives_the_store);
    tcase_add_loop_test(tests, a_malformed_request_is_refused_with_its_fault, 0,
                        COUNT_OF(malformed));
    tcase_add_test(tests, a_jobs_files_cannot_leave_its_folder);
    tcase_add_test(tests, a_damaged_message_is_refused_or_means_something_definite);
}
