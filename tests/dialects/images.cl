// Images, a sampler, an event, and built-ins that go by what their pointers point at.
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST;

kernel void copy(read_only image2d_t from, write_only image2d_t to, sampler_t given) {
  int2 place = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, place, read_imagef(from, nearest, place) + read_imagef(from, given, place));
}

kernel void gather(global const float *in, global float *out, global int *count) {
  local float tile[8];
  event_t copied = async_work_group_copy(tile, in, 8, 0);
  wait_group_events(1, &copied);
  float whole;
  float rest = fract(tile[get_local_id(0)] / 4, &whole);
  out[get_global_id(0)] = whole * 100 + rest + vload2(1, in).y;
  atomic_add(count, 2);
}
