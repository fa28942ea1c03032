/* The baseline for the census: every state of the 5x5 torus, one at a time, with a table of all states.
 * It prints the states that die out, the Gardens of Eden and the longest transient. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 5, CELLS = SIDE * SIDE, STATES = 1 << CELLS, ROW = (1 << SIDE) - 1 };
enum { SEEN = 1, DONE = 2, DIES = 4, HAS_PARENT = 8 };

static uint8_t next_row[1 << 3 * SIDE];

static void tabulate(void) {
  for (int rows = 0; rows < 1 << 3 * SIDE; rows++)
    for (int x = 0; x < SIDE; x++) {
      int total = 0;
      for (int y = 0; y < 3; y++)
        for (int dx = -1; dx <= 1; dx++) total += rows >> (y * SIDE + (x + dx + SIDE) % SIDE) & 1;
      next_row[rows] |= (total == 3 || (total == 4 && rows >> (SIDE + x) & 1)) << x;
    }
}

static uint32_t step(uint32_t state) {
  uint64_t padded = state >> (CELLS - SIDE) | (uint64_t)state << SIDE | (uint64_t)(state & ROW) << (CELLS + SIDE);
  uint32_t next = 0;
  for (int y = 0; y < SIDE; y++) next |= (uint32_t)next_row[padded >> y * SIDE & ((1 << 3 * SIDE) - 1)] << y * SIDE;
  return next;
}

int main(void) {
  struct { uint8_t flags, transient; } *table = calloc(STATES, sizeof *table);
  uint32_t path[1 << 10];
  long die_out = 0, gardens = 0, longest = 0;
  tabulate();
  for (uint32_t start = 0; start < STATES; start++) {
    int length = 0;
    uint32_t state = start;
    while (!(table[state].flags & SEEN)) {
      table[state].flags |= SEEN;
      path[length++] = state;
      state = step(state);
      table[state].flags |= HAS_PARENT;
    }
    while (!(table[state].flags & DONE)) table[path[--length]].flags |= DONE | (state ? 0 : DIES);
    while (length) {
      uint32_t before = path[--length];
      table[before].flags |= DONE | (table[state].flags & DIES);
      table[before].transient = table[state].transient + 1;
      state = before;
    }
  }
  for (uint32_t state = 0; state < STATES; state++) {
    die_out += !!(table[state].flags & DIES);
    gardens += !(table[state].flags & HAS_PARENT);
    if (table[state].transient > longest) longest = table[state].transient;
  }
  printf("%ld %ld %ld\n", die_out, gardens, longest);
}
