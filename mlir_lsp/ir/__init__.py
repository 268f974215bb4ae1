"""Operations, values, blocks, types and attributes."""
