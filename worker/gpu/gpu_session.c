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

void resident_dismiss(struct resident *resident)
{
    if (resident && resident->dataset) {
        child_clear(&resident->child);
        close(resident->socket);
        resident->dataset = NULL;
    }
    if (resident) {
        nursery_kill_strays();
    }
}

static cpu_set_t all_cpus(const struct nursery *nursery)
{
    return cores_timing_cpus(nursery->cores, SIZE_MAX);
}

// A runtime sizes its pool of threads by the CPUs that it has at the start. It also reserves far
// more address space than it uses, so it gets no limit on that.
static _Noreturn void become_tenant(const struct nursery *nursery, const struct tenancy *tenancy,
                                    const struct child *child)
{
    cpu_set_t cpus = all_cpus(nursery);
    sched_setaffinity(0, sizeof cpus, &cpus);
    confine_descriptors((int[]){tenancy->socket, tenancy->screen_artifact, child->process.lifeline,
                                child->output, -1});
    if (sandbox_enter(true) && confine_child(child->output, -1, INFINITY)) {
        tenant_serve(tenancy, child->slate);
    }
    _exit(1);
}

static bool start(const struct nursery *nursery, const struct dataset *dataset, struct error *err)
{
    struct resident *resident = nursery->resident;
    const struct file_source *files = resident->files;
    int screen = files->open(files->context, &dataset->workload.screen.artifact, err);
    if (screen < 0) {
        return false;
    }
    int ends[2] = {-1, -1};
    bool paired = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ||
                  error_errno(err, "start a process for the device");
    pid_t pid = paired ? child_fork(&resident->child, err) : -1;
    if (pid == 0) {
        become_tenant(nursery, &(struct tenancy){resident->unit, dataset, screen, ends[1]},
                      &resident->child);
    }
    close(screen);
    close(ends[1]);
    resident->socket = ends[0];
    resident->dataset = dataset;
    struct outcome outcome = {0};
    enum child_result result = pid > 0 ? child_await(&resident->child, &outcome, err) : CHILD_FAULT;
    if (result == CHILD_FAILED) {
        error_set(err, ERROR_FAILED, "open the device: %s", outcome.message);
    }
    outcome_clear(&outcome);
    return result == CHILD_RESTS;
}

static bool house(const struct nursery *nursery, const struct dataset *dataset, struct error *err)
{
    struct resident *resident = nursery->resident;
    if (resident->dataset == dataset && resident->child.process.pid) {
        return true;
    }
    resident_dismiss(resident);
    if (!start(nursery, dataset, err)) {
        resident_dismiss(resident);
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

static enum child_result ask(const struct nursery *nursery, const struct turn_plan *plan,
                             const cpu_set_t *cpus, struct outcome *out, struct error *err)
{
    struct resident *resident = nursery->resident;
    if (!house(nursery, plan->dataset, err)) {
        return CHILD_FAULT;
    }
    uint64_t start_ns = clock_now_ns();
    struct tenant_request request = {plan->kind, plan->rules, plan->timeout_ns, {0}};
    for (size_t i = 0; i < plan->dataset->workload.arg_count; i++) {
        request.poisons[i % TENANT_POISONS] |= plan->dataset->args[i].poison;
    }
    struct text body = {0};
    text_add_bytes(&body, &request, sizeof request);
    record_write(&launch_record, plan->launch, &body);
    move_threads(resident->child.process.pid, cpus);
    child_forget_output(&resident->child);
    mail_send(resident->socket, MESSAGE_ORDER, body.data, body.length, plan->artifact);
    text_clear(&body);
    enum child_result result = child_resume(&resident->child, out, err);
    out->wall_ms += (double)(clock_now_ns() - start_ns) / 1e6;
    return result;
}

enum child_result resident_load(const struct nursery *nursery, const struct turn_plan *plan,
                                struct outcome *out, struct error *err)
{
    const struct resident *resident = nursery->resident;
    struct cores_claim seat = {.fd = -1, .cpus = all_cpus(nursery)};
    if (gpu_runner_find(resident->unit->device.backend)->compiles) {
        size_t core = resident->lane % cores_count(nursery->cores);
        atomic_store(nursery->waiting, true);
        cores_claim_compiling(nursery->cores, core, NULL, &seat);
        atomic_store(nursery->waiting, false);
    }
    struct turn_plan load = *plan;
    load.kind = TURN_LOAD;
    enum child_result result = ask(nursery, &load, &seat.cpus, out, err);
    cores_release(&seat);
    return result;
}

bool resident_claim(const struct nursery *nursery, bool everything, struct resident_claim *claim,
                    struct error *err)
{
    const struct gpu_unit *unit = nursery->resident->unit;
    *claim = (struct resident_claim){.gpu.fd = -1, .cores.fd = -1};
    atomic_store(nursery->waiting, true);
    bool ok =
        unit->is_processor || cores_claim_gpu(nursery->cores, unit->lock_name, &claim->gpu, err);
    atomic_store(nursery->waiting, false);
    if (ok && (everything || unit->is_processor) &&
        !nursery_claim(nursery, 1, true, &claim->cores, err)) {
        resident_release(claim);
        return false;
    }
    return ok;
}

void resident_release(struct resident_claim *claim)
{
    cores_release(&claim->cores);
    cores_release(&claim->gpu);
}

enum child_result resident_take_turn(const struct nursery *nursery, const struct turn_plan *plan,
                                     struct outcome *out, struct error *err)
{
    cpu_set_t cpus = all_cpus(nursery);
    return ask(nursery, plan, &cpus, out, err);
}

enum child_result resident_run_alone(const struct nursery *nursery, const struct turn_plan *plan,
                                     struct outcome *out, struct error *err)
{
    enum child_result result = resident_load(nursery, plan, out, err);
    struct resident_claim claim;
    if (result != CHILD_RESTS) {
        return result;
    }
    if (!resident_claim(nursery, false, &claim, err)) {
        return CHILD_FAULT;
    }
    result = resident_take_turn(nursery, plan, out, err);
    resident_release(&claim);
    return result;
}
