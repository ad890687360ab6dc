#include "runner/process/fork_server.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/text.h"
#include "plan/spec_request.h"
#include "trees/visit.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum { WARMING_SECONDS = 600, FORK_SERVER_SOCKET = 3 };

GPtrArray *fork_server_command(const ProcessSpec *spec, bool preloads, json_t *settings) {
    json_object_set_new(settings, "preload", json_texts(preloads ? spec->preload : NULL));
    json_object_set_new(settings, "paths", json_texts(spec->preload->len ? spec->paths : NULL));
    GPtrArray *command = interpreter_command(spec->task.python->program, "_worker.fork_server");
    g_ptr_array_add(command, json_dumps(settings, JSON_COMPACT | JSON_ENSURE_ASCII));
    return command;
}

char **fork_server_environment(const ProcessSpec *spec) {
    return interpreter_environment(spec->task.python->program, process_spec_environment(spec));
}

static char *read_own_file(const ForkServer *server, const char *suffix) {
    g_autofree char *path = g_strconcat(server->files, suffix, NULL);
    char *text = file_read(path, 64 << 20, NULL, NULL);
    return text ? text : g_strdup("");
}

/* Returns its status; one that has died already keeps the status that it died with. */
static int end(ForkServer *server) {
    int status = 0;
    if (server->state != FORK_SERVER_GONE && server->process) {
        kill(server->process, SIGKILL);
        waitpid(server->process, &status, 0);
    }
    server->state = FORK_SERVER_GONE;
    watched_fd_close(&server->socket);
    g_clear_handle_id(&server->deadline, g_source_remove);
    return status;
}

static void fail_to_warm(ForkServer *server, const char *what_happened) {
    g_autofree char *log = read_own_file(server, ".log");
    g_autofree char *shown = text_clip(g_strstrip(log), 4000);
    fail(&server->failure,
         "%s %s before Paddle was ready. Mend that interpreter, or the mode, env and preload rules "
         "that apply; --paddle VERSION installs a clean one. It said:\n%s",
         server->name, what_happened, shown);
}

static void on_ready(ForkServer *server) {
    server->state = FORK_SERVER_READY;
    g_clear_handle_id(&server->deadline, g_source_remove);
    g_autofree char *log = g_strconcat(server->files, ".trace", NULL);
    if (!server->trace)
        return;
    trace_add_log(server->trace, log, server->process ? LOG_OF_SERVER : LOG_OF_FORK,
                  server->scratch);
    if (!server->process || server->may_be_kept)
        trace_note_lookups(server->trace);
}

static gboolean on_socket(int socket, GIOCondition condition, void *data) {
    ForkServer *server = data;
    char packet[1024] = "";
    ssize_t length = recv(socket, packet, sizeof packet - 1, MSG_DONTWAIT);
    /* A server that dies with requests unread resets the socket, and its packets come after that.
     */
    if (length < 0 && errno == ECONNRESET)
        length = recv(socket, packet, sizeof packet - 1, MSG_DONTWAIT);
    if (g_str_equal(packet, "ready"))
        on_ready(server);
    else if (g_str_equal(packet, "preloading"))
        server->preloading = true;
    else if (g_str_has_prefix(packet, "note "))
        g_ptr_array_add(server->notes, g_strdup(packet + strlen("note ")));
    else if (g_str_has_prefix(packet, "missing ") && !server->missing_module)
        server->missing_module = g_strdup(packet + strlen("missing "));
    if (length > 0)
        return G_SOURCE_CONTINUE;
    bool was_warming = server->state == FORK_SERVER_WARMING;
    int status = end(server);
    if (was_warming) {
        g_autofree char *words = status_words(status);
        server->killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
        fail_to_warm(server, words);
    }
    return G_SOURCE_CONTINUE;
}

static gboolean on_deadline(void *server) {
    end(server);
    fail_to_warm(server, "was given up after ten minutes");
    return G_SOURCE_REMOVE;
}

typedef struct {
    Visit *visit;
    bool only_writes; /* until it has imported Paddle, which reads thousands of files */
} TreeEntry;

static TreeEntry choose_tree(const ProcessSpec *spec, char **environment) {
    const char *places[] = {spec->task.python->program, g_environ_getenv(environment, "PYTHONPATH"),
                            g_environ_getenv(environment, "HOME"),
                            g_environ_getenv(environment, "TMPDIR")};
    bool uses_project = spec->preload->len > 0;
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        uses_project |= places[i] && strstr(places[i], place_root());
    Visit *visit = visit_of_servers(spec->column);
    return (TreeEntry){.visit = visit, .only_writes = visit && !uses_project};
}

