#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/rng.h"
#include "schema/wire/channel.h"
#include "tests/schema/wire/mock_server.h"

static struct mock_server *server;
static struct link *client;
static struct text stored;
static struct error err;

// Echoes the lease, keeps one file, refuses to cancel, denies admins and never answers a watch.
static void answer(struct call *call)
{
    const struct request *request = call_request(call);
    struct reply reply = {.lease = request->lease, .file_size = stored.length};
    if (request->kind == REQUEST_UPLOAD) {
        text_add_bytes(&stored, request->payload.data, request->payload.length);
    } else if (request->kind == REQUEST_FETCH) {
        size_t left = stored.length - request->offset;
        reply.payload.data = stored.data + request->offset;
        reply.payload.length = left < PROTOCOL_CHUNK ? left : PROTOCOL_CHUNK;
    } else if (request->kind == REQUEST_CANCEL) {
        reply = (struct reply){.error = "no such job", .error_kind = ERROR_INPUT};
    } else if (request->kind == REQUEST_TOKEN_LIST) {
        reply = (struct reply){.error = "who are you?", .denied = true};
    } else if (request->kind == REQUEST_WATCH) {
        call_trust(call);
        if (request->waiting) {
            link_interrupt(client);
        }
        return;
    }
    call_reply(call, &reply);
}

static void start(uint64_t grace_ms)
{
    server = mock_start("127.0.0.1:0", grace_ms);
    mock_answer_with(server, answer);
    client = link_new(&server->token);
}

static void stop(void)
{
    link_free(client);
    mock_stop(server);
    text_clear(&stored);
}

static enum link_result ask(struct request request, uint64_t timeout_ms)
{
    struct reply reply;
    request.lease = token_new_nonce();
    enum link_result result = link_call(client, &request, &reply, timeout_ms, &err);
    ck_assert(result != LINK_OK || reply.lease == request.lease);
    reply_clear(&reply);
    return result;
}

static enum link_result ask_for(enum request_kind kind)
{
    return ask((struct request){.kind = kind}, PATIENCE_MS);
}

START_TEST(tells_an_answer_from_a_refusal_and_a_denial)
{
    start(0);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    ck_assert_int_eq(ask_for(REQUEST_CANCEL), LINK_REFUSED);
    ck_assert(err.kind == ERROR_INPUT && strcmp(err.message, "no such job") == 0);
    ck_assert_int_eq(ask_for(REQUEST_TOKEN_LIST), LINK_DENIED);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    stop();
}
END_TEST

START_TEST(refuses_a_server_with_another_key)
{
    start(0);
    unlink("mock.key");
    struct mock_server *other = mock_start("127.0.0.1:0", 0);
    memcpy(other->token.key, server->token.key, sizeof other->token.key);
    link_set_token(client, &other->token);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_DENIED);
    assert_contains(err.message, "not the server that this token is for");
    ck_assert(!listener_next(other->listener, &(struct listener_event){0}));
    mock_stop(other);
    stop();
}
END_TEST

static void start_locally(void)
{
    struct token token;
    server = mock_start(NULL, 0);
    mock_answer_with(server, answer);
    assert_ok(token_read("mock.token", &token, &err), err);
    client = link_new(&token);
}

START_TEST(reaches_a_local_server_that_has_no_key)
{
    start_locally();
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    ck_assert_int_eq(ask_for(REQUEST_TOKEN_LIST), LINK_DENIED);
    ck_assert(!file_exists("mock.key"));
    stop();
}
END_TEST

START_TEST(refuses_a_local_server_of_another_user)
{
    start_locally();
    ck_assert_int_eq(seteuid(65534), 0);
    enum link_result result = ask_for(REQUEST_JOBS);
    ck_assert_int_eq(seteuid(0), 0);
    ck_assert_int_eq(result, LINK_BROKEN);
    assert_contains(err.message, "Permission denied");
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    stop();
}
END_TEST

START_TEST(finds_a_restarted_server)
{
    start(0);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    mock_stop(server);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_BROKEN);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_BROKEN);
    assert_contains(err.message, "cannot reach the server at 127.0.0.1:");
    server = mock_start(link_token(client)->address, 0);
    mock_answer_with(server, answer);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    stop();
}
END_TEST

START_TEST(recovers_from_timeouts_and_interruptions_at_any_moment)
{
    start(0);
    for (uint64_t timeout_ms = 0; timeout_ms < 20; timeout_ms++) {
        ck_assert_int_eq(ask((struct request){.kind = REQUEST_WATCH}, timeout_ms), LINK_BROKEN);
    }
    link_interrupt(client);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_BROKEN);
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    ck_assert(ask((struct request){REQUEST_WATCH, .waiting = true}, PATIENCE_MS) == LINK_BROKEN);
    ck_assert_str_eq(err.message, "interrupted");
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    stop();
}
END_TEST

static const size_t file_sizes[] = {0, 1, PROTOCOL_CHUNK, 2 * PROTOCOL_CHUNK + 7};

