tt.func public @copy(%from: !tt.ptr<f32>, %to: !tt.ptr<f32>) {
  %x = tt.load %from : !tt.ptr<f32>
  tt.store %to, %x : !tt.ptr<f32>
  tt.return
}
