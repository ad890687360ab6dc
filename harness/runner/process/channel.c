#include "runner/process/channel.h"

#include "runner/process/system.h"

#include <errno.h>
#include <glib-unix.h>
#include <sys/socket.h>
#include <sys/un.h>

struct Channel {
    struct sockaddr_un address;
    WatchedFd listener;
    WatchedFd connection;
    GString *received;
    ChannelReceiver *receiver;
    void *data;
};

static gboolean on_readable(int connection, GIOCondition condition, void *data) {
    Channel *channel = data;
    char bytes[1 << 16];
    ssize_t length = recv(connection, bytes, sizeof bytes, MSG_DONTWAIT);
    if (length == 0 || (length < 0 && errno != EAGAIN))
        watched_fd_close(&channel->connection);
    if (length <= 0)
        return G_SOURCE_CONTINUE;
    g_string_append_len(channel->received, bytes, length);
    if (bytes[length - 1] == '\n') {
        g_autoptr(json_t) message =
            json_loadb(channel->received->str, channel->received->len, 0, NULL);
        g_string_truncate(channel->received, 0);
        /* Otherwise a case wrote to the descriptor; nobody waits for an answer to that. */
        if (json_get_string(message, "event"))
            channel->receiver(channel->data, message);
        else
            watched_fd_close(&channel->connection);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_connection(int listener, GIOCondition condition, void *data) {
    Channel *channel = data;
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return G_SOURCE_CONTINUE;
    struct ucred peer;
    socklen_t size = sizeof peer;
    /* Abstract sockets have no permissions, so other users are turned away here. */
    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
        peer.uid != geteuid()) {
        close(connection);
        return G_SOURCE_CONTINUE;
    }
    /* A stopped child must not be able to hold up the runner. */
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &(struct timeval){10}, sizeof(struct timeval));
    watched_fd_close(&channel->connection);
    g_string_truncate(channel->received, 0);
    channel->connection = watched_fd_new(connection, on_readable, channel);
    return G_SOURCE_CONTINUE;
}

Channel *channel_open(ChannelReceiver *receiver, void *data, GError **error) {
    struct sockaddr_un address = {AF_UNIX};
    socklen_t size = sizeof address;
    int listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    /* Binding to the family alone makes the kernel choose a name. */
    if (listener < 0 ||
        bind(listener, (struct sockaddr *)&address, sizeof address.sun_family) != 0 ||
        getsockname(listener, (struct sockaddr *)&address, &size) != 0 ||
        listen(listener, 4) != 0) {
        fail_errno(error, "cannot open a socket for a child");
        if (listener >= 0)
            close(listener);
        return NULL;
    }
    Channel *channel = g_new(Channel, 1);
    *channel = (Channel){address,         watched_fd_new(listener, on_connection, channel),
                         WATCHED_FD_NONE, g_string_new(NULL),
                         receiver,        data};
    return channel;
}

void channel_close(Channel *channel) {
    watched_fd_close(&channel->listener);
    watched_fd_close(&channel->connection);
    g_string_free(channel->received, TRUE);
    g_free(channel);
}

const char *channel_address(const Channel *channel) {
    return channel->address.sun_path + 1;
}

void channel_answer(Channel *channel, json_t *answer) {
    g_autofree char *text = answer ? json_dumps(answer, JSON_COMPACT) : g_strdup("{}");
    json_decref(answer);
    size_t length = strlen(text);
    text[length++] = '\n';
    if (send(channel->connection.descriptor, text, length, MSG_NOSIGNAL) != (ssize_t)length)
        watched_fd_close(&channel->connection);
}
