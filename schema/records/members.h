// Buffers of structs whose members differ. A member of all the items, copied side by side, is a
// buffer of one type, which is drawn and compared as any other.
#pragma once

#include "schema/records/workload.h"

// Borrows its name from the member.
struct workload_arg member_column(const struct workload_arg *arg, const struct arg_member *member);

// The member of all the items in `data`, to be freed.
NEVER_NULL void *member_gather(const struct workload_arg *arg, const struct arg_member *member,
                               const void *data);
void member_scatter(const struct workload_arg *arg, const struct arg_member *member,
                    const void *column, void *data);

// Where in the buffer element `index` of that column starts.
size_t member_offset(const struct workload_arg *arg, const struct arg_member *member, size_t index);

// Fills `data` by calling `draw` for each member's column. Padding becomes zeros.
void members_draw(const struct workload_arg *arg, void *data,
                  void (*draw)(const struct workload_arg *column, uint64_t seed, void *data),
                  uint64_t seed);

// Sets the bytes that belong to no member to zero.
void members_clear_padding(const struct workload_arg *arg, void *data);

// False unless the members lie in order within the structs, and those fill `count` bytes.
bool members_are_sound(const struct workload_arg *arg);