START_TEST(moves_a_file_both_ways_and_checks_it)
{
    start(0);
    size_t size = file_sizes[_i];
    unsigned char *bytes = until_test_ends(xcalloc(size, 1));
    tls_random(NULL, bytes, size);
    struct digest sent = digest_of(bytes, size);
    struct digest back;
    assert_ok(file_write("sent", bytes, size, 0600, &err), err);
    assert_ok(link_upload(client, "sent", &sent, &err) == LINK_OK, err);
    int fd = open("back", O_WRONLY | O_CREAT, 0600);
    assert_ok(link_fetch(client, &sent, fd, &err) == LINK_OK, err);
    ck_assert(digest_of_file("back", &back, &err) && digest_equal(&back, &sent));

    sent.bytes[0] ^= 1;
    ck_assert_int_eq(link_fetch(client, &sent, fd, &err), LINK_REFUSED);
    assert_contains(err.message, "damaged");
    stop();
}
END_TEST

START_TEST(an_oversize_request_is_refused_before_it_is_sent)
{
    start(0);
    struct text huge = {until_test_ends(xcalloc(PROTOCOL_MAX_MESSAGE, 1)), PROTOCOL_MAX_MESSAGE, 0};
    ck_assert(ask((struct request){REQUEST_UPLOAD, .payload = huge}, PATIENCE_MS) == LINK_REFUSED);
    assert_contains(err.message, "too large");
    stop();
}
END_TEST

// Sends bytes, if there are any, as they are, and waits until the server hangs up. Gives its
// answer.
static const char *be_dropped(const char *bytes, size_t size)
{
    const struct channel_wait wait = {-1, clock_now_ms() + PATIENCE_MS};
    struct channel *channel = NULL;
    struct text message = {0};
    nng_tls_config *tls = tls_for_client(&server->token, &err);
    ck_assert_int_eq(channel_open(&channel, server->token.address, tls, &wait), 0);
    if (bytes) {
        channel_exchange(channel, &(struct text){(char *)bytes, size, 0}, &message, &wait);
    }
    while (channel_usable(channel) && clock_now_ms() < wait.deadline_ms) {
        clock_sleep_ms(5);
    }
    ck_assert(clock_now_ms() < wait.deadline_ms);
    channel_close(channel);
    nng_tls_config_free(tls);
    return until_test_ends(text_take(&message));
}

START_TEST(drops_oversize_foreign_and_denied_peers)
{
    start(2 * PATIENCE_MS);
    const char *denied = until_test_ends(xformat("tune/2 {\"kind\":%d}\n", REQUEST_TOKEN_LIST));
    size_t too_much = PROTOCOL_MAX_MESSAGE + 1;
    assert_contains(be_dropped("hello", 5), "malformed");
    assert_contains(be_dropped("tune/7 {}\n", 10), "version 2, and this program version 7");
    assert_contains(be_dropped(denied, strlen(denied)), "who are you?");
    ck_assert_str_eq(be_dropped(until_test_ends(xcalloc(too_much, 1)), too_much), "");
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    stop();
}
END_TEST

START_TEST(drops_a_peer_that_says_nothing)
{
    start(2000);
    be_dropped(NULL, 0);
    stop();
}
END_TEST

// Gives up on large exchanges at random moments, so that both ends close in mid-message.
static void *ask_impatiently(void *context)
{
    struct rng rng = {*(uint64_t *)context};
    struct request request = {.kind = REQUEST_FETCH, .payload = stored};
    struct link *link = link_new(&server->token);
    struct reply reply;
    struct error ignored;
    for (int round = 0; round < 12; round++) {
        link_call(link, &(struct request){.kind = REQUEST_JOBS}, &reply, PATIENCE_MS, &ignored);
        request.payload.length = round % 2 * stored.length;
        link_call(link, &request, &reply, rng_below(&rng, 8), &ignored);
        reply_clear(&reply);
    }
    link_free(link);
    return NULL;
}

START_TEST(closing_in_the_middle_of_a_message_hangs_neither_end)
{
    pthread_t threads[8];
    uint64_t seeds[COUNT_OF(threads)] = {1, 2, 3, 4, 5, 6, 7, 8};
    start(0);
    text_format(&stored, "%*s", PROTOCOL_CHUNK, "");
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        ck_assert(pthread_create(&threads[i], NULL, ask_impatiently, &seeds[i]) == 0);
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_join(threads[i], NULL);
    }
    ck_assert_int_eq(ask_for(REQUEST_JOBS), LINK_OK);
    stop();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, tells_an_answer_from_a_refusal_and_a_denial);
    tcase_add_test(tests, refuses_a_server_with_another_key);
    tcase_add_test(tests, reaches_a_local_server_that_has_no_key);
    tcase_add_test(optional_tests("users", geteuid() == 0, "root"),
                   refuses_a_local_server_of_another_user);
    tcase_add_test(tests, finds_a_restarted_server);
    tcase_add_test(tests, recovers_from_timeouts_and_interruptions_at_any_moment);
    tcase_add_loop_test(tests, moves_a_file_both_ways_and_checks_it, 0, COUNT_OF(file_sizes));
    tcase_add_test(tests, an_oversize_request_is_refused_before_it_is_sent);
    tcase_add_test(tests, drops_oversize_foreign_and_denied_peers);
    tcase_add_test(tests, drops_a_peer_that_says_nothing);
    tcase_add_test(tests, closing_in_the_middle_of_a_message_hangs_neither_end);
}
