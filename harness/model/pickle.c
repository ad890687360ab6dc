#include "model/pickle.h"

#include "base/array.h"
#include "model/bounds.h"

#include <inttypes.h>

enum { FIRST_ROOM = 4, MAX_MEMO_GAP = 256, READ_TO_SKIP = 512 };

typedef struct {
    Pickle *pickle;
    uint64_t size, at;
    PickleContent allowed;
    PickledItems stack, memo;
    GError **error;
} Machine;

static bool damaged(const Machine *machine) {
    return fail(machine->error, "is damaged at byte %" PRIu64 "; download or save it again",
                machine->at);
}

/* Reads `count` bytes, or skips them if there is no buffer. */
static bool take(Machine *machine, void *buffer, uint64_t count) {
    if (count > machine->size - machine->at)
        return fail(machine->error,
                    "is cut short after %" PRIu64 " bytes; download or save it again",
                    machine->size);
    machine->at += count;
    char skipped[READ_TO_SKIP]; /* a seek costs a system call */
    FILE *file = machine->pickle->file;
    bool moved = buffer || count <= sizeof skipped
                     ? fread_unlocked(buffer ? buffer : skipped, 1, count, file) == count
                     : fseeko(file, (off_t)machine->at, SEEK_SET) == 0;
    return moved || fail_errno(machine->error, "cannot be read");
}

static bool take_number(Machine *machine, size_t width, uint64_t *number) {
    *number = 0;
    return take(machine, number, width);
}

static void *allocate(Machine *machine, size_t size) {
    Arena *arena = machine->pickle->arena;
    void *memory = arena->allocator.alloc(arena, size);
    if (!memory)
        fail(machine->error, "holds so many Python objects that they need over %zu MiB of memory",
             pickle_budget(machine->size) >> 20);
    return memory;
}

static bool append(Machine *machine, PickledItems *items, Pickled *item) {
    if (items->count == items->room) {
        uint32_t room = MAX(2 * items->room, FIRST_ROOM);
        Pickled **grown = allocate(machine, room * sizeof(void *));
        if (!grown)
            return false;
        if (items->count)
            memcpy(grown, items->at, items->count * sizeof(void *));
        machine->pickle->arena->allocator.free(machine->pickle->arena, items->at);
        *items = (PickledItems){.at = grown, .count = items->count, .room = room};
    }
    items->at[items->count++] = item;
    return true;
}

static bool push(Machine *machine, Pickled object) {
    Pickled *kept = allocate(machine, sizeof object);
    if (kept)
        *kept = object;
    return kept && append(machine, &machine->stack, kept);
}

static bool push_empty(Machine *machine, PickledKind kind) {
    return push(machine, (Pickled){.kind = kind, .has_keys = kind == PICKLED_DICT});
}

/* The object that lies `depth` below the top of the stack; NULL if there is none, or a mark. */
static Pickled *peek(const Machine *machine, size_t depth) {
    const PickledItems *stack = &machine->stack;
    Pickled *object = depth < stack->count ? stack->at[stack->count - 1 - depth] : NULL;
    return pickled_is(object, PICKLED_MARK) ? NULL : object;
}

static bool drop(Machine *machine, size_t count) {
    if (count > machine->stack.count)
        return damaged(machine);
    machine->stack.count -= count;
    return true;
}

static bool push_span(Machine *machine, PickledKind kind, uint64_t length) {
    Pickled span = {.kind = kind, .offset = machine->at, .length = length};
    return take(machine, NULL, length) && push(machine, span);
}

static bool push_counted(Machine *machine, PickledKind kind, size_t width) {
    uint64_t length;
    return take_number(machine, width, &length) && push_span(machine, kind, length);
}

static bool push_integer(Machine *machine, size_t width, bool is_signed) {
    uint64_t bits;
    if (!take_number(machine, width, &bits))
        return false;
    if (is_signed && width > 0 && width < sizeof bits && bits >> (8 * width - 1))
        bits |= UINT64_MAX << 8 * width;
    return push(machine, (Pickled){.kind = PICKLED_INTEGER, .integer = (int64_t)bits});
}

