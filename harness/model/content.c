#include "model/content.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { HEAD = 512, TAR_MAGIC_AT = 257, ZIP_NAME_AT = 30 };

#define SWAPPED "are the files swapped?"
#define EXPORT "use the files that paddle.jit.save or save_inference_model wrote"
#define AGAIN "download or save it again"

static const struct {
    const char *what, *cure;
} descriptions[] = {
    [CONTENT_LEGACY] = {"a legacy graph", SWAPPED},
    [CONTENT_PIR] = {"a PIR graph", SWAPPED},
    [CONTENT_TENSORS] = {"a parameter file", SWAPPED},
    [CONTENT_PICKLE] = {"a Python pickle", EXPORT},
    [CONTENT_NPY] = {"a NumPy array", EXPORT},
    [CONTENT_NPZ] = {"an archive of NumPy arrays", EXPORT},
    [CONTENT_SAFETENSORS] = {"a safetensors file", EXPORT},
    [CONTENT_EMPTY] = {"empty", AGAIN},
    [CONTENT_ZEROS] = {"zero bytes from the start", AGAIN},
    [CONTENT_LFS_POINTER] = {"a Git LFS pointer", "fetch the real file with 'git lfs pull'"},
    [CONTENT_WEB_PAGE] = {"a web page", "download the raw file"},
    [CONTENT_ARCHIVE] = {"an archive", "unpack it first"},
    [CONTENT_UTF16] = {"UTF-16 text", "save it as UTF-8"},
    [CONTENT_OTHER_JSON] = {"JSON without PIR's \"base_code\"", "is it the right file, and whole?"},
    [CONTENT_UNKNOWN] = {"in an unknown format", "is it the right file?"},
};

size_t content_bom_length(const char *bytes, size_t size) {
    return size >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

/* `head` is padded with zeros. */
static Content classify(const char *head, size_t size) {
    static const char zeros[HEAD];
    if (size == 0)
        return CONTENT_EMPTY;
    if (size == HEAD && memcmp(head, zeros, HEAD) == 0)
        return CONTENT_ZEROS;
    if (memcmp(head, zeros, 4) == 0)
        return CONTENT_TENSORS;
    /* It starts with the length of its JSON, which can look like anything below. */
    if (memcmp(head + 4, zeros, 4) == 0 && head[8] == '{')
        return CONTENT_SAFETENSORS;
    if (g_str_has_prefix(head, "\x93NUMPY"))
        return CONTENT_NPY;
    if (g_str_has_prefix(head, "PK\3\4") && strstr(head + ZIP_NAME_AT, ".npy"))
        return CONTENT_NPZ;
    /* A legacy graph starts with a line feed and a length, which may look like '{' or '<'. The
     * byte after that is never text. */
    const char *text = head + content_bom_length(head, size);
    text += strspn(text, " \t\r\n");
    if (text[0] == '{' && text[1] != '\b')
        return strstr(text, "\"base_code\"") || strstr(text, "\"regions\"") ? CONTENT_PIR
                                                                            : CONTENT_OTHER_JSON;
    if (text[0] == '<' && (g_ascii_isalpha(text[1]) || text[1] == '!' || text[1] == '?'))
        return CONTENT_WEB_PAGE;
    if (g_str_has_prefix(text, "version https://git-lfs"))
        return CONTENT_LFS_POINTER;
    if (head[0] == '\n')
        return CONTENT_LEGACY;
    if (head[0] == '\x80' && head[1] >= 2 && head[1] <= 5)
        return CONTENT_PICKLE;
    if (g_str_has_prefix(head, "PK\3\4") || g_str_has_prefix(head, "\x1f\x8b") ||
        g_str_has_prefix(head + TAR_MAGIC_AT, "ustar"))
        return CONTENT_ARCHIVE;
    bool utf16 = g_str_has_prefix(head, "\xff\xfe") || g_str_has_prefix(head, "\xfe\xff");
    return utf16 ? CONTENT_UTF16 : CONTENT_UNKNOWN;
}

bool content_of_file(const char *path, Content *content, GError **error) {
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return fail(error, "%s is not a regular file", path);
    char head[HEAD + 1] = {0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t size = file < 0 ? -1 : read(file, head, HEAD);
    bool ok = size >= 0 || fail_errno(error, "cannot read %s", path);
    if (file >= 0)
        close(file);
    if (ok)
        *content = classify(head, size);
    return ok;
}

bool fail_content(GError **error, const char *path, Content found, const char *wanted) {
    return fail(error, "%s is %s, not %s; %s", path, descriptions[found].what, wanted,
                descriptions[found].cure);
}

bool content_expect(const char *path, Content expected, const char *wanted, GError **error) {
    Content found = CONTENT_UNKNOWN;
    return content_of_file(path, &found, error) &&
           (found == expected || fail_content(error, path, found, wanted));
}
