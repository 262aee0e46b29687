// A block of a sparse matrix, as driver.SparsePattern describes it: rows first_row to end_row,
// with count entries from first on. If it is a piece of a long row, it has that one row.
struct Block { first_row: u32, end_row: u32, first: u32, count: u32, piece: i32 }

fn block_at(index: u32) -> Block {
  let at = p.blocks + 3u * index;
  let row = u32(tables_load(at));
  let first = u32(tables_load(at + 1u));
  let piece = tables_load(at + 2u);
  return Block(row, select(row + 1u, u32(tables_load(at + 3u)), piece < 0), first, u32(tables_load(at + 4u)) - first, piece);
}

// Where a row starts among the block's entries.
fn start_of(block: Block, row: u32) -> u32 {
  return min(max(u32(tables_load(p.starts + row)), block.first) - block.first, block.count);
}

fn store_sum(block: Block, member: u32, row: u32, col: u32, sum: T) {
  if (block.piece < 0) {
    dst_set(member, row, col, sum);
  } else {
    pieces_set(member, u32(block.piece), col, sum);
  }
}
