#include "reuse/trace.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/array.h"
#include "base/files.h"
#include "base/interned.h"
#include "base/path_changes.h"
#include "base/places.h"
#include "base/text.h"
#include "reuse/inputs/input_state.h"

enum { MAX_LOG_BYTES = 256 << 20, MAX_LINKS = 40 };

typedef struct {
    Trace *trace;
    LogKind kind;
    const char *scratch;
    unsigned number;
    int open_pythons, unstarted;
    bool is_complete;
    GHashTable *compiled; /* the stems of the .pyc files that were read */
    GPtrArray *sources;   /* the .py files that were probed */
} LogReader;

gint64 trace_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return nanoseconds_of(now);
}

static void path_use_free(void *pointer) {
    PathUse *use = pointer;
    g_clear_pointer(&use->lines, g_array_unref);
    g_free(use);
}

Trace *trace_new(gint64 since) {
    Trace *trace = g_rc_box_new(Trace);
    *trace = (Trace){.paths = g_hash_table_new_full(NULL, NULL, NULL, path_use_free),
                     .variables = g_hash_table_new(NULL, NULL),
                     .since = since,
                     .inherited = g_ptr_array_new_with_free_func((GDestroyNotify)trace_unref)};
    return trace;
}

Trace *trace_ref(Trace *trace) {
    return g_rc_box_acquire(trace);
}

static void trace_clear(void *pointer) {
    Trace *trace = pointer;
    g_hash_table_unref(trace->paths);
    g_hash_table_unref(trace->variables);
    g_ptr_array_unref(trace->inherited);
}

void trace_unref(Trace *trace) {
    g_rc_box_release_full(trace, trace_clear);
}

static void add_server(Trace *trace, Trace *server) {
    if (!g_ptr_array_find(trace->inherited, server, NULL))
        g_ptr_array_add(trace->inherited, trace_ref(server));
}

void trace_inherit(Trace *trace, Trace *server) {
    EACH (Trace, older, server->inherited)
        add_server(trace, older);
    add_server(trace, server);
}

PathUses trace_uses(const Trace *trace, const char *absolute) {
    const PathUse *use = g_hash_table_lookup(trace->paths, g_intern_string(absolute));
    return use ? use->uses : 0;
}

static PathUse *use_of(const Trace *trace, const char *interned) {
    PathUse *use = g_hash_table_lookup(trace->paths, interned);
    if (!use)
        g_hash_table_insert(trace->paths, (char *)interned, use = g_new0(PathUse, 1));
    return use;
}

void trace_add_read(Trace *trace, const char *absolute) {
    use_of(trace, g_intern_string(absolute))->uses |= USE_READ;
}

static void set_obstacle(Trace *trace, const char *text) {
    trace->obstacle = trace->obstacle ? trace->obstacle : g_intern_string(text);
}

static bool is_no_input(const LogReader *reader, const char *path) {
    return path_is_within(path, reader->scratch) || path_is_within(path, "/proc") ||
           path_is_within(path, "/sys") || g_str_has_prefix(path, "/memfd:") ||
           (path_is_within(path, "/dev") && !path_is_within(path, "/dev/shm"));
}

static char *module_name(const char *path) {
    g_autofree char *module = path_module(path);
    return g_path_get_basename(module);
}

static void note_rewrite(const LogReader *reader, const char *path) {
    g_autofree char *shown = place_in_root(path);
    if (reader->kind != LOG_OF_SERVER)
        set_obstacle(reader->trace, text_interned("it changes %s, which it reads", shown));
}

static void add_use(LogReader *reader, TraceEvent event, uint64_t number, const char *path) {
    PathUse *use = use_of(reader->trace, path);
    use->in_log = use->log == reader->number ? use->in_log : 0;
    use->log = reader->number;
    bool is_own = use->in_log & USE_WRITTEN;
    PathUses added = 0;
    if (event == EVENT_WRITE || event == EVENT_APPEND) {
        added = event == EVENT_APPEND && !is_own ? USE_WRITTEN | USE_APPENDED : USE_WRITTEN;
        if (event == EVENT_WRITE)
            use->in_log &= ~USE_APPENDED;
        if (use->in_log & USE_READ)
            note_rewrite(reader, path);
    } else if (event == EVENT_FUNCTION) {
        use->lines = use->lines ? use->lines : g_array_new(FALSE, FALSE, sizeof(int));
        g_array_append_vals(use->lines, &(int){(int)number}, 1);
    } else if (event == EVENT_LOOKUP) {
        added = USE_LOOKED_UP;
    } else if (is_own) {
        if (use->in_log & USE_APPENDED && (event == EVENT_READ || event == EVENT_MODULE))
            note_rewrite(reader, path);
    } else if (event == EVENT_READ || event == EVENT_MODULE) {
        added = event == EVENT_READ ? USE_READ : USE_MODULE;
        use->inode = use->inode ? use->inode : number;
    } else if (event == EVENT_PROBE) {
        added = USE_PROBED;
        use->probe = use->uses & added ? use->probe : number;
    } else if (event == EVENT_LINK_PROBE) {
        added = USE_AS_LINK;
        use->link = use->uses & added ? use->link : number;
    } else if (event == EVENT_LISTING) {
        added = USE_LISTED;
        use->listing = use->uses & added ? use->listing : number;
    }
    use->uses |= added;
    use->in_log |= added;
}

