#include "schema/records/members.h"

#include "base/rng.h"

static size_t item_count(const struct workload_arg *arg)
{
    return arg->count / arg->item_size;
}

static size_t member_size(const struct arg_member *member)
{
    return member->length * element_infos[member->type].size;
}

struct workload_arg member_column(const struct workload_arg *arg, const struct arg_member *member)
{
    bool is_real = element_infos[member->type].is_real;
    return (struct workload_arg){
        .name = member->name,
        .type = member->type,
        .role = arg->role,
        .count = item_count(arg) * member->length,
        .has_range = member->has_range,
        .low = member->low,
        .high = member->high,
        .rtol = is_real ? arg->rtol : -1,
        .atol = is_real ? arg->atol : -1,
        .partial = arg->partial,
    };
}

void *member_gather(const struct workload_arg *arg, const struct arg_member *member,
                    const void *data)
{
    size_t size = member_size(member);
    char *column = xcalloc(item_count(arg) + 1, size);
    for (size_t i = 0; i < item_count(arg); i++) {
        memcpy(column + i * size, (const char *)data + i * arg->item_size + member->offset, size);
    }
    return column;
}

void member_scatter(const struct workload_arg *arg, const struct arg_member *member,
                    const void *column, void *data)
{
    size_t size = member_size(member);
    for (size_t i = 0; i < item_count(arg); i++) {
        memcpy((char *)data + i * arg->item_size + member->offset, (const char *)column + i * size,
               size);
    }
}

size_t member_offset(const struct workload_arg *arg, const struct arg_member *member, size_t index)
{
    return index / member->length * arg->item_size + member->offset +
           index % member->length * element_infos[member->type].size;
}

void members_draw(const struct workload_arg *arg, void *data,
                  void (*draw)(const struct workload_arg *column, uint64_t seed, void *data),
                  uint64_t seed)
{
    memset(data, 0, arg->count);
    for (size_t i = 0; i < arg->member_count; i++) {
        const struct workload_arg column = member_column(arg, &arg->members[i]);
        void *values = xcalloc(column.count + 1, element_infos[column.type].size);
        draw(&column, rng_mix(seed + 1) + i, values);
        member_scatter(arg, &arg->members[i], values, data);
        free(values);
    }
}

void members_clear_padding(const struct workload_arg *arg, void *data)
{
    for (size_t i = 0; i < arg->member_count; i++) {
        size_t start = arg->members[i].offset + member_size(&arg->members[i]);
        size_t end = i + 1 < arg->member_count ? arg->members[i + 1].offset : arg->item_size;
        for (size_t item = 0; start < end && item < arg->count; item += arg->item_size) {
            memset((char *)data + item + start, 0, end - start);
        }
    }
}

bool members_are_sound(const struct workload_arg *arg)
{
    size_t end = 0;
    for (size_t i = 0; i < arg->member_count; i++) {
        const struct arg_member *member = &arg->members[i];
        if (member->offset < end || member->offset > UINT32_MAX || member->length == 0 ||
            member->length > UINT32_MAX) {
            return false;
        }
        end = member->offset + member_size(member);
    }
    return end == 0 || (end <= arg->item_size && arg->type == ELEMENT_UINT8 &&
                        arg->count % arg->item_size == 0);
}
