; Compiled with each program, so that its checks are inlined. runtime.ll stays apart: to LLVM,
; resolving a pointer then reads nothing that the program writes, and can move out of loops.

declare ptr @irtool.resolve(ptr, i64, i64) memory(inaccessiblemem: read) nounwind speculatable willreturn
declare void @irtool.fail(i64, i64) cold noreturn nounwind
declare i64 @irtool.blank() memory(none) nounwind speculatable willreturn

define internal void @irtool.require(i1 %holds, i64 %site) alwaysinline {
  br i1 %holds, label %done, label %failed
failed:
  call void @irtool.fail(i64 %site, i64 0)
  unreachable
done:
  ret void
}

define internal ptr @irtool.access(ptr %pointer, i64 %low, i64 %high, i64 %site) alwaysinline {
  %real = call ptr @irtool.resolve(ptr %pointer, i64 %low, i64 %high)
  %is_valid = icmp ne ptr %real, null
  %is_empty = icmp eq i64 %low, %high
  %holds = or i1 %is_valid, %is_empty
  call void @irtool.require(i1 %holds, i64 %site)
  ret ptr %real
}

; As wide as the widest integer that irtool writes.
@irtool.scrap = internal global [128 x i8] zeroinitializer

define internal ptr @irtool.lane(ptr %pointer, i64 %size, i1 %is_on, i64 %site) alwaysinline {
  %length = select i1 %is_on, i64 %size, i64 0
  %real = call ptr @irtool.access(ptr %pointer, i64 0, i64 %length, i64 %site)
  %place = select i1 %is_on, ptr %real, ptr @irtool.scrap
  ret ptr %place
}

; How far the last of %count elements lies from the first, cut off beyond any allocation.
define internal i64 @irtool.reach(i64 %count, i64 %stride) alwaysinline {
  %last = add i64 %count, -1
  %a = zext i64 %last to i128
  %b = sext i64 %stride to i128
  %exact = mul i128 %a, %b
  %is_high = icmp sgt i128 %exact, 17592186044416
  %capped = select i1 %is_high, i128 17592186044416, i128 %exact
  %is_low = icmp slt i128 %capped, -17592186044416
  %cut = select i1 %is_low, i128 -17592186044416, i128 %capped
  %reach = trunc i128 %cut to i64
  ret i64 %reach
}

define internal i64 @irtool.word(ptr %words, i64 %number, i64 %site) {
  %place = getelementptr i64, ptr %words, i64 %number
  %real = call ptr @irtool.access(ptr %place, i64 0, i64 8, i64 %site)
  %word = load i64, ptr %real, align 1
  ret i64 %word
}

; MLIR's function of this name. It copies between two unranked memrefs.
define internal void @irtool.memrefCopy(i64 %size, ptr %from, ptr %to, i64 %site) {
  %rank = call i64 @irtool.word(ptr %from, i64 0, i64 %site)
  %source_bits = call i64 @irtool.word(ptr %from, i64 1, i64 %site)
  %target_bits = call i64 @irtool.word(ptr %to, i64 1, i64 %site)
  %source = inttoptr i64 %source_bits to ptr
  %target = inttoptr i64 %target_bits to ptr
  %a = call ptr @irtool.first(ptr %source, i64 %size, i64 %site)
  %b = call ptr @irtool.first(ptr %target, i64 %size, i64 %site)
  call void @irtool.copy(i64 %size, ptr %source, ptr %target, i64 %rank, i64 0, ptr %a, ptr %b, i64 %site)
  ret void
}

define internal ptr @irtool.first(ptr %descriptor, i64 %size, i64 %site) {
  %aligned = call i64 @irtool.word(ptr %descriptor, i64 1, i64 %site)
  %offset = call i64 @irtool.word(ptr %descriptor, i64 2, i64 %site)
  %bytes = mul i64 %offset, %size
  %bits = add i64 %aligned, %bytes
  %first = inttoptr i64 %bits to ptr
  ret ptr %first
}

define internal void @irtool.copy(i64 %size, ptr %source, ptr %target, i64 %rank, i64 %dim, ptr %a, ptr %b, i64 %site) {
  %is_element = icmp eq i64 %dim, %rank
  br i1 %is_element, label %element, label %row
element:
  %real_a = call ptr @irtool.access(ptr %a, i64 0, i64 %size, i64 %site)
  %real_b = call ptr @irtool.access(ptr %b, i64 0, i64 %size, i64 %site)
  call void @llvm.memmove.p0.p0.i64(ptr %real_b, ptr %real_a, i64 %size, i1 false)
  ret void
row:
  %size_number = add i64 %dim, 3
  %stride_number = add i64 %size_number, %rank
  %count = call i64 @irtool.word(ptr %source, i64 %size_number, i64 %site)
  %stride_a = call i64 @irtool.word(ptr %source, i64 %stride_number, i64 %site)
  %stride_b = call i64 @irtool.word(ptr %target, i64 %stride_number, i64 %site)
  %step_a = mul i64 %stride_a, %size
  %step_b = mul i64 %stride_b, %size
  %inner = add i64 %dim, 1
  br label %check
check:
  %index = phi i64 [ 0, %row ], [ %next, %body ]
  %at_a = phi ptr [ %a, %row ], [ %next_a, %body ]
  %at_b = phi ptr [ %b, %row ], [ %next_b, %body ]
  %goes_on = icmp slt i64 %index, %count
  br i1 %goes_on, label %body, label %done
body:
  call void @irtool.copy(i64 %size, ptr %source, ptr %target, i64 %rank, i64 %inner, ptr %at_a, ptr %at_b, i64 %site)
  %next = add i64 %index, 1
  %next_a = getelementptr i8, ptr %at_a, i64 %step_a
  %next_b = getelementptr i8, ptr %at_b, i64 %step_b
  br label %check
done:
  ret void
}
