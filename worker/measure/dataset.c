#include "worker/measure/dataset.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "schema/records/backend.h"
#include "schema/records/elements.h"
#include "schema/records/members.h"

static bool needs_start(const struct workload_arg *arg)
{
    return arg->role == ARG_INOUT ||
           (arg->role == ARG_OUT && !element_infos[arg->type].is_real && !arg->left_to_check);
}

double dataset_estimate_bytes(const struct workload *workload)
{
    double bytes = 0;
    for (size_t i = 0; i < workload->arg_count; i++) {
        const struct workload_arg *arg = &workload->args[i];
        int copies = (arg->role == ARG_IN) + 2 * arg_is_output(arg) + needs_start(arg);
        bytes += copies * (double)arg->count * (double)element_infos[arg->type].size;
    }
    return bytes;
}

size_t dataset_bytes(const struct dataset *dataset)
{
    size_t bytes = (size_t)dataset_estimate_bytes(&dataset->workload);
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        for (size_t slot = 0; slot < DATASET_KEPT_WRONG; slot++) {
            bytes += dataset->args[i].wrong[slot].size;
        }
    }
    return bytes;
}

static bool read_elements(int fd, uint64_t offset, const struct buffer *into, struct error *err)
{
    struct stat status;
    if (fstat(fd, &status) != 0) {
        return error_errno(err, "read its file");
    }
    uint64_t size = (uint64_t)status.st_size > offset ? status.st_size - offset : 0;
    if (size != into->size) {
        return error_input(err,
                           "its file holds %llu bytes of elements, and its size and type call "
                           "for %zu; make them agree",
                           (unsigned long long)size, into->size);
    }
    for (size_t done = 0; done < into->size;) {
        ssize_t got = pread(fd, into->data + done, into->size - done, (off_t)(offset + done));
        if (got <= 0) {
            return error_errno(err, "read its file");
        }
        done += (size_t)got;
    }
    return true;
}

static int open_held(const struct arg_data *data, struct error *err)
{
    char *path = xformat("/proc/%" PRIu64 "/fd/%" PRIu64, data->process, data->descriptor);
    int fd = file_open(path);
    if (fd < 0) {
        error_set_errno(err, ERROR_INPUT, "read '%s'", path);
    }
    free(path);
    return fd;
}

static bool load_file(const struct arg_data *data, const struct file_source *files,
                      const struct buffer *into, struct error *err)
{
    if (!digest_is_set(&data->file) || !into->data) {
        return true;
    }
    int fd = data->process ? open_held(data, err) : files->open(files->context, &data->file, err);
    if (fd < 0) {
        return false;
    }
    bool ok = read_elements(fd, data->offset, into, err);
    close(fd);
    return ok;
}

void dataset_draw(const struct dataset *dataset, size_t index, uint64_t set, void *data)
{
    elements_generate(dataset->args[index].spec, set * dataset->workload.arg_count + index, data);
}

static bool map_arg(struct dataset *dataset, struct dataset_arg *arg, struct error *err)
{
    const struct backend *backend = backend_named(dataset->workload.backend);
    struct buffer_file *file = backend && backend->is_gpu ? &dataset->file : NULL;
    if (file && file->fd < 0 && (file->fd = memfd_create("dataset", MFD_CLOEXEC)) < 0) {
        return error_errno(err, "allocate buffers");
    }
    const struct workload_arg *spec = arg->spec;
    size_t size = spec->count * element_infos[spec->type].size;
    return (!arg_is_input(spec) && !arg_is_output(spec)) ||
           (buffer_map_in(file, &arg->live, size, arg->placement, err) &&
            (!needs_start(spec) || buffer_map_in(file, &arg->start, size, arg->placement, err)) &&
            (!arg_is_output(spec) ||
             buffer_map_in(file, &arg->expected, size, arg->placement, err)));
}

static bool prepare_arg(struct dataset *dataset, size_t index, const struct file_source *files,
                        struct error *err)
{
    struct dataset_arg *arg = &dataset->args[index];
    const struct workload_arg *spec = arg->spec;
    if (!members_are_sound(spec)) {
        return error_failed(err, "its members do not fit its size");
    }
    if (!map_arg(dataset, arg, err)) {
        return false;
    }
    if (arg_is_input(spec) && !digest_is_set(&spec->input.file)) {
        arg->is_random = !spec->has_range || spec->low < spec->high;
        dataset_draw(dataset, index, 0, arg->live.data);
    }
    return load_file(&spec->input, files, &arg->live, err) &&
           load_file(&spec->expected, files, &arg->expected, err);
}

static bool prepare(struct dataset *dataset, const struct file_source *files, struct error *err)
{
    const struct workload *workload = &dataset->workload;
    for (size_t i = 0; i < workload->library_count; i++) {
        dataset->libraries[i] = files->open(files->context, &workload->libraries[i], err);
        if (dataset->libraries[i] < 0) {
            return false;
        }
    }
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (!prepare_arg(dataset, i, files, err)) {
            return error_wrap(err, "arg '%s'", workload->args[i].name);
        }
    }
    return true;
}

