shard.grid @devices(shape = 2x?x4)
func.func @spread(%t: tensor<4x8xf32>, %halo: i64) {
  %wide = shard.sharding @devices split_axes = [[0], [], [1, 2]] halo_sizes = [1, %halo, 2, 2] : !shard.sharding
  %whole = shard.sharding @devices split_axes = [[]] : !shard.sharding
  %0 = shard.shard %t to %whole annotate_for_users : tensor<4x8xf32>
  return
}
