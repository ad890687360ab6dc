#include "model/arena.h"

enum { CHUNK = 64 << 10, ALIGNMENT = 8 };

static void *own_block(Arena *arena, size_t size) {
    void *block = g_malloc(size);
    g_hash_table_add(arena->blocks, block);
    return block;
}

void *arena_take(Arena *arena, size_t size) {
    if (size > CHUNK / 16)
        return own_block(arena, size);
    size = (size / ALIGNMENT + 1) * ALIGNMENT;
    if (size > arena->room) {
        /* No piece starts where its chunk does, or releasing it would release the chunk. */
        arena->next = (char *)own_block(arena, ALIGNMENT + CHUNK) + ALIGNMENT;
        arena->room = CHUNK;
    }
    void *piece = arena->next;
    arena->next += size;
    arena->room -= size;
    return piece;
}

static void *allocate(void *context, size_t size) {
    Arena *arena = context;
    arena->exhausted = arena->exhausted || size + ALIGNMENT > arena->budget;
    if (arena->exhausted)
        return NULL;
    arena->budget -= size + ALIGNMENT;
    return arena_take(arena, size);
}

/* Nothing is paid back into the budget, which therefore bounds time too: protobuf-c copies a
 * whole list each time that a message repeats. */
static void release(void *context, void *pointer) {
    g_hash_table_remove(((Arena *)context)->blocks, pointer);
}

Arena *arena_new(size_t budget) {
    Arena *arena = g_new(Arena, 1);
    *arena = (Arena){.allocator = {allocate, release, arena},
                     .budget = budget,
                     .blocks = g_hash_table_new_full(NULL, NULL, g_free, NULL)};
    return arena;
}

void arena_free(Arena *arena) {
    g_hash_table_unref(arena->blocks);
    g_free(arena);
}

void *arena_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor) {
    void *message = arena_take(arena, descriptor->sizeof_message);
    protobuf_c_message_init(descriptor, message);
    return message;
}