static bool push_long(Machine *machine, size_t width) {
    uint64_t length;
    if (!take_number(machine, width, &length))
        return false;
    return length <= sizeof(int64_t) ? push_integer(machine, length, true)
                                     : push_span(machine, PICKLED_BYTES, length);
}

static bool push_real(Machine *machine) {
    uint64_t bits;
    return take_number(machine, sizeof bits, &bits) &&
           push(machine, (Pickled){.kind = PICKLED_REAL, .integer = GINT64_FROM_BE(bits)});
}

static bool push_name(Machine *machine, const char *module, const char *name) {
    size_t size = strlen(module) + strlen(name) + sizeof ".";
    char *joined = allocate(machine, size);
    if (joined)
        g_snprintf(joined, size, "%s.%s", module, name);
    return joined && push(machine, (Pickled){.kind = PICKLED_NAME, .name = joined});
}

static bool take_line(Machine *machine, char line[MAX_NAME_BYTES]) {
    for (size_t i = 0; i < MAX_NAME_BYTES; i++) {
        if (!take(machine, &line[i], 1))
            return false;
        if (line[i] == '\n') {
            line[i] = '\0';
            return true;
        }
    }
    return damaged(machine);
}

static bool push_name_from_lines(Machine *machine) {
    char module[MAX_NAME_BYTES];
    char name[MAX_NAME_BYTES];
    return take_line(machine, module) && take_line(machine, name) &&
           push_name(machine, module, name);
}

static bool push_name_from_stack(Machine *machine) {
    g_autofree char *module = pickled_text(machine->pickle, peek(machine, 1));
    g_autofree char *name = pickled_text(machine->pickle, peek(machine, 0));
    if (!module || !name || fseeko(machine->pickle->file, (off_t)machine->at, SEEK_SET) != 0)
        return damaged(machine);
    return drop(machine, 2) && push_name(machine, module, name);
}

/* A width of 0 stands for the next free slot. */
static bool memoize(Machine *machine, size_t width) {
    uint64_t slot = machine->memo.count;
    if (width && !take_number(machine, width, &slot))
        return false;
    if (!peek(machine, 0) || slot > machine->memo.count + MAX_MEMO_GAP)
        return damaged(machine);
    while (slot >= machine->memo.count)
        if (!append(machine, &machine->memo, NULL))
            return false;
    machine->memo.at[slot] = peek(machine, 0);
    return true;
}

static bool recall(Machine *machine, size_t width) {
    uint64_t slot;
    if (!take_number(machine, width, &slot))
        return false;
    if (slot >= machine->memo.count || !machine->memo.at[slot])
        return damaged(machine);
    return append(machine, &machine->stack, machine->memo.at[slot]);
}

/* Which objects an opcode takes from the top of the stack. */
typedef struct {
    size_t count;
    bool has_mark; /* below them */
} Operands;

static Operands above_mark(const Machine *machine) {
    Operands operands = {.has_mark = true};
    while (peek(machine, operands.count))
        operands.count++;
    return operands;
}

static bool move_items(Machine *machine, Operands operands, Pickled *container) {
    for (size_t depth = operands.count; depth-- > 0;) {
        if (!peek(machine, depth))
            return damaged(machine);
        if (!append(machine, &container->items, peek(machine, depth)))
            return false;
    }
    return drop(machine, operands.count + operands.has_mark);
}

static bool gather(Machine *machine, Operands operands, PickledKind kind) {
    Pickled container = {.kind = kind};
    return move_items(machine, operands, &container) && push(machine, container);
}

