/* The keeper of a run's working trees. Descriptor 3 is its socket to the runner. Its arguments are
 * the root and the run's own folder. It outlives a killed runner, so that
 * the reapers can end their work, and then removes that folder. */
#include "base/array.h"
#include "base/files.h"
#include "base/tree.h"
#include "trees/keeper/areas.h"
#include "trees/keeper/bytecode.h"
#include "trees/keeper/listing.h"
#include "trees/keeper/tracing.h"
#include "trees/keeper/versions.h"
#include "trees/keeper/writers.h"
#include "trees/messages.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { RUNNER = 3, PATIENCE_MILLISECONDS = 5000 };

static int restore(Layer *layer, char **numbers) {
    int error = 0;
    for (; *numbers && !error; numbers++)
        error = version_restore(layer, strtoul(*numbers, NULL, 10));
    return error;
}

static int put(Layer *layer, const char *path, const char *content) {
    g_autofree char *own = layer_path(layer, path);
    int error = layer_make_parents(layer, path);
    return error ? error : file_duplicate(content, own, MAX_COPIED_BYTES);
}

static void clear(Layer *layer) {
    if (layer->has_files)
        tree_remove(layer->folder);
    g_hash_table_remove_all(layer->hidden);
    layer->has_files = false;
}

static int obey(const char *verb, char **words, GPtrArray *answer) {
    if (g_str_equal(verb, "share"))
        areas_add(words[0], NULL);
    else if (g_str_equal(verb, "begin"))
        writers_add(words[0], layer_numbered(words[1]));
    else if (g_str_equal(verb, "end"))
        writers_remove(words[0]);
    else if (g_str_equal(verb, "attach"))
        return tracing_attach((pid_t)strtol(words[1], NULL, 10), writer_numbered(words[0]));
    else if (g_str_equal(verb, "save"))
        return versions_save(writer_numbered(words[0]), *words[1] == '1', answer);
    else if (g_str_equal(verb, "restore"))
        return restore(layer_numbered(words[0]), words + 1);
    else if (g_str_equal(verb, "put"))
        return put(layer_numbered(words[0]), words[1], words[2]);
    else
        clear(layer_numbered(words[0]));
    return 0;
}

static void serve(void) {
    for (GPtrArray *request; (request = message_receive(RUNNER)); g_ptr_array_unref(request)) {
        char **words = array_vector(request);
        g_autoptr(GPtrArray) answer = array_of_strings();
        g_rw_lock_writer_lock(&layers_lock);
        int error = obey(words[0], words + 1, answer);
        g_rw_lock_writer_unlock(&layers_lock);
        g_ptr_array_insert(answer, 0, g_strdup_printf("%d", error));
        message_send(RUNNER, answer);
    }
}

/* The root may be one example in a larger repository. A home folder that is under git is not that.
 */
static void cover_checkout(const char *root) {
    g_autofree char *home = realpath(g_get_home_dir(), NULL);
    g_autofree char *folder = g_strdup(root);
    for (; *folder && g_strcmp0(folder, home) != 0; *strrchr(folder, '/') = '\0') {
        g_autofree char *git = g_build_filename(folder, ".git", NULL);
        if (access(git, F_OK) != 0)
            continue;
        g_autofree char *shown = path_relative(folder, root);
        if (!g_str_equal(folder, root))
            areas_add(folder, shown);
        return;
    }
}

/* Other links are met on the way. These are covered even if a process names only their targets. */
static void cover(const char *root) {
    areas_add(root, "");
    cover_checkout(root);
    g_autoptr(GPtrArray) names = folder_names(root, NULL);
    EACH (char, name, names) {
        g_autofree char *path = g_build_filename(root, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            areas_add_link(path);
    }
}

int main(int argc, char **argv) {
    if (argc != 3)
        return 2;
    setsid();
    signal(SIGXFSZ, SIG_IGN);
    const char *run = argv[2];
    g_autofree char *home = g_path_get_dirname(run);
    g_autofree char *layers = g_build_filename(run, "layers", NULL);
    g_autofree char *contents = g_build_filename(run, VERSIONS_NAME, NULL);
    g_autofree char *bytecode = g_build_filename(home, "bytecode", NULL);
    if (mkdir(layers, 0777) != 0 || mkdir(contents, 0777) != 0)
        return 1;
    lookup_set_store(layers);
    writers_set_folder(layers);
    versions_set_folder(contents);
    bytecode_set_folder(bytecode);
    listing_omit(home);
    areas_add(home, NULL);
    areas_add("/proc", NULL);
    areas_add("/sys", NULL);
    cover(argv[1]);
    serve();
    for (int waited = 0; tracing_goes_on() && waited < PATIENCE_MILLISECONDS; waited++)
        g_usleep(1000);
    g_rw_lock_writer_lock(&layers_lock);
    tree_remove(run);
    return 0;
}
