#include "model/info.h"

#include "base/array.h"
#include "model/bounds.h"

#include <stdint.h>

/* The pickler writes a dict in batches of 1000 pairs, and memoizes each string and dict. */
enum { MAX_STACK = 4096, MAX_OBJECTS = 8 * MAX_TENSORS };

typedef enum { FLAG, MARK, TEXT, DICT } Kind;

typedef struct {
    Kind kind;
    uint32_t length;
    const char *text; /* within the file; of a dict, its "structured_name" */
} Object;

typedef struct {
    const char *bytes;
    size_t size, at;
    GArray *objects;
    GHashTable *memo; /* slot to object number */
    guint stack[MAX_STACK], depth;
    GHashTable *names;
    GError **error;
} Machine;

static bool damaged(const Machine *machine) {
    return fail(machine->error, "is damaged at byte %zu; download it again, or remove it",
                machine->at);
}

static const char *take(Machine *machine, size_t count) {
    if (count > machine->size - machine->at)
        return fail_null(machine->error,
                         "is cut short after %zu bytes; download it again, or remove it",
                         machine->size);
    machine->at += count;
    return machine->bytes + machine->at - count;
}

static bool take_number(Machine *machine, size_t width, uint32_t *number) {
    const char *bytes = take(machine, width);
    *number = 0;
    return bytes && memcpy(number, bytes, width);
}

static Object *on_stack(const Machine *machine, guint place) {
    return &g_array_index(machine->objects, Object, machine->stack[place]);
}

static bool push_number(Machine *machine, guint number) {
    if (machine->depth == MAX_STACK)
        return damaged(machine);
    machine->stack[machine->depth++] = number;
    return true;
}

static bool over_limit(const Machine *machine) {
    return fail(machine->error, "is over the limit of %d names", MAX_TENSORS);
}

static bool push(Machine *machine, Object object) {
    if (machine->objects->len == MAX_OBJECTS)
        return over_limit(machine);
    g_array_append_val(machine->objects, object);
    return push_number(machine, machine->objects->len - 1);
}

static bool push_text(Machine *machine, size_t width) {
    Object text = {TEXT};
    if (!take_number(machine, width, &text.length))
        return false;
    if (text.length > MAX_NAME_BYTES)
        return damaged(machine);
    text.text = take(machine, text.length);
    return text.text && push(machine, text);
}

/* A width of 0 stands for the next free slot. */
static bool memoize(Machine *machine, size_t width) {
    uint32_t slot = g_hash_table_size(machine->memo);
    if (width && !take_number(machine, width, &slot))
        return false;
    if (machine->depth == 0 || slot > MAX_OBJECTS)
        return damaged(machine);
    g_hash_table_insert(machine->memo, GUINT_TO_POINTER(slot),
                        GUINT_TO_POINTER(machine->stack[machine->depth - 1]));
    return true;
}

static bool recall(Machine *machine, size_t width) {
    uint32_t slot;
    void *number;
    if (!take_number(machine, width, &slot))
        return false;
    if (!g_hash_table_lookup_extended(machine->memo, GUINT_TO_POINTER(slot), NULL, &number))
        return damaged(machine);
    return push_number(machine, GPOINTER_TO_UINT(number));
}

/* Stores the pairs from stack place `first` upwards in the dict at `owner`, and pops them. */
static bool set_items(Machine *machine, int owner, int first) {
    static const char wanted[] = "structured_name";
    if (owner < 0 || on_stack(machine, owner)->kind != DICT || (machine->depth - first) % 2)
        return damaged(machine);
    for (guint place = first; place < machine->depth; place += 2) {
        const Object *key = on_stack(machine, place);
        const Object *value = on_stack(machine, place + 1);
        if (key->kind != TEXT)
            return damaged(machine);
        if (owner == 0 && value->kind == DICT && value->text) {
            g_autofree char *name = g_strndup(value->text, value->length);
            g_hash_table_insert(machine->names, g_strndup(key->text, key->length),
                                g_ref_string_new_intern(name));
        } else if (value->kind == TEXT && key->length == strlen(wanted) &&
                   memcmp(key->text, wanted, key->length) == 0) {
            *on_stack(machine, owner) = (Object){DICT, value->length, value->text};
        }
    }
    machine->depth = owner + 1;
    return g_hash_table_size(machine->names) <= MAX_TENSORS || over_limit(machine);
}

static bool set_marked_items(Machine *machine) {
    int mark = (int)machine->depth - 1;
    while (mark >= 0 && on_stack(machine, mark)->kind != MARK)
        mark--;
    return set_items(machine, mark - 1, mark + 1);
}

static bool step(Machine *machine, unsigned char opcode) {
    switch (opcode) {
    case 0x80: /* PROTO */
        return take(machine, 1);
    case 0x95: /* FRAME */
        return take(machine, 8);
    case '}': /* EMPTY_DICT */
        return push(machine, (Object){DICT});
    case '(':
        return push(machine, (Object){MARK});
    case 'N':  /* NONE */
    case 0x88: /* NEWTRUE */
    case 0x89: /* NEWFALSE */
        return push(machine, (Object){FLAG});
    case 'X': /* BINUNICODE */
    case 'T': /* BINSTRING, from Python 2 */
        return push_text(machine, 4);
    case 0x8c: /* SHORT_BINUNICODE */
    case 'U':  /* SHORT_BINSTRING */
        return push_text(machine, 1);
    case 0x94: /* MEMOIZE */
        return memoize(machine, 0);
    case 'q': /* BINPUT */
    case 'r': /* LONG_BINPUT */
        return memoize(machine, opcode == 'q' ? 1 : 4);
    case 'h': /* BINGET */
    case 'j': /* LONG_BINGET */
        return recall(machine, opcode == 'h' ? 1 : 4);
    case 's': /* SETITEM */
        return set_items(machine, (int)machine->depth - 3, (int)machine->depth - 2);
    case 'u': /* SETITEMS */
        return set_marked_items(machine);
    case '.': /* STOP, on a stack that is not one dict */
        return damaged(machine);
    default:
        return fail(machine->error,
                    "holds more than names (pickle opcode 0x%02x at byte %zu), and loading it in "
                    "Python could run code; remove it unless you trust it",
                    opcode, machine->at - 1);
    }
}

GHashTable *info_parse(const char *bytes, size_t size, GError **error) {
    g_autoptr(GArray) objects = g_array_new(FALSE, FALSE, sizeof(Object));
    g_autoptr(GHashTable) memo = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) names = table_by_string((GDestroyNotify)g_ref_string_release);
    Machine machine = {bytes,        size,           .objects = objects,
                       .memo = memo, .names = names, .error = error};
    for (const char *opcode; (opcode = take(&machine, 1));) {
        if (*opcode == '.' && machine.depth == 1 && on_stack(&machine, 0)->kind == DICT)
            return g_steal_pointer(&names);
        if (!step(&machine, *opcode))
            break;
    }
    return NULL;
}
