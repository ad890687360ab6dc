#include "exec/parent.h"

#include "base/files.h"
#include "base/list.h"
#include "base/places.h"
#include "base/text.h"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { WARMING_SECONDS = 600, PARENT_SOCKET = 3 };

GPtrArray *parent_command(const Setup *setup, json_t *settings) {
    json_object_set_new(settings, "preload", json_texts(setup->preload));
    json_object_set_new(settings, "paths", json_texts(setup->preload->len ? setup->paths : NULL));
    GPtrArray *command = interpreter_command(setup->task.python->program, "_parent");
    g_ptr_array_add(command, json_dumps(settings, JSON_COMPACT | JSON_ENSURE_ASCII));
    return command;
}

char **parent_environment(const Setup *setup) {
    return interpreter_environment(setup_environment(setup));
}

static char *read_own_file(const Parent *parent, const char *suffix) {
    g_autofree char *path = g_strconcat(parent->files, suffix, NULL);
    char *text = file_read(path, 64 << 20, NULL, NULL);
    return text ? text : g_strdup("");
}

/* Returns its status; one that has died already keeps the status that it died with. */
static int end(Parent *parent) {
    int status = 0;
    if (parent->state != PARENT_GONE) {
        kill(parent->process, SIGKILL);
        waitpid(parent->process, &status, 0);
    }
    parent->state = PARENT_GONE;
    watched_close(&parent->socket);
    g_clear_handle_id(&parent->deadline, g_source_remove);
    return status;
}

static void fail_to_warm(Parent *parent, const char *what_happened) {
    g_autofree char *log = read_own_file(parent, ".log");
    g_autofree char *shown = text_clip(g_strstrip(log), 4000);
    fail(&parent->failure,
         "%s %s before Paddle was ready. Mend that interpreter, or the mode, env and preload rules "
         "that apply; --paddle VERSION installs a clean one. It said:\n%s",
         parent->name, what_happened, shown);
}

static gboolean on_socket(int socket, GIOCondition condition, void *data) {
    Parent *parent = data;
    char word[16];
    if (recv(socket, word, sizeof word, MSG_DONTWAIT) > 0) {
        parent->state = PARENT_READY;
        g_clear_handle_id(&parent->deadline, g_source_remove);
        g_autofree char *inputs = read_own_file(parent, ".inputs");
        g_autofree char **paths = g_strsplit(inputs, "\n", -1);
        for (char **path = paths; *path; path++)
            g_ptr_array_add(parent->inputs, *path);
        return G_SOURCE_CONTINUE;
    }
    bool was_warming = parent->state == PARENT_WARMING;
    int status = end(parent);
    if (was_warming) {
        g_autofree char *words = status_words(status);
        parent->killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
        fail_to_warm(parent, words);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_deadline(void *parent) {
    end(parent);
    fail_to_warm(parent, "was given up after ten minutes");
    return G_SOURCE_REMOVE;
}

static void detach(void *unused) {
    setsid();
    /* It cannot notice a killed runner while it imports. A fork clears this, so keepers stay. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static bool spawn(Parent *parent, GPtrArray *command, char **environment, GError **error) {
    g_autofree char *log_path = g_strconcat(parent->files, ".log", NULL);
    int sockets[2];
    if (!packet_pair(sockets, error))
        return false;
    parent->socket = watched_new(sockets[0], on_socket, parent);
    int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    bool started = log < 0 ? fail_errno(error, "cannot write %s", log_path)
                           : g_spawn_async_with_pipes_and_fds(
                                 NULL, (const char *const *)list_vector(command),
                                 (const char *const *)environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                 detach, NULL, -1, log, log, &sockets[1], (int[]){PARENT_SOCKET}, 1,
                                 &parent->process, NULL, NULL, NULL, error);
    close(sockets[1]);
    if (log >= 0)
        close(log);
    return started;
}

Parent *parent_start(const Setup *setup, const char *scratch, const char *files, bool list_inputs,
                     GError **error) {
    Parent *parent = g_new0(Parent, 1);
    parent->state = PARENT_GONE;
    parent->socket = WATCHED_NONE;
    parent->inputs = list_of_strings();
    parent->files = g_strdup(files);
    parent->name = g_strdup_printf("%s, in mode %s for %s,", setup->task.python->program,
                                   setup->column.mode, setup->task.file->path);
    g_autofree char *keeper = place_support("libirmatrix-keeper.so");
    g_autofree char *inputs = list_inputs ? g_strconcat(files, ".inputs", NULL) : NULL;
    g_autoptr(json_t) settings = json_pack("{so so so}", "keeper", json_text(keeper), "scratch",
                                           json_text(scratch), "inputs", json_text(inputs));
    g_autoptr(GPtrArray) command = parent_command(setup, settings);
    g_auto(GStrv) environment = parent_environment(setup);
    if (!spawn(parent, command, environment, error)) {
        parent_free(parent);
        return NULL;
    }
    parent->state = PARENT_WARMING;
    parent->deadline = g_timeout_add_seconds(WARMING_SECONDS, on_deadline, parent);
    return parent;
}

void parent_free(Parent *parent) {
    end(parent);
    g_clear_error(&parent->failure);
    g_ptr_array_unref(parent->inputs);
    g_free(parent->name);
    g_free(parent->files);
    g_free(parent);
}

void parent_fork_keeper(const Parent *parent, int socket) {
    /* If this fails, the other end of the socket shows it as a keeper that never started. */
    packet_send(parent->socket.descriptor, "keeper", strlen("keeper"), socket);
}