/* The tracer does not read a link, which would change its access time. */
static void add_link(LogReader *reader, const char *path) {
    struct stat status;
    bool is_own = trace_uses(reader->trace, path) & USE_WRITTEN;
    bool is_new =
        lstat(path, &status) != 0 || nanoseconds_of(status.st_ctim) >= reader->trace->since;
    add_use(reader, EVENT_LINK_PROBE, is_new && !is_own ? S_IFLNK : state_of_link(path), path);
}

/* Notes each link on the way. Returns the path without them, but for one at its end if that is not
 * followed. */
static char *resolve(LogReader *reader, const char *given, bool follows_last, int *links) {
    g_auto(GStrv) names = g_strsplit(given, "/", -1);
    char *done = g_strdup("/");
    EACH_TEXT (name, names) {
        g_autofree char *folder = done;
        done = g_canonicalize_filename(**name ? *name : ".", folder);
        bool follows =
            (name[1] || follows_last) && !is_no_input(reader, done) && *links < MAX_LINKS;
        g_autofree char *target = follows ? g_file_read_link(done, NULL) : NULL;
        if (!target)
            continue;
        ++*links;
        add_link(reader, g_intern_string(done));
        g_autofree char *next = g_build_filename(*target == '/' ? "/" : folder, target, NULL);
        g_free(done);
        done = resolve(reader, next, true, links);
    }
    return done;
}

static void add_folder_of(LogReader *reader, const char *path, bool has_written) {
    g_autofree char *folder = g_path_get_dirname(path);
    add_use(reader, EVENT_PROBE, has_written ? S_IFDIR : state_of_probe(folder),
            g_intern_string(folder));
}

static void add_path(LogReader *reader, TraceEvent event, uint64_t number, const char *given) {
    while (g_str_has_prefix(given, "//")) /* tidying would keep two */
        given++;
    bool is_plain = !strstr(given, "/.") && !strstr(given, "//") && !g_str_has_suffix(given, "/");
    if (*given != '/')
        return;
    g_autofree char *tidied = NULL;
    if (event == EVENT_RESOLVED || strstr(given, "/.."))
        tidied = resolve(reader, given, event == EVENT_RESOLVED, &(int){0});
    else if (!is_plain)
        tidied = g_canonicalize_filename(given, "/");
    const char *path = tidied ? tidied : given;
    if (is_no_input(reader, path))
        return;
    if (event == EVENT_READ && g_str_has_suffix(path, ".pyc"))
        g_hash_table_add(reader->compiled, module_name(path));
    if (strstr(path, "/__pycache__"))
        return;
    path = g_intern_string(path);
    if (event == EVENT_PROBE && number != STATE_ABSENT && g_str_has_suffix(path, ".py"))
        g_ptr_array_add(reader->sources, (char *)path);
    reader->trace->uses_doctest |= g_str_has_suffix(path, "/doctest.py") && event == EVENT_READ;
    if (event == EVENT_WRITE || event == EVENT_APPEND || event == EVENT_RESOLVED)
        add_folder_of(reader, path, event != EVENT_RESOLVED);
    if (event == EVENT_RESOLVED)
        add_use(reader, EVENT_LINK_PROBE, state_of_link(path), path);
    else if (event == EVENT_LINK_PROBE && number == S_IFLNK)
        add_link(reader, path);
    else
        add_use(reader, event, number, path);
}

static void add_event(LogReader *reader, TraceEvent event, uint64_t number, const char *text) {
    bool is_server = reader->kind == LOG_OF_SERVER;
    switch (event) {
    case EVENT_VARIABLE:
        if (!is_server || !g_str_equal(text, "*"))
            g_hash_table_add(reader->trace->variables, (char *)g_intern_string(text));
        break;
    case EVENT_OBSTACLE:
        set_obstacle(reader->trace, is_server ? NULL : text);
        break;
    case EVENT_PYTHON_BEGIN:
    case EVENT_PYTHON_END:
        reader->open_pythons += event == EVENT_PYTHON_BEGIN ? 1 : -1;
        break;
    case EVENT_EXEC:
    case EVENT_STARTED:
        reader->unstarted += event == EVENT_EXEC ? 1 : -1;
        break;
    case EVENT_COMPLETE:
        reader->is_complete = true;
        break;
    case EVENT_WORKING_FOLDER:
        break;
    default:
        add_path(reader, event, number, text);
    }
}

