#include "base/array.h"
#include "model/checkpoint.h"
#include "model/elements.h"

#include <sys/mman.h>
#include <unistd.h>

/* One array can stand under many names, and reading it each time would look like a hang. */
enum { MOST_READ = 64 };

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
    int file = memfd_create("checkpoint", 0);
    g_assert_true(write(file, bytes, size) == (ssize_t)size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    g_autoptr(GError) error = NULL;
    g_autoptr(Checkpoint) checkpoint = checkpoint_open(path, &error);
    g_assert_true(!checkpoint != !error);
    for (guint i = 0; checkpoint && i < MIN(checkpoint->entries->len, MOST_READ); i++) {
        const Tensor *entry = checkpoint->entries->pdata[i];
        g_assert_true(!entry->dtype != !entry->text);
        if (entry->dtype)
            g_free(elements_checksum(entry, NULL));
    }
    close(file);
    return 0;
}
