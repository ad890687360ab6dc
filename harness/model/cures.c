#include "model/cures.h"

#include "base/embed.h"

#include <glib.h>

EMBED(model_cures, ".incbin \"harness/driver/irmatrix/catalogue/models.ini\"\n");
extern const char model_cures[];

const char *cure_for_finding(const char *id) {
    static GKeyFile *catalogue;
    if (!catalogue) {
        catalogue = g_key_file_new();
        g_key_file_load_from_data(catalogue, model_cures, -1, 0, NULL);
    }
    g_autofree char *cure = g_key_file_get_value(catalogue, id, "cure", NULL);
    g_assert_nonnull(cure);
    return g_intern_string(cure);
}
