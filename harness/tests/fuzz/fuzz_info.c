#include "model/info.h"

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GHashTable) names = info_parse(bytes, size, &error);
    g_assert_true(!names != !error);
    return 0;
}