/* Adds to the dict or list that lies below the operands, or to the result of a call. */
static bool extend(Machine *machine, Operands operands, PickledKind kind) {
    Pickled *container = peek(machine, operands.count + operands.has_mark);
    bool has_keys = kind == PICKLED_DICT;
    if (pickled_is(container, PICKLED_CALL) && !container->items.count)
        container->has_keys = has_keys;
    if (!(pickled_is(container, kind) || pickled_is(container, PICKLED_CALL)) ||
        container->has_keys != has_keys || (has_keys && operands.count % 2))
        return damaged(machine);
    return move_items(machine, operands, container);
}

static bool push_call(Machine *machine) {
    const Pickled *callee = peek(machine, 1);
    Pickled call = {.kind = PICKLED_CALL,
                    .callee = pickled_is(callee, PICKLED_NAME) ? callee->name : "",
                    .arguments = peek(machine, 0)};
    if (!callee || !pickled_is(call.arguments, PICKLED_TUPLE))
        return damaged(machine);
    return drop(machine, 2) && push(machine, call);
}

static bool set_state(Machine *machine) {
    Pickled *call = peek(machine, 1);
    if (!pickled_is(call, PICKLED_CALL) || !peek(machine, 0))
        return damaged(machine);
    call->state = peek(machine, 0);
    return drop(machine, 1);
}

static bool step_beyond_names(Machine *machine, unsigned char opcode) {
    switch (opcode) {
    case 'K': /* BININT1 */
    case 'M': /* BININT2 */
        return push_integer(machine, opcode == 'K' ? 1 : 2, false);
    case 'J': /* BININT */
        return push_integer(machine, 4, true);
    case 0x8a: /* LONG1 */
    case 0x8b: /* LONG4 */
        return push_long(machine, opcode == 0x8a ? 1 : 4);
    case 'G': /* BINFLOAT */
        return push_real(machine);
    case 0x8d: /* BINUNICODE8 */
        return push_counted(machine, PICKLED_TEXT, 8);
    case 'C': /* SHORT_BINBYTES */
    case 'B': /* BINBYTES */
        return push_counted(machine, PICKLED_BYTES, opcode == 'C' ? 1 : 4);
    case 0x8e: /* BINBYTES8 */
    case 0x96: /* BYTEARRAY8 */
        return push_counted(machine, PICKLED_BYTES, 8);
    case ')': /* EMPTY_TUPLE */
        return push_empty(machine, PICKLED_TUPLE);
    case 0x85: /* TUPLE1 */
    case 0x86:
    case 0x87:
        return gather(machine, (Operands){.count = opcode - 0x84}, PICKLED_TUPLE);
    case 't':  /* TUPLE */
    case 0x91: /* FROZENSET */
        return gather(machine, above_mark(machine), opcode == 't' ? PICKLED_TUPLE : PICKLED_LIST);
    case ']':  /* EMPTY_LIST */
    case 0x8f: /* EMPTY_SET */
        return push_empty(machine, PICKLED_LIST);
    case 'a': /* APPEND */
        return extend(machine, (Operands){.count = 1}, PICKLED_LIST);
    case 'e':  /* APPENDS */
    case 0x90: /* ADDITEMS */
        return extend(machine, above_mark(machine), PICKLED_LIST);
    case 'c': /* GLOBAL */
        return push_name_from_lines(machine);
    case 0x93: /* STACK_GLOBAL */
        return push_name_from_stack(machine);
    case 'R':  /* REDUCE */
    case 0x81: /* NEWOBJ */
        return push_call(machine);
    case 0x92: /* NEWOBJ_EX: the keywords are left out */
        return drop(machine, 1) && push_call(machine);
    case 'b': /* BUILD */
        return set_state(machine);
    case '0': /* POP */
        return drop(machine, 1);
    case '1': /* POP_MARK */
        return drop(machine, above_mark(machine).count + 1);
    default:
        return fail(machine->error,
                    "has the pickle opcode 0x%02x at byte %" PRIu64
                    ", which paddle.save never writes; is it the right file?",
                    opcode, machine->at - 1);
    }
}