void trace_add_log(Trace *trace, const char *path, LogKind kind, const char *scratch) {
    static unsigned count;
    size_t length = 0;
    g_autofree char *log = file_read(path, MAX_LOG_BYTES, &length, NULL);
    struct stat status;
    if (stat(path, &status) == 0 && (status.st_mode & ACCESSPERMS) == MODE_OF_LOG_WITH_GAPS)
        set_obstacle(trace, "one of its processes could not log all that it read");
    unlink(path);
    g_autoptr(GHashTable) compiled = table_by_string(NULL);
    g_autoptr(GPtrArray) sources = g_ptr_array_new();
    LogReader reader = {.trace = trace,
                        .kind = kind,
                        .scratch = scratch,
                        .number = ++count,
                        .unstarted = kind != LOG_OF_FORK,
                        .compiled = compiled,
                        .sources = sources};
    for (char *at = log, *text; log && at < log + length; at += strlen(at) + 1) {
        uint64_t number = *at ? strtoull(at + 1, &text, 16) : 0;
        if (*at && *text == ' ')
            add_event(&reader, (TraceEvent)*at, number, text + 1);
    }
    /* Another Python, or pytest, may read a module's bytecode and only look at its source. */
    EACH (char, source, sources) {
        g_autofree char *name = module_name(source);
        if (g_hash_table_contains(compiled, name))
            add_use(&reader, EVENT_READ, 0, source);
    }
    trace->lacks_functions |= reader.open_pythons > 0;
    trace->lacks_a_program |= reader.unstarted > 0 && kind != LOG_OF_SERVER;
    if (!reader.is_complete && kind != LOG_OF_PROGRAM)
        set_obstacle(trace, "its process ended before it had said all that it read");
    else if (reader.unstarted > 0 && kind != LOG_OF_SERVER)
        set_obstacle(
            trace,
            "it starts a program that is linked statically, or is given another environment");
}

void trace_note_lookups(const Trace *trace) {
    g_autoptr(GHashTable) folders = table_by_string((GDestroyNotify)g_hash_table_unref);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *use; g_hash_table_iter_next(&iterator, &path, &use);)
        if (((PathUse *)use)->uses & USE_LOOKED_UP)
            ((PathUse *)use)->lookup = state_of_lookup(path, folders, NULL);
}

/* A file that was renamed into its place, or that a link now leads to, may be old. */
bool trace_content_changed(const Trace *trace, const char *path, const PathUse *use) {
    struct stat status;
    return stat(path, &status) != 0 || (use->inode && use->inode != status.st_ino) ||
           (!S_ISDIR(status.st_mode) && change_time_of(path, &status) >= trace->since);
}

bool trace_input_changed(const Trace *trace, const char *path, PathUses among) {
    const PathUse *use = g_hash_table_lookup(trace->paths, path);
    PathUses uses = use->uses & among;
    return (uses & (USE_READ | USE_MODULE) && (use->inode || access(path, F_OK) == 0) &&
            trace_content_changed(trace, path, use)) ||
           (uses & USE_PROBED && use->probe != state_of_probe(path)) ||
           (uses & USE_AS_LINK && use->link != state_of_link(path)) ||
           (uses & USE_LISTED && use->listing != state_of_listing(path));
}

static bool differs_now(const Trace *trace, const char *path, const PathUse *use,
                        GHashTable *folders) {
    gint64 newest = 0;
    return trace_input_changed(trace, path, use->uses) ||
           (use->uses & USE_LOOKED_UP &&
            (use->lookup != state_of_lookup(path, folders, &newest) || newest >= trace->since));
}

bool trace_is_outdated(const Trace *trace) {
    g_autoptr(GHashTable) folders = table_by_string((GDestroyNotify)g_hash_table_unref);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *use; g_hash_table_iter_next(&iterator, &path, &use);)
        if (!(((PathUse *)use)->uses & USE_WRITTEN) && differs_now(trace, path, use, folders))
            return true;
    return false;
}

void trace_add_writes(const Trace *trace, GHashTable *changes) {
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *use; g_hash_table_iter_next(&iterator, &path, &use);)
        if (((PathUse *)use)->uses & USE_WRITTEN)
            path_changes_add(changes, path);
}

static bool bears_on(PathChanges change, const PathUse *use) {
    return change & CHANGED_ITSELF || (change & CHANGED_INSIDE && use->uses & USE_LISTED) ||
           (change & CHANGED_AS_MODULE && use->uses & USE_LOOKED_UP);
}

const char *trace_changed_among(const Trace *trace, GHashTable *changes, bool are_in_place) {
    if (!g_hash_table_size(changes))
        return NULL;
    g_autoptr(GHashTable) folders = table_by_string((GDestroyNotify)g_hash_table_unref);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, trace->paths);
    for (void *path, *use; g_hash_table_iter_next(&iterator, &path, &use);)
        if (bears_on(path_changes_of(changes, path), use) &&
            (!are_in_place || differs_now(trace, path, use, folders)))
            return path;
    /* The first is Paddle's own import, which no file makes for itself. */
    guint count = trace->inherited->len;
    if (count < 2)
        return NULL;
    return trace_changed_among(trace->inherited->pdata[count - 1], changes, are_in_place);
}

char **trace_environment(char **environment, const char *log) {
    environment = environment_preloading(environment, TRACER_LIBRARY);
    return g_environ_setenv(environment, TRACE_VARIABLE, log, TRUE);
}
