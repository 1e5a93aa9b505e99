func.func private @unused()
func.func private @used()
func.func @f() {
  call @used() : () -> ()
  return
}
