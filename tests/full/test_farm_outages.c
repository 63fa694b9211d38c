// Faults that outlast a lease, or need a network and mounts of the test's own.
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "tests/support/farm.h"

// The far side is a second network namespace, at the other end of the link "near".
static struct process connect_far_side(void)
{
    struct process far = background_start("far.log", "unshare --net sh -c 'touch up; sleep 600'");
    wait_until(file_exists("up"));
    shell_expect(0, "ip link add near type veth peer name far netns %d", far.pid);
    shell_expect(0, "ip address add 10.77.0.1/24 dev near && ip link set near up");
    shell_expect(0,
                 "nsenter --net --target %d sh -c "
                 "'ip address add 10.77.0.2/24 dev far && ip link set far up'",
                 far.pid);
    return far;
}

START_TEST(a_partition_loses_nothing_and_blames_nothing)
{
    ck_assert_msg(farm_isolate(), "this test needs namespaces");
    struct process far = connect_far_side();
    farm_start_server("--listen 10.77.0.1:7557");
    farm_write_gated_spec(20);
    struct process worker = background_start(
        "worker.log", "nsenter --net --target %d tune-worker --join state/worker.token %s", far.pid,
        gate_grant());
    struct process client = background_start(
        "client.log", "nsenter --net --target %d tune run k.json --trials 20" GATE_OPTION JOIN,
        far.pid);
    wait_until(gate_is_reached() && strstr(read_file("client.log"), "job 1"));

    // Packets vanish, and neither side is told.
    shell_expect(0, "ip link set near down");
    gate_open();
    wait_until(!*shell_expect(0, "tune workers --json" JOIN).out);
    wait_until(strstr(read_file("worker.log"), "trying again"));
    ck_assert_uint_lt(farm_job_trials(1), 20);

    shell_expect(0, "ip link set near up");
    ck_assert_msg(background_wait(&client) == 0, "%s", read_file("client.log"));
    ck_assert(!process_ended(&worker, 0));
    farm_assert_complete(20);
}
END_TEST

START_TEST(a_full_disk_pauses_work_until_there_is_room)
{
    ck_assert_msg(farm_isolate(), "this test needs namespaces");
    shell_expect(0, "mkdir state && mount -t tmpfs -o size=24m none state");
    struct process server = farm_start_server("");
    farm_start_worker("");
    farm_write_gated_spec(20);
    farm_submit("--trials 20" GATE_OPTION);
    wait_until(gate_is_reached());

    struct process filler = background_start(
        "filler.log", "timeout 60 sh -c 'while :; do cat /dev/zero >>state/filler; done'");
    wait_until(strstr(read_file("filler.log"), "cat: "));
    gate_open();
    wait_until(strstr(shell("tune jobs" JOIN).out, "the disk is full"));
    process_stop(&filler);
    ck_assert_uint_lt(farm_job_trials(1), 20);

    unlink("state/filler");
    wait_until(farm_job_is(1, "done"));
    ck_assert(!process_ended(&server, 0));
    farm_assert_complete(20);
}
END_TEST

static bool keep_worker_up(struct process *worker)
{
    if (process_ended(worker, 0)) {
        process_stop(worker);
        *worker = farm_start_worker("--name board --unconfined");
    }
    write_file("worker.pid", until_test_ends(xformat("%d", worker->pid)));
    return farm_job_is(1, "done");
}

START_TEST(a_configuration_that_keeps_rebooting_its_worker_is_quarantined)
{
    farm_start_server("");
    farm_write_spec(4, until_test_ends(xformat("while (X == 2) system(\"kill -9 $(cat %s)\")",
                                               absolute_path("worker.pid"))));
    farm_submit("--no-cutoff");
    struct process worker = farm_start_worker("--name board --unconfined");
    wait_until(keep_worker_up(&worker));
    size_t count = 0;
    const struct farm_trial *trials = farm_trials(&count);
    ck_assert_uint_eq(count, 4);
    for (size_t i = 0; i < count; i++) {
        ck_assert_int_eq(trials[i].status == OUTCOME_CRASH, trials[i].x == 2);
    }
}
END_TEST

START_TEST(a_frozen_workers_lease_expires_and_it_rejoins_when_it_thaws)
{
    farm_start_server("");
    farm_write_gated_spec(20);
    farm_submit("--trials 20" GATE_OPTION);
    struct process frozen = farm_start_worker("--name frozen");
    wait_until(gate_is_reached());
    kill(frozen.pid, SIGSTOP);
    gate_open();
    farm_start_worker("--name other");
    wait_until(farm_job_is(1, "done"));
    wait_until(!strstr(shell_expect(0, "tune workers" JOIN).out, "frozen"));

    kill(frozen.pid, SIGCONT);
    wait_until(strstr(shell_expect(0, "tune workers" JOIN).out, "frozen"));
    farm_assert_complete(20);
}
END_TEST

START_TEST(a_server_frozen_for_longer_than_a_lease_blames_nobody)
{
    struct process server = farm_start_server("");
    farm_start_worker("--unconfined");
    // The default, which runs first and alone, stops the server and so is leased all the while.
    farm_write_spec(
        20, until_test_ends(xformat("if (X == 0) system(\"mkdir %s 2>&- && kill -STOP %d\")",
                                    absolute_path("frozen"), server.pid)));
    struct process client = background_start("client.log", "tune run k.json --trials 20" JOIN);
    wait_until(waitpid(server.pid, NULL, WNOHANG | WUNTRACED) == server.pid);
    clock_sleep_ms(2 * PROTOCOL_LEASE_MS);
    kill(server.pid, SIGCONT);
    ck_assert_msg(background_wait(&client) == 0, "%s", read_file("client.log"));
    farm_assert_complete(20);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_partition_loses_nothing_and_blames_nothing);
    tcase_add_test(tests, a_full_disk_pauses_work_until_there_is_room);
    tcase_add_test(tests, a_configuration_that_keeps_rebooting_its_worker_is_quarantined);
    tcase_add_test(tests, a_frozen_workers_lease_expires_and_it_rejoins_when_it_thaws);
    tcase_add_test(tests, a_server_frozen_for_longer_than_a_lease_blames_nobody);
}
