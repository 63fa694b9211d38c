#include "worker/measure/mail.h"

#include <errno.h>
#include <stdint.h>
#include <sys/socket.h>
#include <unistd.h>

struct head {
    uint32_t kind;
    uint32_t size;
};

union attachment {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
};

bool mail_send(int socket, enum message_kind kind, const void *body, size_t size, int fd)
{
    struct text bytes = {0};
    text_add_bytes(&bytes, &(struct head){kind, (uint32_t)size}, sizeof(struct head));
    text_add_bytes(&bytes, body, size);
    union attachment attachment = {.space = {0}};
    attachment.header = (struct cmsghdr){
        .cmsg_len = CMSG_LEN(sizeof fd), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(attachment.space + CMSG_LEN(0), &fd, sizeof fd);
    ssize_t sent = 0;
    for (size_t done = 0; sent >= 0 && done < bytes.length; done += (size_t)sent) {
        bool attaches = fd >= 0 && done == 0;
        const struct msghdr packet = {
            .msg_iov = &(struct iovec){bytes.data + done, bytes.length - done},
            .msg_iovlen = 1,
            .msg_control = attaches ? &attachment : NULL,
            .msg_controllen = attaches ? sizeof attachment : 0,
        };
        sent = TEMP_FAILURE_RETRY(sendmsg(socket, &packet, MSG_NOSIGNAL));
    }
    text_clear(&bytes);
    return sent >= 0;
}

static bool receive_bytes(int socket, void *bytes, size_t size, int *fd)
{
    for (size_t done = 0; done < size;) {
        union attachment attachment;
        struct msghdr packet = {
            .msg_iov = &(struct iovec){(char *)bytes + done, size - done},
            .msg_iovlen = 1,
            .msg_control = &attachment,
            .msg_controllen = sizeof attachment,
        };
        ssize_t got = TEMP_FAILURE_RETRY(recvmsg(socket, &packet, MSG_CMSG_CLOEXEC));
        if (got <= 0) {
            return false;
        }
        if (CMSG_FIRSTHDR(&packet)) {
            memcpy(fd, attachment.space + CMSG_LEN(0), sizeof *fd);
        }
        done += (size_t)got;
    }
    return true;
}

bool mail_receive(int socket, struct message *out)
{
    *out = (struct message){.fd = -1};
    struct head head;
    if (!receive_bytes(socket, &head, sizeof head, &out->fd)) {
        return false;
    }
    out->kind = head.kind;
    out->body = (struct text){xcalloc(head.size + 1, 1), head.size, head.size + 1};
    bool whole = receive_bytes(socket, out->body.data, head.size, &out->fd);
    if (!whole) {
        text_clear(&out->body);
    }
    return whole;
}
