#include "remote/remote.h"

#include "base/array.h"
#include "base/files.h"
#include "base/places.h"
#include "base/program.h"
#include "base/text.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

enum { PASSES = 2 };

/* What shard_job.sh sources: where to run, and with which arguments. */
static bool write_order(const RemoteRun *remote, GError **error) {
    g_autofree char *working = place_in_root(".");
    g_autofree char *folder = g_shell_quote(working);
    g_autoptr(GString) order = g_string_new(NULL);
    g_string_printf(order, "folder=%s count=%u\nset -- %s", folder, remote->logins->len,
                    remote->command);
    EACH (char, argument, remote->arguments) {
        g_autofree char *quoted = g_shell_quote(argument);
        g_string_append_printf(order, " %s", quoted);
    }
    if (remote->timings)
        g_string_append(order, " --timings \"$top/timings\"");
    for (const char *const *name = (const char *[]){"IRMATRIX_PADDLE", "IRMATRIX_PYTHON", NULL};
         *name; name++) {
        g_autofree char *value = g_shell_quote(g_getenv(*name) ? g_getenv(*name) : "");
        g_string_append_printf(order, "\nexport %s=%s", *name, value);
    }
    g_autofree char *path = g_build_filename(remote->staging, "order", NULL);
    return file_write(path, g_string_append_c(order, '\n')->str, -1, error);
}

static bool make_bundle(const RemoteRun *remote, const char *bundle, GError **error) {
    g_autofree char *script = place_support("bundle.sh");
    g_autofree char *out = path_relative(remote->out, place_root());
    return write_order(remote, error) &&
           program_run((const char *[]){"sh", script, bundle, place_root(), out, remote->staging,
                                        remote->timings ? remote->timings : "",
                                        remote->uv ? remote->uv : "", NULL},
                       NULL, error);
}

static void follow_the_runner(void *unused) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
}

/* Files are named `name`-SHARD, which no other run on a host uses. */
static bool run_parallel(const RemoteRun *remote, const char *name, const GPtrArray *shards,
                         GError **error) {
    g_autoptr(GPtrArray) command = g_ptr_array_new();
    g_autofree char *tries = g_strdup_printf("%u", remote->logins->len);
    g_autofree char *sent = g_strconcat(name, "-{}.tar", NULL);
    g_autofree char *returned = g_strconcat(name, "-{}.out.tar", NULL);
    g_autofree char *job = g_strdup_printf("tar -xOf %s shard_job.sh | sh -s %s-{} {}", sent, name);
    array_add_all(command, (const char *[]){"parallel", "--plain", "--line-buffer", "--retries",
                                            tries, NULL});
    bool any_remote = false;
    EACH (char, login, remote->logins) {
        g_ptr_array_add(command, (char *)text_interned("--sshlogin=%s", login));
        any_remote |= !g_str_has_suffix(login, "/:");
    }
    if (any_remote)
        array_add_all(command, (const char *[]){"--transferfile", sent, "--return", returned,
                                                "--cleanup", NULL});
    /* A host on which even tar fails must count as failed, so that the shard goes to another. */
    g_autofree char *checked = g_strdup_printf("%s && test -s %s", job, returned);
    array_add_all(command, (const char *[]){checked, ":::", NULL});
    g_ptr_array_extend(command, (GPtrArray *)shards, NULL, NULL);
    /* Its status only counts failed shards, which their absence shows as well. */
    return g_spawn_sync(remote->staging, array_vector(command), NULL, G_SPAWN_SEARCH_PATH,
                        follow_the_runner, NULL, NULL, NULL, NULL, error) ||
           fail_prefix(error, "--hosts needs GNU parallel and rsync: ");
}

static char *unpack(const RemoteRun *remote, const char *name, const char *shard) {
    g_autofree char *archive = g_strdup_printf("%s/%s-%s.out.tar", remote->staging, name, shard);
    g_autofree char *folder = g_strdup_printf("%s/shard-%s", remote->staging, shard);
    bool whole =
        folder_make(folder, NULL) &&
        program_run((const char *[]){"tar", "-xf", archive, "-C", folder, NULL}, NULL, NULL);
    return whole ? g_steal_pointer(&folder) : NULL;
}

GPtrArray *remote_run(const RemoteRun *remote, GError **error) {
    g_autofree char *id = g_uuid_string_random();
    g_autofree char *name = g_strconcat(".irmatrix-", id, NULL);
    g_autofree char *bundle = g_build_filename(remote->staging, "bundle.tar", NULL);
    if (!make_bundle(remote, bundle, error))
        return NULL;
    g_autoptr(GPtrArray) wanted = array_of_strings();
    for (guint shard = 1; shard <= remote->logins->len; shard++) {
        g_autofree char *copy = g_strdup_printf("%s/%s-%u.tar", remote->staging, name, shard);
        if (link(bundle, copy) != 0) {
            fail_errno(error, "cannot make %s", copy);
            return NULL;
        }
        g_ptr_array_add(wanted, g_strdup_printf("%u", shard));
    }
    /* parallel moves a lost host's job to another. A second pass is for a host that was lost after
     * its job had ended, while the results were on their way. */
    g_autoptr(GPtrArray) folders = array_of_strings();
    for (int pass = 0; pass < PASSES && wanted->len && (pass == 0 || folders->len); pass++) {
        if (!run_parallel(remote, name, wanted, error))
            return NULL;
        for (guint i = wanted->len; i-- > 0;) {
            char *folder = unpack(remote, name, wanted->pdata[i]);
            if (folder) {
                g_ptr_array_insert(folders, 0, folder);
                g_ptr_array_remove_index(wanted, i);
            }
        }
    }
    if (!folders->len)
        return fail_null(error,
                         "no host could run a shard; check that ssh reaches each without a prompt");
    return g_steal_pointer(&folders);
}
