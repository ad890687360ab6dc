#include "trees/messages.h"

#include "base/array.h"

#include <errno.h>
#include <sys/socket.h>
#include <unistd.h>

static bool transfer(int socket, char *bytes, size_t size, bool sends) {
    for (ssize_t done; size > 0; bytes += done, size -= done) {
        done = TEMP_FAILURE_RETRY(sends ? send(socket, bytes, size, MSG_NOSIGNAL)
                                        : recv(socket, bytes, size, 0));
        if (done <= 0)
            return false;
    }
    return true;
}

bool message_send(int socket, const GPtrArray *words) {
    size_t size = 0;
    EACH (char, word, words)
        size += strlen(word) + 1;
    g_autofree char *bytes = g_malloc(sizeof size + size);
    char *end = mempcpy(bytes, &size, sizeof size);
    EACH (char, word, words)
        end = stpcpy(end, word) + 1;
    return transfer(socket, bytes, sizeof size + size, true);
}

GPtrArray *message_receive(int socket) {
    size_t size;
    if (!transfer(socket, (char *)&size, sizeof size, false))
        return NULL;
    g_autofree char *bytes = g_malloc(size);
    if (!transfer(socket, bytes, size, false))
        return NULL;
    GPtrArray *words = array_of_strings();
    for (size_t at = 0; at < size; at += strlen(bytes + at) + 1)
        g_ptr_array_add(words, g_strdup(bytes + at));
    return words;
}
