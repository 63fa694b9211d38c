#include "worker/gpu/gpu_session.h"

#include <dirent.h>
#include <math.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/sandbox/sandbox.h"
#include "schema/wire/records.h"
#include "worker/gpu/gpu_child.h"
#include "worker/measure/confine.h"
#include "worker/measure/mail.h"

void gpu_session_end(struct gpu_session *gpu_session)
{
    if (gpu_session && gpu_session->dataset) {
        child_clear(&gpu_session->child);
        close(gpu_session->socket);
        gpu_session->dataset = NULL;
    }
    if (gpu_session) {
        spawner_kill_strays();
    }
}

static cpu_set_t all_cpus(const struct spawner *spawner)
{
    return cores_timing_cpus(spawner->cores, SIZE_MAX);
}

// A runtime sizes its pool of threads by the CPUs that it has at the start. It also reserves far
// more address space than it uses, so it gets no limit on that.
static _Noreturn void become_gpu_child(const struct spawner *spawner,
                                       const struct gpu_child_options *gpu_child_options,
                                       const struct child *child)
{
    cpu_set_t cpus = all_cpus(spawner);
    sched_setaffinity(0, sizeof cpus, &cpus);
    confine_descriptors((int[]){gpu_child_options->socket, gpu_child_options->screen_artifact,
                                child->process.lifeline, child->output, -1});
    if (sandbox_enter(true) && confine_child(child->output, -1, INFINITY)) {
        gpu_child_serve(gpu_child_options, child->child_state);
    }
    _exit(1);
}

static bool start(const struct spawner *spawner, const struct dataset *dataset, struct error *err)
{
    struct gpu_session *gpu_session = spawner->gpu_session;
    const struct file_source *files = gpu_session->files;
    int screen = files->open(files->context, &dataset->workload.screen.artifact, err);
    if (screen < 0) {
        return false;
    }
    int ends[2] = {-1, -1};
    bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ||
                  error_errno(err, "start a process for the device");
    pid_t pid = paired ? child_fork(&gpu_session->child, err) : -1;
    if (pid == 0) {
        become_gpu_child(spawner,
                         &(struct gpu_child_options){gpu_session->unit, dataset, screen, ends[1]},
                         &gpu_session->child);
    }
    close(screen);
    close(ends[1]);
    gpu_session->socket = ends[0];
    gpu_session->dataset = dataset;
    struct outcome outcome = {0};
    enum child_result result =
        pid > 0 ? child_await(&gpu_session->child, &outcome, err) : CHILD_FAULT;
    if (result == CHILD_FAILED) {
        error_set(err, ERROR_FAILED, "open the device: %s", outcome.message);
    }
    outcome_clear(&outcome);
    return result == CHILD_RESTS;
}

static bool ensure_started(const struct spawner *spawner, const struct dataset *dataset,
                           struct error *err)
{
    struct gpu_session *gpu_session = spawner->gpu_session;
    if (gpu_session->dataset == dataset && gpu_session->child.process.pid) {
        return true;
    }
    gpu_session_end(gpu_session);
    if (!start(spawner, dataset, err)) {
        gpu_session_end(gpu_session);
        return false;
    }
    return true;
}

static void move_threads(pid_t pid, const cpu_set_t *cpus)
{
    char *path = xformat("/proc/%d/task", pid);
    DIR *folder = opendir(path);
    for (struct dirent *entry; folder && (entry = readdir(folder));) {
        if (entry->d_name[0] != '.') {
            sched_setaffinity((pid_t)strtol(entry->d_name, NULL, 10), sizeof *cpus, cpus);
        }
    }
    if (folder) {
        closedir(folder);
    }
    free(path);
}

static enum child_result ask(const struct spawner *spawner, const struct turn_plan *plan,
                             const cpu_set_t *cpus, struct outcome *out, struct error *err)
{
    struct gpu_session *gpu_session = spawner->gpu_session;
    if (!ensure_started(spawner, plan->dataset, err)) {
        return CHILD_FAULT;
    }
    uint64_t start_ns = clock_now_ns();
    struct gpu_child_request request = {plan->kind, plan->rules, plan->timeout_ns, {0}};
    for (size_t i = 0; i < plan->dataset->workload.arg_count; i++) {
        request.poisons[i % GPU_CHILD_POISONS] |= plan->dataset->args[i].poison;
    }
    struct text body = {0};
    text_add_bytes(&body, &request, sizeof request);
    record_write(&launch_record, plan->launch, &body);
    move_threads(gpu_session->child.process.pid, cpus);
    child_forget_output(&gpu_session->child);
    mail_send(gpu_session->socket, MESSAGE_ORDER, body.data, body.length, plan->artifact);
    text_clear(&body);
    enum child_result result = child_resume(&gpu_session->child, out, err);
    out->wall_ms += (double)(clock_now_ns() - start_ns) / 1e6;
    return result;
}

enum child_result gpu_session_load(const struct spawner *spawner, const struct turn_plan *plan,
                                   struct outcome *out, struct error *err)
{
    const struct gpu_session *gpu_session = spawner->gpu_session;
    struct cores_claim seat = {.fd = -1, .cpus = all_cpus(spawner)};
    if (gpu_runner_find(gpu_session->unit->device.backend)->compiles) {
        size_t core = gpu_session->lane % cores_count(spawner->cores);
        atomic_store(spawner->waiting, true);
        cores_claim_compiling(spawner->cores, core, NULL, &seat);
        atomic_store(spawner->waiting, false);
    }
    struct turn_plan load = *plan;
    load.kind = TURN_LOAD;
    enum child_result result = ask(spawner, &load, &seat.cpus, out, err);
    cores_release(&seat);
    return result;
}

bool gpu_session_claim(const struct spawner *spawner, bool everything,
                       struct gpu_session_claim *claim, struct error *err)
{
    const struct gpu_unit *unit = spawner->gpu_session->unit;
    *claim = (struct gpu_session_claim){.gpu.fd = -1, .cores.fd = -1};
    atomic_store(spawner->waiting, true);
    bool ok =
        unit->is_processor || cores_claim_gpu(spawner->cores, unit->lock_name, &claim->gpu, err);
    atomic_store(spawner->waiting, false);
    if (ok && (everything || unit->is_processor) &&
        !spawner_claim(spawner, 1, true, &claim->cores, err)) {
        gpu_session_release(claim);
        return false;
    }
    return ok;
}

void gpu_session_release(struct gpu_session_claim *claim)
{
    cores_release(&claim->cores);
    cores_release(&claim->gpu);
}

enum child_result gpu_session_take_turn(const struct spawner *spawner, const struct turn_plan *plan,
                                        struct outcome *out, struct error *err)
{
    cpu_set_t cpus = all_cpus(spawner);
    return ask(spawner, plan, &cpus, out, err);
}

enum child_result gpu_session_run_alone(const struct spawner *spawner, const struct turn_plan *plan,
                                        struct outcome *out, struct error *err)
{
    enum child_result result = gpu_session_load(spawner, plan, out, err);
    struct gpu_session_claim claim;
    if (result != CHILD_RESTS) {
        return result;
    }
    if (!gpu_session_claim(spawner, false, &claim, err)) {
        return CHILD_FAULT;
    }
    result = gpu_session_take_turn(spawner, plan, out, err);
    gpu_session_release(&claim);
    return result;
}
