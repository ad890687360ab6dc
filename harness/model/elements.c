#include "model/elements.h"

#include "base/array.h"
#include "base/files.h"

enum { PIECE_BYTES = 64 << 10, WINDOW_BYTES = 32 << 20 };

struct ElementReader {
    const Tensor *tensor;
    FILE *file;
    guint next_span;
    FileSpan rest; /* of the span that is being read */

    /* A tensor that is stored column by column is read once for each window of its rows. */
    char *window;
    uint64_t window_start, window_end, delivered; /* in elements */
};

ElementReader *element_reader_new(const Tensor *tensor, GError **error) {
    FILE *file = tensor->held ? fmemopen(tensor->held, MAX(tensor->bytes, 1), "r")
                              : fopen(tensor->path, "rbe");
    if (file)
        return NEW(ElementReader, .tensor = tensor, .file = file);
    fail_errno(error, "cannot read %s", tensor->path);
    return NULL;
}

void element_reader_free(ElementReader *reader) {
    fclose(reader->file);
    g_free(reader->window);
    g_free(reader);
}

static bool start_span(ElementReader *reader) {
    const Tensor *tensor = reader->tensor;
    guint index = reader->next_span++;
    if (index >= (tensor->spans ? tensor->spans->len : 1))
        return false;
    reader->rest = tensor->spans ? g_array_index(tensor->spans, FileSpan, index)
                                 : (FileSpan){.offset = tensor->offset, .length = tensor->bytes};
    return fseeko(reader->file, (off_t)reader->rest.offset, SEEK_SET) == 0;
}

static int next_byte(ElementReader *reader) {
    if (!reader->rest.length)
        return EOF;
    reader->rest.length--;
    return getc_unlocked(reader->file);
}

/* Each returns how many bytes it has read, and 0 if it cannot. */
static size_t read_characters(ElementReader *reader, char *buffer, size_t size) {
    size_t done = 0;
    while (done < size && reader->rest.length) {
        int lead = next_byte(reader);
        int tail = lead == 0xc2 || lead == 0xc3 ? next_byte(reader) : EOF;
        if (lead == EOF || (lead >= 0x80 && (tail < 0x80 || tail > 0xbf)))
            return 0;
        buffer[done++] = (char)(lead < 0x80 ? lead : (lead & 3) << 6 | (tail & 0x3f));
    }
    return done;
}

static size_t read_bytes(ElementReader *reader, char *buffer, size_t size) {
    size_t done = fread(buffer, 1, MIN(size, reader->rest.length), reader->file);
    reader->rest.length -= done;
    return done;
}

static void swap_bytes(char *buffer, size_t size, const Dtype *dtype) {
    size_t width = dtype->kind == DTYPE_COMPLEX ? dtype->size / 2 : dtype->size;
    for (char *number = buffer; number < buffer + size; number += width)
        for (size_t i = 0; i < width / 2; i++) {
            char byte = number[i];
            number[i] = number[width - 1 - i];
            number[width - 1 - i] = byte;
        }
}

/* In the order of the file. */
static bool read_stored(ElementReader *reader, char *buffer, size_t count, GError **error) {
    const Tensor *tensor = reader->tensor;
    size_t size = count * tensor->dtype->size;
    for (size_t done = 0, more = 0; done < size; done += more) {
        bool has_span = reader->rest.length || start_span(reader);
        more = (reader->rest.is_text ? read_characters : read_bytes)(reader, buffer + done,
                                                                     has_span ? size - done : 0);
        if (ferror(reader->file))
            return fail_errno(error, "cannot read %s", tensor->path);
        if (!more)
            return fail(error, "%s is damaged, or changed while it was read: %s lacks elements",
                        tensor->path, tensor->name);
    }
    if (tensor->is_big_endian)
        swap_bytes(buffer, size, tensor->dtype);
    return true;
}

/* The place in row order of the element that is at `index` in column order. */
static uint64_t place_in_rows(const Tensor *tensor, uint64_t index) {
    uint64_t place = 0;
    for (size_t axis = 0; axis < tensor->rank; index /= tensor->dims[axis++])
        place = place * tensor->dims[axis] + index % tensor->dims[axis];
    return place;
}

static bool fill_window(ElementReader *reader, GError **error) {
    const Tensor *tensor = reader->tensor;
    size_t size = tensor->dtype->size;
    uint64_t total = tensor_count(tensor);
    if (!reader->window)
        reader->window = g_malloc(MIN(tensor->bytes, WINDOW_BYTES));
    reader->window_start = reader->window_end;
    reader->window_end = MIN(total, reader->window_start + WINDOW_BYTES / size);
    reader->next_span = reader->rest.length = 0;
    char piece[PIECE_BYTES];
    for (uint64_t done = 0; done < total; done += sizeof piece / size) {
        size_t count = MIN(sizeof piece / size, total - done);
        if (!read_stored(reader, piece, count, error))
            return false;
        for (size_t i = 0; i < count; i++) {
            uint64_t place = place_in_rows(tensor, done + i);
            if (place >= reader->window_start && place < reader->window_end)
                memcpy(reader->window + (place - reader->window_start) * size, piece + i * size,
                       size);
        }
    }
    return true;
}

bool element_reader_next(ElementReader *reader, char *buffer, size_t count, GError **error) {
    if (!reader->tensor->is_by_column)
        return read_stored(reader, buffer, count, error);
    size_t size = reader->tensor->dtype->size;
    for (size_t i = 0; i < count; i++, reader->delivered++) {
        if (reader->delivered == reader->window_end && !fill_window(reader, error))
            return false;
        memcpy(buffer + i * size,
               reader->window + (reader->delivered - reader->window_start) * size, size);
    }
    return true;
}

char *elements_checksum(const Tensor *tensor, GError **error) {
    g_autoptr(ElementReader) reader = element_reader_new(tensor, error);
    if (!reader)
        return NULL;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    char piece[PIECE_BYTES];
    for (uint64_t done = 0; done < tensor->bytes; done += sizeof piece) {
        size_t size = MIN(sizeof piece, tensor->bytes - done);
        if (!element_reader_next(reader, piece, size / tensor->dtype->size, error))
            return NULL;
        g_checksum_update(checksum, (guchar *)piece, (gssize)size);
    }
    return g_strdup(g_checksum_get_string(checksum));
}