static void detach(void *data) {
    const TreeEntry *entry = data;
    setsid();
    /* It cannot notice a killed runner while it imports. A fork clears this, so reapers stay. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    (entry->only_writes ? visit_enter_for_writes : visit_enter)(entry->visit);
}

static bool spawn(ForkServer *server, GPtrArray *command, char **environment, TreeEntry entry,
                  GError **error) {
    g_autofree char *log_path = g_strconcat(server->files, ".log", NULL);
    int sockets[2];
    if (!packet_pair(sockets, error))
        return false;
    server->socket = watched_fd_new(sockets[0], on_socket, server);
    int log = open(log_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    bool started = log < 0
                       ? fail_errno(error, "cannot write %s", log_path)
                       : g_spawn_async_with_pipes_and_fds(
                             NULL, (const char *const *)array_vector(command),
                             (const char *const *)environment, G_SPAWN_DO_NOT_REAP_CHILD, detach,
                             &entry, -1, log, log, &sockets[1], (int[]){FORK_SERVER_SOCKET}, 1,
                             &server->process, NULL, NULL, NULL, error);
    close(sockets[1]);
    if (log >= 0)
        close(log);
    return started;
}

static ForkServer *fork_server_new(const ProcessSpec *spec, ForkServerOptions options) {
    ForkServer *server = g_new0(ForkServer, 1);
    server->state = FORK_SERVER_GONE;
    server->socket = WATCHED_FD_NONE;
    server->trace = options.is_traced ? trace_new(trace_clock()) : NULL;
    server->notes = array_of_strings();
    server->files = g_strdup(options.files);
    server->scratch = options.scratch;
    server->may_be_kept = options.may_be_kept;
    server->name = g_strdup_printf("%s, in mode %s for %s,", spec->task.python->program,
                                   spec->column.mode, spec->task.file->path);
    return server;
}

/* Returns it, or frees it if it has not started. */
static ForkServer *begin_warming(ForkServer *server, bool has_started) {
    if (!has_started) {
        fork_server_free(server);
        return NULL;
    }
    server->state = FORK_SERVER_WARMING;
    server->deadline = g_timeout_add_seconds(WARMING_SECONDS, on_deadline, server);
    return server;
}

ForkServer *fork_server_start(const ProcessSpec *spec, ForkServerOptions options, GError **error) {
    ForkServer *server = fork_server_new(spec, options);
    g_autofree char *reaper = place_support("libirmatrix-reaper.so");
    g_autofree char *log = g_strconcat(options.files, ".trace", NULL);
    g_autoptr(json_t) settings =
        json_pack("{so so sb}", "reaper", json_text(reaper), "scratch", json_text(options.scratch),
                  "imports_paddle", spec->needs_paddle && !spec->uses_cuda);
    g_auto(GStrv) environment = fork_server_environment(spec);
    TreeEntry entry = choose_tree(spec, environment);
    json_object_set_new(settings, "replays", json_boolean(spec->plan->settings.compare_values));
    json_object_set_new(settings, "enters_tree", json_boolean(entry.only_writes));
    g_autoptr(GPtrArray) command = fork_server_command(spec, options.preloads, settings);
    environment = options.is_traced ? trace_environment(environment, log)
                                    : g_environ_unsetenv(environment, TRACE_VARIABLE);
    return begin_warming(server, spawn(server, command, environment, entry, error));
}

ForkServer *fork_server_start_sharing(const ForkServer *base, const ProcessSpec *spec,
                                      const char *level, ForkServerOptions options,
                                      GError **error) {
    ForkServer *server = fork_server_new(spec, options);
    trace_inherit(server->trace, base->trace);
    g_autofree char *log = g_strconcat(options.files, ".trace", NULL);
    json_t *share = json_loads(level, 0, NULL);
    json_object_set_new(share, "seconds", json_real(spec->timeout));
    g_autoptr(json_t) settings = spec_request_new(spec, options.files);
    json_object_update_new(settings, json_pack("{so so so}", "share", share, "trace",
                                               json_text(log), "files", json_text(options.files)));
    g_autofree char *cov_data = cov_folder_in(options.scratch);
    json_object_set_new(settings, "cov_data", json_text(cov_data));
    g_autofree char *request = json_dumps(settings, JSON_COMPACT);
    int sockets[2];
    bool has_started = packet_pair(sockets, error);
    if (has_started) {
        server->socket = watched_fd_new(sockets[0], on_socket, server);
        packet_send(base->socket.descriptor, request, strlen(request), sockets[1]);
        close(sockets[1]);
    }
    return begin_warming(server, has_started);
}

void fork_server_free(ForkServer *server) {
    end(server);
    g_clear_error(&server->failure);
    g_clear_pointer(&server->trace, trace_unref);
    g_ptr_array_unref(server->notes);
    g_free(server->missing_module);
    g_free(server->name);
    g_free(server->files);
    g_free(server);
}

void fork_server_fork_reaper(const ForkServer *server, int socket) {
    /* If this fails, the other end of the socket shows it as a reaper that never started. */
    packet_send(server->socket.descriptor, "reaper", strlen("reaper"), socket);
}
