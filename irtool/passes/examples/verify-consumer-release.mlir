!slots = !ttg.memdesc<2x64x64xf16, #ttg.shared_memory, mutable>
!slot = !ttg.memdesc<64x64xf16, #ttg.shared_memory, mutable>
!token = tensor<2x!nvws.token>
tt.func @f(%x: tensor<64x64xf16>, %i: i32, %phase: i1) {
  %buffer = ttg.local_alloc : () -> !slots
  %token = nvws.create_token {numBuffers = 2 : i32} : !token
  ttg.warp_specialize(%buffer, %token, %i, %phase)
  default {
    nvws.producer_acquire %token, %i, %phase : !token, i32, i1
    %to = ttg.memdesc_index %buffer[%i] : !slots -> !slot
    ttg.local_store %x, %to : tensor<64x64xf16> -> !slot
    nvws.producer_commit %token, %i : !token, i32
    ttg.warp_yield
  }
  partition0(%b: !slots, %t: !token, %s: i32, %p: i1) num_warps(4) {
    nvws.consumer_wait %t, %s, %p : !token, i32, i1
    %slot = ttg.memdesc_index %b[%s] : !slots -> !slot
    nvws.consumer_release %t, %s : !token, i32
    %y = ttg.local_load %slot : !slot -> tensor<64x64xf16>
    ttg.warp_return
  } : (!slots, !token, i32, i1) -> ()
  tt.return
}
