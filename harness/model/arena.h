/* Memory for protobuf messages: freed all at once, and refused past a budget. */
#pragma once

#include <glib.h>
#include <protobuf-c/protobuf-c.h>
#include <stdbool.h>

typedef struct {
    ProtobufCAllocator allocator; /* gives NULL once the budget is spent */
    size_t budget;
    bool exhausted;
    GHashTable *blocks;
    char *next;
    size_t room;
} Arena;

Arena *arena_new(size_t budget);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Memory for the program's own edits, outside the budget. Never NULL. */
void *arena_take(Arena *arena, size_t size);

/* A message with no field set. */
void *arena_message(Arena *arena, const ProtobufCMessageDescriptor *descriptor);
