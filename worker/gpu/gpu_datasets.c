#include "worker/gpu/gpu_datasets.h"

#include <sys/stat.h>
#include <unistd.h>

#include "schema/wire/records.h"

// Beside the latest. Candidates may need the rest of the device's memory.
enum {
    MOST_KEPT = 32,
    MOST_KEPT_BYTES = 256 << 20,
};

// What the helper may change in an arg, besides its buffers. A message has the number of args, one
// of these for each, and the workload's record.
struct arg_state {
    struct tolerance tolerance;
    unsigned char poison;
};

void gpu_datasets_send(int socket, const struct dataset *dataset)
{
    struct text body = {0};
    text_add_bytes(&body, &dataset->workload.arg_count, sizeof(size_t));
    for (size_t i = 0; i < dataset->workload.arg_count; i++) {
        const struct arg_state state = {dataset->args[i].tolerance, dataset->args[i].poison};
        text_add_bytes(&body, &state, sizeof state);
    }
    record_write(workload_record, &dataset->workload, &body);
    mail_send(socket, MESSAGE_FILE, body.data, body.length, dataset->file.fd);
    text_clear(&body);
}

// No other file gets the number of one that is open.
static bool is_same_file(int one, int other)
{
    struct stat statuses[2];
    return fstat(one, &statuses[0]) == 0 && fstat(other, &statuses[1]) == 0 &&
           statuses[0].st_ino == statuses[1].st_ino;
}

static struct gpu_buffers take_known(struct gpu_datasets *datasets, int file)
{
    for (size_t i = 0; i < datasets->count; i++) {
        const struct gpu_buffers found = datasets->items[i];
        if (is_same_file(found.dataset->file.fd, file)) {
            ARRAY_REMOVE(datasets->items, datasets->count, i);
            close(file);
            return found;
        }
    }
    return (struct gpu_buffers){.gpu = datasets->gpu};
}

static void drop_oldest(struct gpu_datasets *datasets)
{
    double bytes = 0;
    for (size_t i = datasets->count; i-- > 0;) {
        struct gpu_buffers *buffers = &datasets->items[i];
        bytes += dataset_estimate_bytes(&buffers->dataset->workload);
        if (bytes > MOST_KEPT_BYTES || datasets->count - i > MOST_KEPT) {
            gpu_buffers_release(buffers);
            dataset_free(buffers->dataset);
            ARRAY_REMOVE(datasets->items, datasets->count, i);
        }
    }
}

struct gpu_buffers *gpu_datasets_receive(struct gpu_datasets *datasets,
                                         const struct message *message, struct error *err)
{
    size_t count;
    memcpy(&count, message->body.data, sizeof count);
    const char *states = message->body.data + sizeof count;
    const char *record = states + count * sizeof(struct arg_state);
    struct gpu_buffers buffers = take_known(datasets, message->fd);
    struct workload workload = {0};
    if (!buffers.dataset && record_parse(workload_record, record, strlen(record), &workload, err)) {
        buffers.dataset = dataset_attach(&workload, message->fd, err);
    }
    workload_clear(&workload);
    if (!buffers.dataset) {
        return NULL;
    }
    for (size_t i = 0; i < count; i++) {
        struct arg_state state;
        memcpy(&state, states + i * sizeof state, sizeof state);
        buffers.dataset->args[i].tolerance = state.tolerance;
        buffers.dataset->args[i].poison = state.poison;
    }
    drop_oldest(datasets);
    *ARRAY_PUSH(datasets->items, datasets->count) = buffers;
    return &datasets->items[datasets->count - 1];
}

bool gpu_datasets_make_room(const struct gpu_datasets *datasets)
{
    bool had_any = false;
    for (size_t i = 0; i + 1 < datasets->count; i++) {
        had_any |= datasets->items[i].args != NULL;
        gpu_buffers_release(&datasets->items[i]);
    }
    return had_any;
}