static bool step(Machine *machine, unsigned char opcode) {
    switch (opcode) {
    case 0x80: /* PROTO */
    case 0x95: /* FRAME */
        return take(machine, NULL, opcode == 0x80 ? 1 : 8);
    case '}': /* EMPTY_DICT */
        return push_empty(machine, PICKLED_DICT);
    case '(':
        return push_empty(machine, PICKLED_MARK);
    case 'N':
        return push_empty(machine, PICKLED_NONE);
    case 0x88: /* NEWTRUE */
    case 0x89: /* NEWFALSE */
        return push(machine, (Pickled){.kind = PICKLED_BOOL, .integer = opcode == 0x88});
    case 0x8c: /* SHORT_BINUNICODE */
    case 'X':  /* BINUNICODE */
        return push_counted(machine, PICKLED_TEXT, opcode == 'X' ? 4 : 1);
    case 'U': /* SHORT_BINSTRING */
    case 'T': /* BINSTRING */
        return push_counted(machine, PICKLED_BYTES, opcode == 'T' ? 4 : 1);
    case 0x94: /* MEMOIZE */
        return memoize(machine, 0);
    case 'q': /* BINPUT */
    case 'r': /* LONG_BINPUT */
        return memoize(machine, opcode == 'q' ? 1 : 4);
    case 'h': /* BINGET */
    case 'j': /* LONG_BINGET */
        return recall(machine, opcode == 'h' ? 1 : 4);
    case 's': /* SETITEM */
        return extend(machine, (Operands){.count = 2}, PICKLED_DICT);
    case 'u': /* SETITEMS */
        return extend(machine, above_mark(machine), PICKLED_DICT);
    default:
        if (machine->allowed == PICKLE_ANYTHING)
            return step_beyond_names(machine, opcode);
        return fail(machine->error,
                    "holds more than names (pickle opcode 0x%02x at byte %" PRIu64
                    "), and loading it in Python could run code; remove it unless you trust it",
                    opcode, machine->at - 1);
    }
}

static bool run(Machine *machine) {
    for (unsigned char opcode = 0; take(machine, &opcode, 1);) {
        if (opcode == '.') {
            machine->pickle->root = peek(machine, 0);
            return (machine->pickle->root && machine->stack.count == 1) || damaged(machine);
        }
        if (!step(machine, opcode))
            return false;
    }
    return false;
}

Pickle *pickle_parse(FILE *file, uint64_t size, PickleContent allowed, GError **error) {
    g_autoptr(Pickle) pickle = NEW(Pickle, .file = file, .arena = arena_new(pickle_budget(size)));
    Machine machine = {.pickle = pickle, .size = size, .allowed = allowed, .error = error};
    return run(&machine) ? g_steal_pointer(&pickle) : NULL;
}

void pickle_free(Pickle *pickle) {
    arena_free(pickle->arena);
    g_free(pickle);
}

char *pickled_text(const Pickle *pickle, const Pickled *object) {
    if (!(pickled_is(object, PICKLED_TEXT) || pickled_is(object, PICKLED_BYTES)) ||
        object->length > MAX_NAME_BYTES)
        return NULL;
    g_autofree char *text = g_malloc0(object->length + 1);
    bool is_read = fseeko(pickle->file, (off_t)object->offset, SEEK_SET) == 0 &&
                   fread(text, 1, object->length, pickle->file) == object->length;
    return is_read ? g_steal_pointer(&text) : NULL;
}

Pickled *pickled_get(const Pickle *pickle, const Pickled *dict, const char *key) {
    for (size_t i = 0; dict && dict->has_keys && i < dict->items.count; i += 2) {
        const Pickled *own = dict->items.at[i];
        g_autofree char *text = own->length == strlen(key) ? pickled_text(pickle, own) : NULL;
        if (g_strcmp0(text, key) == 0)
            return dict->items.at[i + 1];
    }
    return NULL;
}