static struct dataset *allocate(const struct workload *workload)
{
    struct dataset *dataset = xcalloc(1, sizeof *dataset);
    dataset->workload = workload_copy(workload);
    dataset->file.fd = -1;
    dataset->reference_limit_ns = workload_helper_limit_ns(workload);
    dataset->args = xcalloc(workload->arg_count, sizeof *dataset->args);
    for (size_t i = 0; i < workload->arg_count; i++) {
        dataset->args[i].spec = &dataset->workload.args[i];
        dataset->args[i].placement = (struct placement){i, workload->args[i].align, PLACE_USUAL};
    }
    dataset->libraries = xcalloc(workload->library_count, sizeof *dataset->libraries);
    for (size_t i = 0; i < workload->library_count; i++) {
        dataset->libraries[i] = -1;
    }
    return dataset;
}

struct dataset *dataset_new(const struct digest *id, const struct workload *workload,
                            const struct file_source *files, struct error *err)
{
    struct dataset *dataset = allocate(workload);
    dataset->id = *id;
    if (!prepare(dataset, files, err)) {
        dataset_free(dataset);
        return NULL;
    }
    return dataset;
}

static void copy_contents(const struct buffer *to, const struct buffer *from)
{
    if (from->data) {
        memcpy(to->data, from->data, from->size);
    }
}

static void copy_arg(struct dataset_arg *to, const struct dataset_arg *from)
{
    to->tolerance = from->tolerance;
    to->is_random = from->is_random || from->spec->redraws;
    if (from->spec->role == ARG_IN) {
        copy_contents(&to->live, &from->live);
    }
    copy_contents(&to->start, &from->start);
    copy_contents(&to->expected, &from->expected);
}

struct dataset *dataset_copy(const struct dataset *dataset, struct error *err)
{
    struct dataset *copy = allocate(&dataset->workload);
    copy->inputs = dataset->inputs;
    copy->evidence = dataset->evidence;
    copy->reference_ns = dataset->reference_ns;
    bool ok = true;
    for (size_t i = 0; ok && i < copy->workload.library_count; i++) {
        copy->libraries[i] = fcntl(dataset->libraries[i], F_DUPFD_CLOEXEC, 0);
        ok = copy->libraries[i] >= 0 || error_errno(err, "open a library");
    }
    for (size_t i = 0; ok && i < copy->workload.arg_count; i++) {
        copy->workload.args[i].expected = (struct arg_data){0};
        ok = map_arg(copy, &copy->args[i], err);
        if (ok) {
            copy_arg(&copy->args[i], &dataset->args[i]);
        }
        if (dataset->args[i].unstable) {
            copy->args[i].unstable =
                xmemdup(dataset->args[i].unstable, copy->workload.args[i].count * sizeof(bool));
        }
    }
    if (!ok) {
        dataset_free(copy);
        return NULL;
    }
    return copy;
}

struct dataset *dataset_attach(const struct workload *workload, int file, struct error *err)
{
    struct dataset *dataset = allocate(workload);
    dataset->file.fd = file;
    for (size_t i = 0; i < workload->arg_count; i++) {
        if (!map_arg(dataset, &dataset->args[i], err)) {
            dataset_free(dataset);
            return NULL;
        }
    }
    return dataset;
}

void dataset_seal(const struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        buffer_seal(arg->spec->role == ARG_IN ? &arg->live : &arg->start);
        buffer_seal(&arg->expected);
    }
}

void dataset_free(struct dataset *dataset)
{
    if (!dataset) {
        return;
    }
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        struct dataset_arg *arg = &dataset->args[i];
        buffer_unmap(&arg->live);
        buffer_unmap(&arg->start);
        buffer_unmap(&arg->expected);
        free(arg->unstable);
        for (size_t slot = 0; slot < DATASET_KEPT_WRONG; slot++) {
            buffer_unmap(&arg->wrong[slot]);
        }
    }
    for (size_t i = 0; i < dataset->workload.library_count && dataset->libraries[i] >= 0; i++) {
        close(dataset->libraries[i]);
    }
    if (dataset->file.fd >= 0) {
        close(dataset->file.fd);
    }
    workload_clear(&dataset->workload);
    free(dataset->libraries);
    free(dataset->args);
    free(dataset);
}

void dataset_set_inherited(const struct dataset *dataset, bool inherited)
{
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        buffer_set_inherited(&dataset->args[i].live, inherited);
        buffer_set_inherited(&dataset->args[i].start, inherited);
        buffer_set_inherited(&dataset->args[i].expected, inherited);
    }
}

void dataset_reset(const struct dataset *dataset, enum arg_role role)
{
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        if (arg->spec->role == role && arg->start.data) {
            memcpy(arg->live.data, arg->start.data, arg->live.size);
        } else if (arg->spec->role == role) {
            memset(arg->live.data, arg_poison(arg->spec), arg->live.size);
        }
    }
}

void **dataset_save(const struct dataset *dataset, bool (*is_wanted)(const struct workload_arg *))
{
    void **copies = xcalloc(dataset->workload.arg_count, sizeof *copies);
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct dataset_arg *arg = &dataset->args[i];
        copies[i] = is_wanted(arg->spec) ? xmemdup(arg->live.data, arg->live.size) : NULL;
    }
    return copies;
}

void dataset_restore(const struct dataset *dataset, void **copies)
{
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct buffer *live = &dataset->args[i].live;
        if (copies[i]) {
            memcpy(live->data, copies[i], live->size);
            buffer_set_canary(live);
        }
    }
    dataset_free_copies(dataset, copies);
}

void dataset_free_copies(const struct dataset *dataset, void **copies)
{
    for (size_t i = 0; copies && i < dataset->workload.arg_count; i++) {
        free(copies[i]);
    }
    free(copies);
}
