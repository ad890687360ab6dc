#include "reuse/inputs/digest_key.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/files.h"
#include "base/places.h"

enum { KEY_BYTES = 32 };

/* Where the cache cannot keep a key, it lasts for this process, and the next one reuses nothing. */
static GHmac *load_key(void) {
    g_autofree char *folder = place_cache(".");
    g_autofree char *path = place_cache("store.key");
    folder_make(folder, NULL);
    int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (file < 0)
        file = open(path, O_RDONLY | O_CLOEXEC);
    flock(file, LOCK_EX);
    guint8 key[KEY_BYTES];
    if (read(file, key, sizeof key) != sizeof key) {
        if (getrandom(key, sizeof key, 0) != sizeof key)
            g_error("the system gives no random numbers");
        if (pwrite(file, key, sizeof key, 0) != sizeof key)
            g_debug("cannot keep a key in %s", path);
    }
    close(file);
    return g_hmac_new(G_CHECKSUM_SHA256, key, sizeof key);
}

static void sign(const char *name, uint64_t value, guint8 *signature) {
    static GHmac *keyed;
    if (!keyed)
        keyed = load_key();
    g_autoptr(GHmac) hmac = g_hmac_copy(keyed);
    g_hmac_update(hmac, (const guchar *)&value, sizeof value);
    g_hmac_update(hmac, (const guchar *)name, -1);
    g_hmac_get_digest(hmac, signature, &(gsize){KEY_BYTES});
}

uint64_t keyed_digest(const char *name, uint64_t value) {
    uint64_t signature[KEY_BYTES / sizeof(uint64_t)];
    sign(name, value, (guint8 *)signature);
    return signature[0] | 1;
}

uint64_t digest_key_id(void) {
    return keyed_digest("\nkey", 0);
}

/* A sealed text is a keyed digest of the text, then the text under a mask that is made from that
 * digest: counter mode with a synthetic IV. */
static void apply_mask(guint8 *bytes, size_t size) {
    uint64_t start;
    memcpy(&start, bytes, sizeof start);
    guint8 mask[KEY_BYTES];
    for (size_t at = 0; sizeof start + at < size; at++) {
        if (at % sizeof mask == 0)
            sign("\nmask", start + at, mask);
        bytes[sizeof start + at] ^= mask[at % sizeof mask];
    }
}

char *keyed_seal(const char *text) {
    uint64_t start = keyed_digest(text, UINT64_MAX);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)&start, sizeof start);
    g_byte_array_append(bytes, (const guint8 *)text, strlen(text));
    apply_mask(bytes->data, bytes->len);
    return g_base64_encode(bytes->data, bytes->len);
}

char *keyed_unseal(const char *sealed) {
    gsize size;
    g_autofree guint8 *bytes = g_base64_decode(sealed, &size);
    if (size < sizeof(uint64_t))
        return g_strdup("");
    apply_mask(bytes, size);
    return g_strndup((char *)bytes + sizeof(uint64_t), size - sizeof(uint64_t));
}
